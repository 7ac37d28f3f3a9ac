//! Mem0's memories. A model extracted them from what was said, so they are the agent's word.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use crate::import::input::{each_element, parse_value};
use crate::import::place::Place;
use crate::import::sink::Sink;
use crate::ledger::{NewEntry, Source};
use crate::{Error, Result};

pub(super) fn read(sink: &mut Sink<'_>) -> Result<()> {
    let document = sink.document;
    let mut users = BTreeSet::new();
    each_element(&document.input, &mut |element| match element.text.and_then(parse_value) {
        Ok(value) => walk(&value, element.place, &mut users, sink),
        Err(error) => sink.settle(element.place, Err(error)),
    })?;
    if users.len() > 1 && sink.options.me.is_empty() {
        let advice = "to keep them apart, import each into a space of its own with --me USER_ID";
        sink.warn(format!("the memories of {} users go into one space; {advice}", users.len()));
    }
    Ok(())
}

/// Reads a memory, or a page of them.
fn walk(value: &Value, place: Place, users: &mut BTreeSet<String>, sink: &mut Sink<'_>) -> Result<()> {
    if let Some(page) = [value, &value["results"], &value["memories"]].into_iter().find_map(Value::as_array) {
        return page.iter().try_for_each(|memory| walk(memory, place, users, sink));
    }
    users.extend(value["user_id"].as_str().map(str::to_owned));
    let outcome = read_memory(value, sink);
    sink.settle(place, outcome)
}

fn read_memory(memory: &Value, sink: &mut Sink<'_>) -> Result<()> {
    let word = |name: &str| memory[name].as_str().filter(|word| !word.is_empty()).map(str::to_owned);
    let text = memory["memory"].as_str().ok_or_else(|| Error::invalid("has no \"memory\" string"))?;
    let user = word("user_id");
    if !sink.options.me.is_empty() && sink.source_of_person(user.as_deref().as_slice()) != Source::User {
        return sink.ignore();
    }
    let mut meta: Map<String, Value> = memory["metadata"].as_object().cloned().unwrap_or_default();
    for name in ["agent_id", "app_id", "categories", "updated_at", "expiration_date", "replaced_by"] {
        if !memory[name].is_null() {
            meta.entry(name).or_insert_with(|| memory[name].clone());
        }
    }
    let at = sink.time_in(&memory["created_at"])?;
    sink.entry(NewEntry {
        at,
        source: Some(Source::Agent),
        speaker: user,
        session: word("run_id").or_else(|| word("session_id")),
        key: word("id").map(|id| format!("mem0:{id}")),
        meta: (!meta.is_empty()).then_some(meta.into()),
        ..NewEntry::new(text)
    })
}
