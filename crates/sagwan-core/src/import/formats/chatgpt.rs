//! ChatGPT's data export: each conversation is a tree, of which one branch is current.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::Result;
use crate::import::blocks;
use crate::import::input::{each_element, parse_lenient};
use crate::import::place::Place;
use crate::import::sink::Sink;
use crate::ledger::{NewEntry, Source};

#[derive(Deserialize)]
struct Conversation {
    id: Option<String>,
    conversation_id: Option<String>,
    title: Option<String>,
    #[serde(default)]
    create_time: Value,
    current_node: Option<String>,
    is_do_not_remember: Option<bool>,
    mapping: HashMap<String, Node>,
}

#[derive(Deserialize)]
struct Node {
    parent: Option<String>,
    message: Option<Message>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    author: Value,
    create_time: Value,
    content: Value,
    recipient: Option<String>,
    metadata: Option<Metadata>,
}

#[derive(Deserialize)]
struct Metadata {
    is_visually_hidden_from_conversation: Option<bool>,
}

pub(super) fn read(sink: &mut Sink<'_>) -> Result<()> {
    let document = sink.document;
    each_element(&document.input, &mut |element| match element.text.and_then(parse_lenient) {
        Ok(conversation) => read_conversation(&conversation, element.place, sink),
        Err(error) => sink.settle(element.place, Err(error)),
    })
}

fn read_conversation(conversation: &Conversation, place: Place, sink: &mut Sink<'_>) -> Result<()> {
    if conversation.is_do_not_remember == Some(true) {
        return sink.ignore();
    }
    let session = conversation.id.as_ref().or(conversation.conversation_id.as_ref());
    let mut time = &conversation.create_time;
    for (id, message) in conversation.current_branch() {
        if !message.create_time.is_null() {
            time = &message.create_time;
        }
        let outcome = match message.source() {
            None => sink.ignore(),
            source => sink.time_in(time).and_then(|at| {
                sink.entry(NewEntry {
                    at,
                    source,
                    session: session.cloned(),
                    key: session.map(|session| format!("chatgpt:{session}:{id}")),
                    meta: conversation.title.as_ref().map(|title| json!({ "title": title })),
                    ..NewEntry::new(without_citations(blocks::words(&message.content)))
                })
            }),
        };
        sink.settle(place, outcome)?;
    }
    Ok(())
}

impl Conversation {
    /// The messages from the root to the current node. The other branches were edited away or regenerated.
    fn current_branch(&self) -> Vec<(&str, &Message)> {
        let latest = || {
            let time =
                |node: &Node| node.message.as_ref().and_then(|m| m.create_time.as_f64()).unwrap_or(0.0);
            self.mapping.iter().max_by(|a, b| time(a.1).total_cmp(&time(b.1)).then(a.0.cmp(b.0)))
        };
        let leaf = self.current_node.as_ref().and_then(|id| self.mapping.get_key_value(id)).or_else(latest);
        let path = std::iter::successors(leaf, |(_, node)| self.mapping.get_key_value(node.parent.as_ref()?));
        // A damaged tree may hold a cycle.
        let path = path.take(self.mapping.len());
        let mut branch: Vec<_> =
            path.filter_map(|(id, node)| Some((id.as_str(), node.message.as_ref()?))).collect();
        branch.reverse();
        branch
    }
}

impl Message {
    /// Its source, if it is part of the conversation as the user saw it.
    fn source(&self) -> Option<Source> {
        let hidden =
            self.metadata.as_ref().and_then(|metadata| metadata.is_visually_hidden_from_conversation);
        let kind = self.content["content_type"].as_str().unwrap_or("text");
        let to_a_tool = self.recipient.as_ref().is_some_and(|recipient| recipient != "all");
        match self.author["role"].as_str() {
            _ if hidden == Some(true) || to_a_tool || !matches!(kind, "text" | "multimodal_text") => None,
            Some("user") => Some(Source::User),
            Some("assistant") => Some(Source::Agent),
            _ => None,
        }
    }
}

/// The app turns spans between two private-use characters into links; as text they are noise.
fn without_citations(text: String) -> String {
    const OPENING: &str = "\u{e200}cite\u{e202}";
    let Some((start, rest)) = text.split_once(OPENING) else { return text };
    let after =
        rest.split(OPENING).map(|piece| piece.split_once('\u{e201}').map_or(piece, |(_, after)| after));
    std::iter::once(start).chain(after).collect()
}
