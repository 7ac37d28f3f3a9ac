//! Stores a turn that the plugin for Hermes sends. Hermes keeps no transcript that could be read instead.

use anyhow::Result;
use sagwan_core::{NewEntry, SecretFiles, Source, Space};
use serde::Deserialize;
use serde_json::Value;

/// How the line begins under which Hermes puts a file into a message. Nothing marks the file's end.
const FILE_HEADINGS: [&str; 2] = ["[Content of ", "📄 @file:"];
/// What follows this in a message was fetched for it, as a diff or a page is.
const ATTACHED: &str = "\n--- Attached Context ---\n";

#[derive(Clone, Deserialize)]
pub struct Turn {
    /// The message and the reply.
    messages: Vec<Message>,
    /// The conversation's messages so far, in OpenAI's form. They show which secrets the reply may quote.
    history: Vec<Value>,
}

#[derive(Clone, Deserialize)]
struct Message {
    text: String,
    source: Option<Source>,
    speaker: Option<String>,
    #[serde(default)]
    is_reply: bool,
}

impl Turn {
    pub fn store(&self, space: &Space, session: Option<&str>) -> Result<()> {
        let mut secrets = SecretFiles::default();
        self.history.iter().for_each(|message| follow(message, &mut secrets));
        for Message { text, source, speaker, is_reply } in &self.messages {
            let text = if *is_reply {
                secrets.filter_quotes(text)
            } else {
                without_secret_files(text, &mut secrets)
            };
            let mut entry = NewEntry::new(text);
            (entry.source, entry.speaker, entry.session) =
                (*source, speaker.clone(), session.map(str::to_owned));
            space.add(entry)?;
        }
        Ok(())
    }
}

fn follow(message: &Value, secrets: &mut SecretFiles) {
    for call in message["tool_calls"].as_array().into_iter().flatten() {
        secrets.note_call(call["id"].as_str().unwrap_or_default(), &call["function"]["arguments"]);
    }
    let content = message["content"].as_str().unwrap_or_default();
    if let Some(id) = message["tool_call_id"].as_str() {
        secrets.filter_result(id, content);
    } else if message["role"] == "user" {
        without_secret_files(content, secrets);
    }
}

fn without_secret_files(text: &str, secrets: &mut SecretFiles) -> String {
    let mut starts: Vec<_> = FILE_HEADINGS.iter().flat_map(|heading| text.match_indices(heading)).collect();
    starts.sort_unstable();
    let cut = starts.into_iter().find_map(|(start, _)| {
        let (heading, contents) = text[start..].split_once('\n')?;
        Some(format!("{}{}", &text[..start], secrets.filter_file(heading, contents)?))
    });
    let text = cut.as_deref().unwrap_or(text);
    match text.split_once(ATTACHED) {
        Some((typed, attached)) => format!("{typed}{ATTACHED}{}", secrets.filter_result("", attached)),
        None => text.to_owned(),
    }
}
