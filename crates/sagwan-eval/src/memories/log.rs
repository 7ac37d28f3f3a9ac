//! The dated log, and the baselines that show some of it without searching.

use sagwan_core::llm::Failure;
use sagwan_models::count_tokens;

use super::{Contender, Query, cut};
use crate::model::Cost;
use crate::task::Message;

/// Messages as lines, each with its count of tokens.
#[derive(Default)]
pub(super) struct Log(Vec<(String, usize)>);

impl Log {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn extend(&mut self, messages: &[Message]) {
        let lines = messages.iter().map(|message| message.line() + "\n");
        self.0.extend(lines.map(|line| (count_tokens(&line), line)).map(|(tokens, line)| (line, tokens)));
    }

    /// The first of `ranked` that fit in `budget`, oldest first. If even the best does not fit, its beginning.
    pub fn pack(&self, ranked: impl IntoIterator<Item = usize>, budget: usize) -> String {
        let (mut chosen, mut left) = (vec![false; self.len()], budget);
        for number in ranked {
            let (line, tokens) = &self.0[number];
            if *tokens > left && left == budget {
                return cut(line, budget).to_owned();
            }
            if *tokens <= left && !std::mem::replace(&mut chosen[number], true) {
                left -= tokens;
            }
        }
        self.0.iter().zip(chosen).filter(|(_, chosen)| *chosen).map(|((line, _), _)| line.as_str()).collect()
    }
}

/// The long-context baseline: as much of the end of the log as the reader's window holds.
pub(super) struct RawLog {
    log: Log,
    window: usize,
}

impl RawLog {
    pub fn new(window: usize) -> Self {
        Self { log: Log::default(), window }
    }
}

impl Contender for RawLog {
    fn hear(&mut self, messages: &[Message], _: &mut Cost) -> Result<(), Failure> {
        self.log.extend(messages);
        Ok(())
    }

    fn retrieve(&mut self, _: &Query<'_>, _: &mut Cost) -> Result<String, Failure> {
        let mut used = 0;
        let newest = self.log.0.iter().rev().take_while(|(_, tokens)| {
            used += tokens;
            used <= self.window
        });
        let fitting = newest.count().max(1);
        Ok(self.log.pack((0..self.log.len()).rev().take(fitting), self.window))
    }
}

/// Shows the messages that it is told to: the gold ones for `oracle`, and nothing for `none`.
#[derive(Default)]
pub(super) struct Told(Vec<Message>);

impl Contender for Told {
    fn hear(&mut self, messages: &[Message], _: &mut Cost) -> Result<(), Failure> {
        self.0.extend_from_slice(messages);
        Ok(())
    }

    fn retrieve(&mut self, query: &Query<'_>, _: &mut Cost) -> Result<String, Failure> {
        let gold = self.0.iter().enumerate().filter(|(number, _)| query.gold.contains(number));
        Ok(gold.map(|(_, message)| message.line() + "\n").collect())
    }
}
