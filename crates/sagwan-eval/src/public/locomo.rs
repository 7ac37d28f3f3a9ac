//! LoCoMo: long conversations between two people.

use std::collections::BTreeMap;
use std::path::Path;

use sagwan_core::{Result, Source};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{agrees_with, clock, turn_time};
use crate::apps::text_of;
use crate::fault::invalid;
use crate::files;
use crate::task::{Episode, Message, Task, day_after};

/// The fifth category has no answers, and is left out as is usual.
const KINDS: [&str; 4] = ["multi-hop", "temporal", "open-domain", "single-hop"];

#[derive(Deserialize)]
struct Sample {
    sample_id: String,
    conversation: Map<String, Value>,
    qa: Vec<Question>,
}

#[derive(Deserialize)]
struct Question {
    question: String,
    #[serde(default)]
    answer: Value,
    #[serde(default)]
    evidence: Vec<String>,
    category: usize,
}

#[derive(Deserialize)]
struct Turn {
    speaker: String,
    dia_id: String,
    text: String,
    blip_caption: Option<String>,
}

#[derive(Deserialize)]
struct Finding {
    question_id: String,
    error_type: String,
    correct_evidence: Option<Vec<String>>,
}

pub(super) fn load(path: &Path, audited: bool) -> Result<Vec<Episode>> {
    let file = if path.is_dir() { files::find(path, "locomo10.json")? } else { path.to_owned() };
    let mut findings: Vec<Finding> = Vec::new();
    if audited {
        let folder = if path.is_dir() { path } else { &path.with_file_name(".") };
        findings = files::json(
            &files::find(folder, "audit_errors.json").or_else(|_| files::find(folder, "errors.json"))?,
        )?;
    }
    let samples: Vec<Sample> = files::json(&file)?;
    samples.into_iter().enumerate().map(|(number, sample)| episode(number, sample, &findings)).collect()
}

fn episode(conversation: usize, sample: Sample, findings: &[Finding]) -> Result<Episode> {
    let (mut messages, mut places) = (Vec::new(), BTreeMap::new());
    let sessions = (1..).map(|number| format!("session_{number}"));
    for (session, turns) in sessions.map_while(|name| Some((name.clone(), sample.conversation.get(&name)?))) {
        let start = sample.conversation.get(&format!("{session}_date_time")).map(text_of).unwrap_or_default();
        let start = clock("%I:%M %p on %d %B, %Y", &start)?;
        let turns = Vec::<Turn>::deserialize(turns)
            .map_err(|cause| invalid(format!("{session}: {cause}")).caused_by(cause))?;
        for (number, turn) in turns.into_iter().enumerate() {
            let caption = turn.blip_caption.map(|caption| format!(" [image: {caption}]")).unwrap_or_default();
            let message = Message::new(Source::User, turn_time(start, number)?, turn.text + &caption);
            places.insert(turn.dia_id, messages.len());
            messages.push(Message { speaker: Some(turn.speaker), session: Some(session.clone()), ..message });
        }
    }
    let (now, mut tasks) = (day_after(&messages)?, Vec::new());
    for (number, question) in sample.qa.iter().enumerate() {
        let Some(kind) = KINDS.get(question.category.wrapping_sub(1)) else { continue };
        let id = format!("locomo_{conversation}_qa{number}");
        let cited = match findings.iter().find(|finding| finding.question_id == id) {
            Some(finding) if finding.error_type != "WRONG_CITATION" => continue,
            Some(Finding { correct_evidence: Some(corrected), .. }) => corrected,
            _ => &question.evidence,
        };
        // A citation that leads nowhere leaves the question with no gold, not with less.
        let ids = cited.iter().flat_map(|ids| ids.split([' ', ';', ','])).filter(|id| !id.is_empty());
        tasks.push(Task {
            gold: ids.map(|id| places.get(id).copied()).collect::<Option<_>>().unwrap_or_default(),
            checks: vec![agrees_with(&text_of(&question.answer))],
            ..Task::new(number, kind, &question.question, now, messages.len())
        });
    }
    Ok(Episode::read(sample.sample_id, messages, tasks))
}
