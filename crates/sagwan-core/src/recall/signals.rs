//! The signals: each a small function of a candidate's evidence. A passage's score is their weighted sum.

use std::sync::LazyLock;

use super::evidence::{Evidence, Hit};
use super::query::Query;
use crate::index::Cue;
use crate::ledger::Source;

/// One reason to think that a request needs a passage.
pub(super) struct Signal {
    pub name: &'static str,
    /// The signals that are switched off and measured together.
    pub group: &'static str,
    pub value: fn(&Evidence<'_>, &Query<'_>) -> f32,
}

/// The steps after ranking, which can be switched off like a group of signals.
const STEPS: [&str; 5] = ["spelling", "chains", "updates", "duplicates", "thrift"];

const fn signal(
    group: &'static str,
    name: &'static str,
    value: fn(&Evidence<'_>, &Query<'_>) -> f32,
) -> Signal {
    Signal { name, group, value }
}

fn when(condition: bool, value: f32) -> f32 {
    if condition { value } else { 0.0 }
}

fn flag(condition: bool) -> f32 {
    when(condition, 1.0)
}

fn is_need(e: &Evidence<'_>) -> bool {
    e.row.source() == Source::User && e.row.cues.is_standing()
}

fn user_says(e: &Evidence<'_>, cue: Cue) -> bool {
    e.row.source() == Source::User && e.row.cues.has(cue)
}

/// A request that names a speaker asks about what was said; any other may be a task that needs bear on.
fn is_task(e: &Evidence<'_>) -> bool {
    e.speaker_named.is_none()
}

fn best(hits: &[Hit], measure: impl Fn(&Hit) -> f32) -> f32 {
    hits.iter().map(measure).fold(0.0, f32::max)
}

pub(super) const SIGNALS: &[Signal] = &[
    signal("words", "words", |e, _| e.own.words),
    signal("words", "coverage", |e, _| e.coverage),
    signal("words", "x-words2", |e, _| e.own.words * e.own.words),
    signal("words", "x-matched", |e, _| e.matched.ln_1p()),
    signal("meaning", "meaning", |e, _| e.own.meaning),
    signal("meaning", "x-meaning-hi", |e, _| (e.own.meaning - 2.0).max(0.0)),
    signal("meaning", "x-meaning-nonlatin", |e, q| when(q.cues.has(Cue::NonLatin), e.own.meaning)),
    signal("meaning", "x-words-nonlatin", |e, q| when(q.cues.has(Cue::NonLatin), e.own.words)),
    signal("meaning", "x-other-script", |e, q| {
        when(q.cues.has(Cue::NonLatin) != e.row.cues.has(Cue::NonLatin), e.own.meaning.max(0.0))
    }),
    signal("meaning", "x-meaning-named", |e, _| when(!is_task(e), e.own.meaning)),
    signal("kinship", "kinship", |e, _| e.kinship),
    signal("neighbours", "answers-words", |e, _| {
        when(e.before[0].asks && !e.before[0].same_speaker, e.before[0].words)
    }),
    signal("neighbours", "answers-meaning", |e, _| {
        when(e.before[0].asks && !e.before[0].same_speaker, e.before[0].meaning.max(0.0))
    }),
    signal("neighbours", "x-before-words", |e, _| e.before[0].words),
    signal("neighbours", "x-before-meaning", |e, _| e.before[0].meaning.max(0.0)),
    signal("neighbours", "x-before2-words", |e, _| e.before[1].words),
    signal("neighbours", "x-before2-meaning", |e, _| e.before[1].meaning.max(0.0)),
    signal("neighbours", "x-after-words", |e, _| e.after[0].words),
    signal("neighbours", "x-after-meaning", |e, _| e.after[0].meaning.max(0.0)),
    signal("neighbours", "x-after2", |e, _| best(&e.after[1..], |hit| hit.meaning)),
    signal("neighbours", "x-burst", |e, _| when(e.row.chars < 60, best(&e.before, |hit| hit.words))),
    signal("neighbours", "x-burst-m", |e, _| when(e.row.chars < 60, best(&e.before, |hit| hit.meaning))),
    signal("neighbours", "x-with-next", |e, _| e.words_with_next),
    signal("neighbours", "around", |e, _| e.words_around),
    signal("conversation", "day-words", |e, _| e.words_that_day),
    signal("conversation", "day-meaning", |e, _| e.meaning_that_day),
    signal("speaker", "speaker", |e, _| flag(e.speaker_named == Some(true))),
    signal("dates", "said-then", |e, _| e.dated.said),
    signal("dates", "speaks-of-then", |e, _| e.dated.mentioned),
    signal("dates", "tells-when", |e, q| flag(q.cues.has(Cue::AsksWhen) && e.row.cues.has(Cue::Dated))),
    signal("dates", "x-dated", |e, _| flag(e.row.cues.has(Cue::Dated))),
    signal("source", "not-user", |e, _| flag(e.row.source() != Source::User)),
    signal("source", "x-not-user-words", |e, _| when(e.row.source() != Source::User, e.own.words)),
    signal("source", "x-not-user-cov", |e, _| when(e.row.source() != Source::User, e.coverage)),
    signal("needs", "preference", |e, _| flag(is_task(e) && user_says(e, Cue::Preference))),
    signal("needs", "rule", |e, _| flag(is_task(e) && user_says(e, Cue::Rule))),
    signal("needs", "constraint", |e, _| flag(is_task(e) && user_says(e, Cue::Constraint))),
    signal("needs", "need-topic", |e, q| flag(is_task(e) && is_need(e) && e.row.cues.shares_topic(q.cues))),
    signal("needs", "x-need-meaning", |e, _| when(is_task(e) && is_need(e), e.own.meaning)),
    signal("needs", "topic", |e, q| flag(e.row.cues.shares_topic(q.cues))),
    signal("form", "first-person", |e, _| flag(e.row.cues.has(Cue::FirstPerson))),
    signal("form", "question", |e, _| flag(e.row.cues.has(Cue::Question))),
    signal("form", "x-task", |e, _| flag(e.row.cues.has(Cue::Task))),
    signal("form", "x-negation", |e, _| flag(e.row.cues.has(Cue::Negation))),
    signal("form", "change", |e, _| flag(e.row.source().is_trusted() && e.row.cues.has(Cue::Change))),
    signal("form", "substance", |e, _| f32::from(e.row.terms.min(40)).ln_1p()),
    signal("form", "continuation", |e, _| flag(e.row.start > 0)),
    signal("form", "x-opener", |e, _| flag(e.before[0].words == 0.0 && e.before[0].meaning == 0.0)),
    signal("age", "age", |e, _| e.age.ln_1p()),
    signal("scope", "scope", |e, q| {
        when(q.scope != 0 && e.row.scope != 0, if e.row.scope == q.scope { 1.0 } else { -1.0 })
    }),
];

/// Each signal's weight without vectors and with them, in the order of [`SIGNALS`].
static WEIGHTS: LazyLock<Vec<[f32; 2]>> = LazyLock::new(|| {
    let text = std::env::var("XW")
        .ok()
        .and_then(|p| std::fs::read_to_string(p).ok())
        .unwrap_or(include_str!("weights.txt").to_owned());
    let weights_of = |signal: &Signal| {
        let mut fields = text
            .lines()
            .map(str::split_whitespace)
            .find_map(|mut fields| (fields.next() == Some(signal.name)).then_some(fields))?;
        Some([fields.next()?.parse().ok()?, fields.next()?.parse().ok()?])
    };
    SIGNALS.iter().map(|signal| weights_of(signal).unwrap_or_default()).collect()
});

/// The signals in use for one request.
pub(super) struct Scorer<'a> {
    query: &'a Query<'a>,
    signals: Vec<(&'static Signal, [f32; 2])>,
}

impl<'a> Scorer<'a> {
    pub fn new(query: &'a Query<'a>, uses: impl Fn(&str) -> bool) -> Self {
        let signals = SIGNALS.iter().zip(WEIGHTS.iter().copied());
        Self { query, signals: signals.filter(|(signal, _)| uses(signal.group)).collect() }
    }

    /// What each signal adds. A passage that has no vector yet is weighed as if there were no model.
    pub fn parts(&self, evidence: &Evidence<'_>) -> impl Iterator<Item = (&'static str, f32)> {
        let column = usize::from(evidence.embedded);
        self.signals.iter().map(move |(signal, weights)| {
            (signal.name, weights[column] * (signal.value)(evidence, self.query))
        })
    }

    pub fn score(&self, evidence: &Evidence<'_>) -> f32 {
        self.parts(evidence).map(|(_, part)| part).sum()
    }
}

/// Everything that a request may switch off.
pub(super) fn names() -> Vec<&'static str> {
    let mut names: Vec<&str> = SIGNALS.iter().map(|signal| signal.group).chain(STEPS).collect();
    names.dedup();
    names
}
