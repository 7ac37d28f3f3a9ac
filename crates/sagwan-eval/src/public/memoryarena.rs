//! MemoryArena's chains of sessions. Each step's own answer is what the memory hears before the next.
//!
//! The set labels no evidence. In group travel, gold is the plans of the earlier travellers whom a request
//! names; elsewhere it is all the earlier answers.

use std::path::Path;

use jiff::civil::date;
use sagwan_core::{Result, Source};
use serde::Deserialize;
use serde_json::Value;

use super::turn_time;
use crate::apps::text_of;
use crate::checks::mentions;
use crate::fault::cannot;
use crate::files;
use crate::task::{Episode, Message, Task};

#[derive(Deserialize)]
struct Row {
    id: Value,
    base_person: Option<Traveller>,
    questions: Vec<String>,
    answers: Vec<Value>,
}

#[derive(Deserialize)]
struct Traveller {
    name: String,
    query: String,
    daily_plans: Value,
}

pub(super) fn load(file: &Path) -> Result<Vec<Episode>> {
    let text = files::text(file)?;
    let rows = serde_json::Deserializer::from_str(&text).into_iter::<Row>();
    rows.map(|row| episode(row.map_err(|cause| cannot("read", file, cause))?)).collect()
}

fn episode(row: Row) -> Result<Episode> {
    let (start, is_travel) = (date(2026, 1, 1).at(9, 0, 0, 0), row.base_person.is_some());
    let base = row.base_person.map(|base| (Some(base.name), base.query, base.daily_plans));
    let steps = row.questions.into_iter().zip(row.answers).map(|(question, answer)| {
        (Some(&question).filter(|_| is_travel).and_then(|question| introduced(question)), question, answer)
    });
    let (mut messages, mut tasks) = (Vec::new(), Vec::new());
    let mut answers: Vec<(Option<String>, usize)> = Vec::new();
    for (name, question, answer) in base.into_iter().chain(steps) {
        let now = turn_time(start, messages.len())?;
        let is_needed =
            |name: &Option<String>| !is_travel || name.as_ref().is_some_and(|name| mentions(&question, name));
        let gold = answers.iter().filter(|(name, _)| is_needed(name)).map(|(_, place)| *place).collect();
        let task = Task::new(answers.len(), "step", &question, now, messages.len());
        tasks.push(Task { gold, depth: Some(answers.len()), job: Some("chain".to_owned()), ..task });
        let label = name.as_ref().map_or("Answer".to_owned(), |name| format!("{name}'s plan"));
        messages.push(Message::new(Source::User, now, question));
        answers.push((name, messages.len()));
        messages.push(Message::new(Source::Agent, now, format!("{label}: {}", text_of(&answer))));
    }
    Ok(Episode::read(text_of(&row.id), messages, tasks))
}

/// The name in a request that opens with "I am NAME".
fn introduced(request: &str) -> Option<String> {
    let rest = ["I am ", "I'm "].iter().find_map(|opening| request.trim_start().strip_prefix(opening))?;
    rest.split(|c: char| !c.is_alphabetic()).next().filter(|name| !name.is_empty()).map(str::to_owned)
}
