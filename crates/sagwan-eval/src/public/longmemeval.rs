//! LongMemEval: one question after each history of chats.

use std::cmp::max_by_key;
use std::path::Path;

use sagwan_core::{Result, SaidAt};
use serde::Deserialize;
use serde_json::Value;

use super::{agrees_with, clock, source, turn_time};
use crate::apps::text_of;
use crate::files;
use crate::task::{Episode, Message, Task, time};

const TIME: &str = "%Y/%m/%d (%a) %H:%M";

#[derive(Deserialize)]
struct Instance {
    question_id: String,
    question_type: String,
    question: String,
    answer: Value,
    question_date: String,
    haystack_dates: Vec<String>,
    haystack_sessions: Vec<Vec<Turn>>,
}

#[derive(Deserialize)]
struct Turn {
    role: String,
    content: String,
    #[serde(default)]
    has_answer: bool,
}

pub(super) fn load(file: &Path) -> Result<Vec<Episode>> {
    files::json::<Vec<Instance>>(file)?.into_iter().map(episode).collect()
}

fn episode(instance: Instance) -> Result<Episode> {
    let mut sessions = Vec::from_iter(instance.haystack_dates.iter().zip(instance.haystack_sessions));
    sessions.sort_by_key(|(date, _)| *date);
    let (mut messages, mut gold) = (Vec::new(), Vec::new());
    // The set's own session ids say which ones hold the answer, so sessions are only numbered.
    for (session, (date, turns)) in sessions.into_iter().enumerate() {
        let start = clock(TIME, date)?;
        for (number, turn) in
            turns.into_iter().enumerate().filter(|(_, turn)| !turn.content.trim().is_empty())
        {
            gold.extend(turn.has_answer.then_some(messages.len()));
            let message = Message::new(source(&turn.role), turn_time(start, number)?, turn.content);
            messages.push(Message { session: Some(session.to_string()), ..message });
        }
    }
    // If a session is dated after the question, a memory that keeps time must still be shown it.
    let asked = time(clock(TIME, &instance.question_date)?)?;
    let now = messages.iter().map(|message| message.at).fold(asked, |a, b| max_by_key(a, b, SaidAt::instant));
    let abstains = instance.question_id.ends_with("_abs");
    let kind = if abstains { "abstention" } else { &instance.question_type };
    let task = Task {
        gold: if abstains { Vec::new() } else { gold },
        checks: vec![agrees_with(&text_of(&instance.answer))],
        ..Task::new(1, kind, instance.question, now, messages.len())
    };
    Ok(Episode::read(instance.question_id, messages, vec![task]))
}
