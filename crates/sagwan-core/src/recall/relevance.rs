//! Whether a passage bears on a request at all. Scores only order the passages of one request; this is a
//! probability, made of measures that mean the same for every request.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::evidence::Evidence;
use super::query::Query;
use super::signals::is_need;
use crate::dates::word_list;
use crate::index::{Cue, each_term};

/// The terms of replies such as "go ahead" and "고마워", which ask for nothing that could be recalled.
static REPLIES: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let mut terms = HashSet::new();
    for line in word_list::lines(include_str!("replies.txt")) {
        each_term(line, |term| terms.extend([term.text.to_owned()]));
    }
    terms
});

/// The constants are a logistic fit to requests with and without an answer, in ledgers of 8 to 700 entries.
/// Those for dates are chosen.
pub(super) fn of(evidence: &Evidence<'_>, query: &Query<'_>) -> f32 {
    // "That works" is a reply, and "Where do I work?" is not.
    let asks_of_self = query.cues.has(Cue::Question) && query.cues.has(Cue::FirstPerson);
    if !asks_of_self && query.words.iter().all(|term| REPLIES.contains(term)) {
        return 0.0;
    }
    let (coverage, korean) = (evidence.coverage.min(1.0), f32::from(query.cues.has(Cue::NonLatin)));
    let likeness = match evidence.cosine {
        Some(cosine) => -2.9 + 3.8 * coverage + 4.8 * cosine - 0.5 * korean,
        None => -2.1 + 4.8 * coverage + 0.9 * korean,
    };
    // A rule that is shown without need costs a line. One that is missed gets broken.
    let need = match is_need(evidence, query) {
        true if evidence.row.cues.shares_topic(query.cues) => 2.7,
        true if evidence.matched > 0.0 && evidence.row.cues.has(Cue::Rule) => 1.3,
        _ => 0.0,
    };
    // A passing "today" in a task does not ask for the day's entries.
    let looks_back = [Cue::AsksPast, Cue::AsksTalk].into_iter().any(|cue| query.cues.has(cue));
    let date = if looks_back { 3.5 * evidence.picked_by_date(query).powf(0.25) } else { 0.0 };
    let odds =
        likeness + 0.25 * evidence.matched.ln_1p() + need + date + 3.0 * f32::from(evidence.speaker_named);
    1.0 / (1.0 + (-odds).exp())
}
