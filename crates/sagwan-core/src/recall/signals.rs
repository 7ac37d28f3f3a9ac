//! The signals: each a small function of a candidate's evidence. A passage's score is their weighted sum.

use std::sync::LazyLock;

use super::evidence::Evidence;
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

/// The other steps of recall that can be switched off like a group of signals.
const STEPS: [&str; 5] = ["spelling", "chains", "updates", "implied", "thrift"];

pub(super) const SIGNALS: &[Signal] = &[
    signal("words", "words", |e, _| e.distinct_words),
    signal("words", "coverage", |e, _| e.coverage),
    signal("words", "telling-words", |e, _| e.distinct_words * e.best_coverage),
    signal("words", "many-words", |e, _| e.matched.ln_1p()),
    signal("words", "bm25", |e, _| e.own.words),
    // A Korean word is many terms, so the discount for those that the stretch shares goes too far.
    signal("words", "syllables", |e, q| when(q.cues.has(Cue::NonLatin), e.own.words)),
    signal("meaning", "meaning", |e, _| meaning(e)),
    // Shared words raise the cosine too, and should not count twice.
    signal("meaning", "overlap", |e, _| e.own.words * meaning(e)),
    // Meaning is all that a passage in the other language has to go by.
    signal("meaning", "translation", |e, q| {
        when(q.cues.has(Cue::NonLatin) != has(e, Cue::NonLatin), e.own.meaning.max(0.0))
    }),
    signal("kinship", "kinship", |e, _| e.feedback.kinship),
    signal("neighbours", "answers", |e, _| {
        when(e.before[0].asks && !e.before[0].same_speaker, e.before[0].words)
    }),
    signal("neighbours", "answers-meaning", |e, _| {
        when(e.before[0].asks && !e.before[0].same_speaker, e.before[0].meaning.max(0.0))
    }),
    signal("neighbours", "around", |e, _| e.words_around.powi(2)),
    signal("neighbours", "beside", |e, _| (e.before[0].words + e.before[1].words + e.after[0].words) / 3.0),
    signal("replies", "its-reply", |e, _| e.meaning_of_reply.powi(3)),
    signal("replies", "reply-words", |e, _| e.words_of_reply.powi(2)),
    // How something was to be done is told by a question and its answer together.
    signal("replies", "exchange", |e, q| {
        when(q.asks_of_exchange() && (e.prompt.is_some() || e.meaning_of_reply > 0.0), e.feedback.exchange)
    }),
    signal("conversation", "best-conversation", |e, _| e.feedback.conversation),
    signal("conversation", "stretch", |e, _| e.words_in_stretch.powi(4)),
    signal("conversation", "day-words", |e, _| e.words_that_day.powi(4)),
    signal("conversation", "day-meaning", |e, _| e.meaning_that_day),
    signal("speaker", "speaker", |e, _| flag(e.speaker_named)),
    signal("dates", "said-then", |e, _| e.dated.said),
    signal("dates", "speaks-of-then", |e, _| e.dated.mentioned),
    signal("dates", "only-a-date", |e, q| e.picked_by_date(q)),
    signal("dates", "tells-when", |e, q| flag(q.cues.has(Cue::AsksWhen) && has(e, Cue::Dated))),
    signal("source", "not-the-user", |e, _| flag(e.row.source() != Source::User)),
    signal("source", "asks-of-self", |e, q| {
        flag(q.cues.has(Cue::FirstPerson) && !q.asks_of_exchange() && e.row.source() == Source::User)
    }),
    signal("source", "their-words", |e, _| when(e.row.source() != Source::User, e.own.words)),
    // What makes the words of others worth less is their bulk. A short report ("Booked: ...") has none.
    signal("source", "their-report", |e, q| {
        let asked_for = when(q.cues.has(Cue::AsksAgent) && e.row.source() == Source::Agent, e.own.words);
        let matches = ((e.matched - 1.0) / 3.0).clamp(0.0, 1.0).max(asked_for);
        when(e.row.source() != Source::User && e.row.start == 0 && e.row.chars < 300, matches)
    }),
    signal("source", "agent-asked-of", |e, q| {
        flag(e.row.source() == Source::Agent && q.cues.has(Cue::AsksAgent))
    }),
    signal("needs", "need", |e, q| flag(is_need(e, q) && e.row.chars < 200 && !has(e, Cue::Question))),
    signal("needs", "need-topic", |e, q| flag(is_need(e, q) && e.row.cues.shares_topic(q.cues))),
    signal("needs", "need-meaning", |e, q| when(is_need(e, q), e.own.meaning)),
    signal("needs", "command", |e, q| {
        flag(is_need(e, q) && has(e, Cue::Outright) && !has(e, Cue::Preference))
    }),
    signal("needs", "stated-preference", |e, q| flag(binds_task(e, q) && has(e, Cue::Preference))),
    signal("needs", "preference", |e, q| flag(q.is_task() && is_need(e, q) && has(e, Cue::Preference))),
    signal("topics", "topic", |e, q| topic(e, q) * (1.0 - e.best_coverage)),
    signal("news", "dated", |e, _| flag(has(e, Cue::Dated))),
    signal("news", "deed", |e, _| flag(has(e, Cue::Deed))),
    signal("news", "names", |e, _| flag(has(e, Cue::Names))),
    signal("news", "opens", |e, _| flag(e.opens_conversation)),
    // A match on words is seldom chance in a long passage, and a need stated outright holds whatever is said
    // beside it. Any other likeness is diluted by the passage's length.
    signal("form", "bulk", |e, q| {
        let bulk = ((f32::from(e.row.chars) + 25.0) / 150.0).ln() * (1.0 - e.own.words);
        if binds_task(e, q) { bulk.min(0.0) } else { bulk }
    }),
    signal("form", "first-person", |e, _| flag(has(e, Cue::FirstPerson))),
    signal("form", "only-asks", |e, _| flag(has(e, Cue::Question) && !has(e, Cue::FirstPerson))),
    signal("form", "continuation", |e, _| flag(e.row.start > 0)),
    // Passages that the request picks out by its words or its dates are all wanted, however alike.
    signal("duplicates", "lookalikes", |e, q| {
        // Nothing covers much of a long request, so four of its words are enough.
        let by_words = e.coverage.max((e.matched - 2.0) / 2.0);
        let asked_for = by_words.max(e.dated.said).max(e.dated.mentioned).min(1.0);
        let listed = if q.cues.has(Cue::AsksAll) { 0.25 } else { 1.0 };
        (e.feedback.lookalikes as f32 / 2.0).ln_1p() * (1.0 - asked_for) * listed
    }),
    signal("scope", "scope", |e, q| {
        when(q.scope != 0 && e.row.scope != 0, if e.row.scope == q.scope { 1.0 } else { -1.0 })
    }),
    signal("reranker", "reranker", |e, _| e.reread),
];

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

fn has(evidence: &Evidence<'_>, cue: Cue) -> bool {
    evidence.row.cues.has(cue)
}

fn meaning(evidence: &Evidence<'_>) -> f32 {
    evidence.own.meaning.signum() * evidence.own.meaning.abs().ln_1p()
}

/// The rarity of the rarest topic that the user's passage shares with the request.
fn topic(evidence: &Evidence<'_>, query: &Query<'_>) -> f32 {
    let shared = query.topics.iter().filter(|&&(topic, _)| evidence.row.cues.is_on(topic));
    when(evidence.row.source() == Source::User, shared.map(|&(_, rarity)| rarity).fold(0.0, f32::max))
}

/// Whether it is a standing need of the user's, and the request is one that such needs may bear on.
pub(super) fn is_need(evidence: &Evidence<'_>, query: &Query<'_>) -> bool {
    !query.asks_of_speaker() && evidence.row.source() == Source::User && evidence.row.cues.is_standing()
}

/// Whether it states a need outright, and the request is a task.
fn binds_task(evidence: &Evidence<'_>, query: &Query<'_>) -> bool {
    query.is_task() && is_need(evidence, query) && has(evidence, Cue::Outright)
}

/// Each signal's weights, in the order of [`SIGNALS`] and of the file's columns.
static WEIGHTS: LazyLock<Vec<[f32; 3]>> =
    LazyLock::new(|| SIGNALS.iter().map(|signal| weights_of(signal.name).unwrap_or_default()).collect());

fn weights_of(name: &str) -> Option<[f32; 3]> {
    let mut lines = include_str!("weights.txt").lines().map(str::split_whitespace);
    let fields = lines.find_map(|mut fields| (fields.next() == Some(name)).then_some(fields))?;
    fields.map(|field| field.parse().ok()).collect::<Option<Vec<f32>>>()?.try_into().ok()
}

/// The signals in use for one request.
pub(super) struct Scorer<'a> {
    query: &'a Query<'a>,
    signals: Vec<(&'static Signal, [f32; 3])>,
}

impl<'a> Scorer<'a> {
    pub fn new(query: &'a Query<'a>, uses: impl Fn(&str) -> bool) -> Self {
        let signals = SIGNALS.iter().zip(WEIGHTS.iter().copied());
        Self { query, signals: signals.filter(|(signal, _)| uses(signal.group)).collect() }
    }

    /// What each signal adds. A passage that has no vector yet is weighed as if there were no model.
    pub fn parts(&self, evidence: &Evidence<'_>) -> impl Iterator<Item = (&'static str, f32)> {
        let column = evidence.cosine.map_or(0, |_| 1 + usize::from(self.query.cues.has(Cue::NonLatin)));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_signal_has_its_three_weights() {
        let missing: Vec<_> =
            SIGNALS.iter().map(|signal| signal.name).filter(|name| weights_of(name).is_none()).collect();
        assert_eq!(missing, Vec::<&str>::new());
    }
}
