//! Memories that are one text, which a model writes as messages arrive.

use sagwan_core::llm::{Failure, Request};
use sagwan_models::count_tokens;
use serde::{Deserialize, Serialize};

use super::{Contender, Provisions, Query};
use crate::model::{Cost, Model};
use crate::task::Message;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum Style {
    Rewrite,
    PartialEdit,
    CurrentState,
    ThreeLineNote,
}

pub(super) struct Written {
    style: Style,
    writer: Model,
    messages_per_write: usize,
    budget: usize,
    text: String,
}

#[derive(Deserialize)]
struct Edits {
    edits: Vec<Edit>,
}

#[derive(Deserialize)]
struct Edit {
    #[serde(default)]
    old: String,
    new: String,
}

impl Written {
    pub fn new(style: Style, writer: Model, given: &Provisions) -> Self {
        let Provisions { messages_per_write, budget, .. } = *given;
        Self { style, writer, messages_per_write, budget, text: String::new() }
    }

    /// As with an agent's file tool, an edit of text that is not there does nothing.
    fn apply(&mut self, Edit { old, new }: Edit) {
        self.text = match old.as_str() {
            "" => format!("{}\n{new}", self.text.trim_end()),
            old => self.text.replacen(old, &new, 1),
        };
    }
}

pub(super) fn new_messages(messages: &[Message]) -> String {
    format!("New messages:\n{}", Vec::from_iter(messages.iter().map(Message::line)).join("\n"))
}

impl Contender for Written {
    fn appetite(&self) -> usize {
        self.messages_per_write
    }

    fn hear(&mut self, messages: &[Message], bill: &mut Cost) -> Result<(), Failure> {
        let news = new_messages(messages);
        let with_file = format!("<file>\n{}\n</file>\n\n{news}", self.text);
        let text = |reply: &sagwan_core::llm::Reply| Ok(reply.text.trim().to_owned());
        let told = |system: &str| system.replace("{budget}", &self.budget.to_string());
        let whole = |system| {
            let mut request = Request::new(told(system), &with_file);
            request.max_output_tokens += 2 * count_tokens(&self.text) as u32;
            request
        };
        match self.style {
            Style::Rewrite => {
                self.text = self.writer.ask(&whole(include_str!("prompts/rewrite.txt")), bill, text)?
            }
            Style::CurrentState => {
                self.text = self.writer.ask(&whole(include_str!("prompts/current_state.txt")), bill, text)?;
            }
            Style::PartialEdit => {
                let request = Request::new(told(include_str!("prompts/partial_edit.txt")), with_file);
                let Edits { edits } = self.writer.ask(&request, bill, |reply| reply.json())?;
                edits.into_iter().for_each(|edit| self.apply(edit));
            }
            Style::ThreeLineNote => {
                let request = Request::new(include_str!("prompts/three_line_note.txt"), news);
                let note = self.writer.ask(&request, bill, text)?;
                let lines = Vec::from_iter(note.lines().filter(|line| !line.trim().is_empty()).take(3));
                let day = messages.last().map(|message| message.at.day().to_string()).unwrap_or_default();
                // Newest first, so that the budget cuts the oldest.
                self.text = format!("{day}\n{}\n\n{}", lines.join("\n"), self.text);
            }
        }
        Ok(())
    }

    fn retrieve(&mut self, _: &Query<'_>, _: &mut Cost) -> Result<String, Failure> {
        Ok(self.text.clone())
    }
}
