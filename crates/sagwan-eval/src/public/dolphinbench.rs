//! DolphinBench's histories and requests, with the sessions that its answer key names as gold.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use sagwan_core::{Result, Source};
use serde::Deserialize;

use crate::fault::cannot;
use crate::files;
use crate::task::{Episode, Message, Task, parse_time};

#[derive(Deserialize)]
struct Life {
    sessions: Vec<Session>,
}

/// Ids are read as text, since some are written as `000008`.
#[derive(Deserialize)]
struct Session {
    id: String,
    narrative_date: String,
    messages: Vec<String>,
}

#[derive(Deserialize)]
struct Key {
    facts: Vec<Fact>,
}

#[derive(Deserialize)]
struct Fact {
    id: String,
    source_session_ids: Vec<String>,
}

#[derive(Deserialize)]
struct Test {
    id: String,
    narrative_anchor_date: String,
    test: String,
    load_bearing_facts: Vec<String>,
}

pub(super) fn load(repository: &Path) -> Result<Vec<Episode>> {
    let personas = files::children(&repository.join("registry/personas"))?;
    let with_tests =
        personas.iter().map(|persona| (persona, repository.join("tests").join(files::name(persona))));
    with_tests.filter(|(_, tests)| tests.is_dir()).map(|(persona, tests)| episode(persona, &tests)).collect()
}

fn episode(persona: &Path, tests: &Path) -> Result<Episode> {
    let (mut messages, mut places) = (Vec::new(), BTreeMap::new());
    for session in files::yaml::<Life>(&persona.join("life_sim.yaml"))?.sessions {
        // The benchmark's own runner sends only the first.
        if let Some(text) = session.messages.into_iter().next() {
            places.insert(session.id, messages.len());
            messages.push(Message::new(Source::User, parse_time(&session.narrative_date)?, text));
        }
    }
    let facts = files::yaml::<Key>(&persona.join("facts.yaml"))?.facts;
    let mut tasks = Vec::new();
    for file in
        files::children(tests)?.iter().filter(|file| file.extension().is_some_and(|ending| ending == "yaml"))
    {
        let test: Test = files::yaml(file)?;
        let mut gold = BTreeSet::new();
        for id in &test.load_bearing_facts {
            let unknown = |what| cannot("use", file, format!("fact {id:.20} {what}"));
            let fact =
                facts.iter().find(|fact| fact.id == *id).ok_or_else(|| unknown("is not in facts.yaml"))?;
            for session in &fact.source_session_ids {
                gold.insert(*places.get(session).ok_or_else(|| unknown("cites an unknown session"))?);
            }
        }
        let now = parse_time(&format!("{:.10}T23:59:59", test.narrative_anchor_date))?;
        tasks.push(Task {
            gold: Vec::from_iter(gold),
            ..Task::new(test.id, "request", test.test, now, messages.len())
        });
    }
    Ok(Episode::read(files::name(persona), messages, tasks))
}
