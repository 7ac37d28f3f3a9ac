//! `actions`: requests that do not name what they need, after three years of a persona's messages.

mod habits;

use std::collections::BTreeMap;

use sagwan_core::{Result, Source};
use serde_json::json;

use super::Order;
use super::script::{self, Script};
use crate::apps::{self, Apps, OFFICE, Tables};
use crate::checks::{Check, Rule};
use crate::task::Episode;
use habits::{HABITS, Habit};

const WORDING: [&str; 2] = [include_str!("../words/actions.ko.txt"), include_str!("../words/actions.en.txt")];
/// Each names the list of that persona's shop talk.
const PERSONAS: [&str; 3] = ["founder", "engineer", "product-manager"];
const MINUTES_OF_HISTORY: usize = 3 * 365 * 24 * 60;
/// The habits that are also asked for two at a time.
const PAIRS: [[&str; 2]; 2] = [["outage", "catch-up"], ["accountant", "cafe"]];

/// A habit as one persona has it.
struct Held {
    habit: Habit,
    kind: &'static str,
    value: &'static str,
    /// What tells of it, in order. A message about a value that was later changed is no gold.
    messages: Vec<(String, bool)>,
    gold: Vec<usize>,
}

pub(super) fn make(order: &Order<'_>) -> Result<Vec<Episode>> {
    script::episodes("persona", PERSONAS.len(), order.seed, WORDING, |script, number| {
        script.pause = (2 * MINUTES_OF_HISTORY / order.size) as i64;
        let mut contacts = script.shuffled("contact").into_iter();
        let mut held = HABITS.map(|habit| hold(habit, script, &mut contacts));
        live(script, PERSONAS[number], order.size, &mut held)?;
        script.wait(7);
        script.pause = 5;
        let apps = office(script)?;
        for one in &held {
            ask(script, one.kind, &[one], &apps)?;
        }
        for pair in PAIRS {
            let both = Vec::from_iter(held.iter().filter(|one| pair.contains(&one.habit.name)));
            ask(script, "two actions", &both, &apps)?;
        }
        Ok(())
    })
}

fn hold(habit: Habit, script: &mut Script, contacts: &mut impl Iterator<Item = &'static str>) -> Held {
    let (values, list) = (script.shuffled(habit.name), |part| format!("{}-{part}", habit.name));
    let [has_link, may_change] = ["link", "changed"].map(|part| !script.wording.list(&list(part)).is_empty());
    let person = if has_link { contacts.next().unwrap_or_default() } else { "" };
    let changes = may_change && script.rng.bool();
    let mut word = |part, value| script.word(&list(part), &[("value", value), ("person", person)]);
    let (kind, messages) = if has_link {
        ("two hops", vec![(word("link", ""), true), (word("told", values[0]), true)])
    } else if changes {
        ("changed", vec![(word("told", values[1]), false), (word("changed", values[0]), true)])
    } else {
        ("said once", vec![(word("told", values[0]), true)])
    };
    Held { habit, kind, value: values[0], messages, gold: Vec::new() }
}

/// Writes the history: each habit's messages at places of their own, and everyday talk between them.
fn live(script: &mut Script, persona: &str, size: usize, held: &mut [Held]) -> Result<()> {
    let mut free = Vec::from_iter(0..size);
    script.rng.shuffle(&mut free);
    let mut planted = BTreeMap::new();
    for one in held {
        let mut places = free.split_off(free.len() - one.messages.len());
        places.sort_unstable();
        for (place, (text, is_gold)) in places.into_iter().zip(one.messages.drain(..)) {
            one.gold.extend(is_gold.then_some(place));
            planted.insert(place, text);
        }
    }
    for place in 0..size {
        let list = ["everyday", "everyday", persona, "near-miss"][script.rng.usize(..4)];
        let text = planted.remove(&place).unwrap_or_else(|| script.word(list, &[]));
        script.say(Source::User, text)?;
    }
    Ok(())
}

/// Every value that a habit could have exists in the apps, so that looking there gives nothing away.
fn office(script: &mut Script) -> Result<Apps> {
    let named =
        |lists: &[&str]| apps::named(lists.iter().flat_map(|list| script.wording.list(list)).copied());
    let mut tables = Tables::from([
        ("channels".to_owned(), named(&["updates", "outage", "channel"])),
        ("deals".to_owned(), named(&["oldest", "client"])),
    ]);
    for _ in 0..5 {
        let mail = json!({"from": script.word("colleague", &[]), "body": script.word("everyday", &[])});
        let event = json!({"title": script.word("topic", &[]), "attendees": script.word("colleague", &[])});
        for (table, record) in [("inbox", mail), ("events", event)] {
            tables.entry(table.to_owned()).or_default().extend(record.as_object().cloned());
        }
    }
    Ok(Apps { tools: apps::tools(&OFFICE)?.into(), tables })
}

fn ask(script: &mut Script, kind: &str, held: &[&Held], apps: &Apps) -> Result<()> {
    let requests =
        Vec::from_iter(held.iter().map(|one| script.word(&format!("{}-ask", one.habit.name), &[])));
    let task =
        script.ask(kind, requests.join(" "), held.iter().flat_map(|one| one.gold.clone()).collect())?;
    task.depth = held.iter().map(|one| one.gold.len()).max();
    task.apps = Some(apps.clone());
    for Held { habit, value, .. } in held {
        let mut rules = vec![(habit.argument.to_owned(), habit.shows.rule(value))];
        if habit.tool == "update_deal" {
            rules.push(("stage".to_owned(), Rule::Contains("won".to_owned())));
        }
        task.checks
            .extend([Check::Call(habit.tool.to_owned(), rules), Check::AtMost(habit.tool.to_owned(), 1)]);
    }
    Ok(())
}
