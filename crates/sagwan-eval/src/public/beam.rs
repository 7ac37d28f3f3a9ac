//! BEAM: very long chats, probed for ten abilities.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::civil::date;
use sagwan_core::Result;
use serde::Deserialize;
use serde_json::Value;

use super::{clock, source, turn_time};
use crate::checks::{Check, Rule};
use crate::fault::invalid;
use crate::files;
use crate::task::{Episode, Message, Task, day_after};

/// What follows this in a message is a note of the set's generator.
const MARKER: &str = "->->";
const CHAT: &str = "chat.json";

/// The chats of ten million tokens group their batches under `plan-1`, `plan-2` and so on.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a batch of turns, or plans of such batches")]
enum Part {
    Batch(Batch),
    Plans(BTreeMap<String, Vec<Batch>>),
}

impl Part {
    fn batches(self) -> Vec<Batch> {
        match self {
            Self::Batch(batch) => vec![batch],
            Self::Plans(plans) => {
                let mut plans = Vec::from_iter(plans);
                // The order of the map would put plan-10 before plan-2.
                plans.sort_by_key(|(name, _)| name.len());
                plans.into_iter().flat_map(|(_, batches)| batches).collect()
            }
        }
    }
}

#[derive(Deserialize)]
struct Batch {
    turns: Vec<Vec<Turn>>,
}

#[derive(Deserialize)]
struct Turn {
    role: String,
    id: u64,
    content: String,
    time_anchor: Option<String>,
}

#[derive(Deserialize)]
struct Probe {
    question: String,
    rubric: Vec<String>,
    #[serde(default)]
    source_chat_ids: Value,
}

/// One chat's folder, or the folder of one size.
pub(super) fn load(folder: &Path) -> Result<Vec<Episode>> {
    let is_chat =
        |folder: &PathBuf| [CHAT, &format!("{CHAT}.gz")].iter().any(|name| folder.join(name).is_file());
    let chats =
        Vec::from_iter([folder.to_owned()].into_iter().chain(files::children(folder)?).filter(is_chat));
    if chats.is_empty() {
        return Err(invalid(format!("no {CHAT} is in {} or one folder down", folder.display())));
    }
    chats.iter().map(|chat| episode(chat)).collect()
}

fn episode(folder: &Path) -> Result<Episode> {
    let (mut messages, mut places, mut start) =
        (Vec::new(), BTreeMap::new(), date(2024, 1, 1).at(0, 0, 0, 0));
    let parts: Vec<Part> = files::json(&files::find(folder, CHAT)?)?;
    for (session, batch) in (1_u64..).zip(parts.into_iter().flat_map(Part::batches)) {
        for turn in batch.turns.into_iter().flatten() {
            if let Some(anchor) = turn.time_anchor.filter(|anchor| !anchor.is_empty()) {
                start = clock("%B-%d-%Y", &anchor)?;
            }
            if let Some(text) =
                turn.content.split(MARKER).next().map(str::trim).filter(|text| !text.is_empty())
            {
                let message = Message::new(source(&turn.role), turn_time(start, messages.len())?, text);
                places.insert(turn.id, messages.len());
                messages.push(Message { session: Some(session.to_string()), ..message });
            }
        }
    }
    let (now, mut tasks) = (day_after(&messages)?, Vec::new());
    let abilities: BTreeMap<String, Vec<Probe>> =
        files::json(&files::find(folder, "probing_questions.json")?)?;
    for (ability, probes) in abilities {
        for Probe { question, rubric, source_chat_ids } in probes {
            tasks.push(Task {
                gold: ids(&source_chat_ids)
                    .iter()
                    .map(|id| places.get(id).copied())
                    .collect::<Option<_>>()
                    .unwrap_or_default(),
                checks: rubric.into_iter().map(|item| Check::Answer(Rule::Judge(item))).collect(),
                ..Task::new(tasks.len() + 1, &ability, question, now, messages.len())
            });
        }
    }
    Ok(Episode::read(files::name(folder), messages, tasks))
}

/// The numbers in a list, or in a map of lists.
fn ids(value: &Value) -> Vec<u64> {
    match value {
        Value::Array(items) => items.iter().flat_map(ids).collect(),
        Value::Object(lists) => lists.values().flat_map(ids).collect(),
        other => Vec::from_iter(other.as_u64()),
    }
}
