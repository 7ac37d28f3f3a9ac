//! Pinned results. The ranking adds all its signals up, so one chance word ("a *small* latte") can fill a
//! context with the wrong conversation. Each rule here names the passages that it would want by itself.

use super::evidence::Evidence;
use super::ranking::Ranking;
use super::signals::is_need;
use crate::index::{Cue, RowId};
use crate::ledger::Source;

/// The passages that get a place near the top whatever they score, the strongest claim first.
pub(super) fn pinned(ranking: &Ranking<'_>) -> Vec<RowId> {
    let request = ranking.view.request;
    let all = ranking.candidates.iter().map(|candidate| &candidate.evidence);
    let users: Vec<&Evidence> = all.filter(|evidence| evidence.row.source() == Source::User).collect();
    let mut pinned = Vec::new();
    if request.uses("updates") {
        pinned.extend(last_word(&users));
    }
    if request.uses("implied") && may_imply(ranking) {
        let (on_topic, nearest) = (on_topic(ranking, &users), nearest(&users));
        for turn in 0..3 {
            pinned.extend([on_topic.get(turn), nearest.get(turn).filter(|_| turn < 2)].into_iter().flatten());
        }
    }
    pinned
}

/// Whether the request may need something that it does not name. One that asks about a speaker or a past day
/// does not, nor one that some passage answers in its own words.
fn may_imply(ranking: &Ranking<'_>) -> bool {
    let query = ranking.query;
    let is_answered = ranking.candidates.first().is_some_and(|best| best.evidence.matched >= 3.0);
    !is_answered
        && !query.asks_of_speaker()
        && query.periods.iter().all(|period| period.to >= ranking.view.today())
}

/// However many passages say the old thing, the latest that corrects them has to be heard.
fn last_word(users: &[&Evidence<'_>]) -> Option<RowId> {
    /// A longer passage holds a word such as "now" whatever it says.
    const LONGEST: u16 = 320;
    let nearest = users.iter().map(|evidence| evidence.own.meaning).fold(4.0, f32::max);
    // Words that nearly every passage holds score next to nothing, so there their number has to tell.
    let common = users.iter().all(|evidence| evidence.own.words < 0.6);
    let most_words = users.iter().map(|evidence| evidence.matched).fold(1.5, f32::max);
    let changes = users.iter().filter(|evidence| {
        let by_words = if common {
            evidence.matched >= most_words
        } else {
            evidence.own.words >= 0.6 && evidence.coverage >= 0.3
        };
        let answers = by_words || evidence.own.meaning >= 0.85 * nearest;
        answers && evidence.row.cues.has(Cue::Change) && evidence.row.chars <= LONGEST
    });
    changes.max_by_key(|evidence| (evidence.row.recency(), evidence.id)).map(|evidence| evidence.id)
}

/// What the user has said on the request's topic, needs and talk of themselves first.
fn on_topic(ranking: &Ranking<'_>, users: &[&Evidence<'_>]) -> Vec<RowId> {
    let query = ranking.query;
    let worth = |evidence: &Evidence<'_>| {
        let cues = evidence.row.cues;
        let told = f32::from(cues.has(Cue::FirstPerson)) - f32::from(cues.has(Cue::Question));
        cues.shares_topic(query.cues)
            .then(|| evidence.own.meaning + 2.0 * f32::from(is_need(evidence, query)) + told)
    };
    best_by(users, worth)
}

/// The statements that stand out by meaning alone.
fn nearest(users: &[&Evidence<'_>]) -> Vec<RowId> {
    const STANDS_OUT: f32 = 2.5;
    best_by(users, |evidence| {
        Some(evidence.own.meaning)
            .filter(|&meaning| meaning >= STANDS_OUT && !evidence.row.cues.has(Cue::Question))
    })
}

fn best_by(users: &[&Evidence<'_>], worth: impl Fn(&Evidence<'_>) -> Option<f32>) -> Vec<RowId> {
    let mut ranked: Vec<_> = users
        .iter()
        .filter_map(|evidence| Some((worth(evidence)?, evidence.row.fingerprint, evidence.id)))
        .collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.dedup_by_key(|(_, fingerprint, _)| *fingerprint);
    ranked.into_iter().map(|(_, _, id)| id).collect()
}
