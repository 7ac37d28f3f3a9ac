//! Relevance feedback: what a first ranking says of each candidate. Its best passages often tell more than the
//! request does.

use std::collections::{HashMap, HashSet};

use super::candidate::Candidate;
use crate::index::{Embeddings, RowId};
use crate::recall::query::Similarity;
use crate::recall::retrieve::{Patterns, Reference};

const LEADERS: usize = 5;
const MOST_SIMILARITY: f32 = 4.0;
/// The place at which an exchange counts half.
const HALF_PLACE: f32 = 5.0;
/// How many rows away a passage is still beside a leader.
const BESIDE: RowId = 4;

/// How a candidate stands to those that a first ranking put on top.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::recall) struct Feedback {
    /// Its nearness in meaning to the best passages, in standard deviations.
    pub similarity: f32,
    /// The standing, from 0 to 1, of the best passage of its conversation that day.
    pub conversation: f32,
    /// The standing of the best passage that it closely follows, and of the best that closely follows it.
    pub follows: f32,
    pub precedes: f32,
    /// For the best passage of an entry, how high its exchange ranks, from 0 to 1. An exchange is a user's
    /// message with its reply.
    pub exchange: f32,
    /// How many better passages are worded nearly like it.
    pub near_duplicates: usize,
    /// Whether a better passage is of the same entry.
    pub repeats_entry: bool,
    /// Among the best passages, how late it was said, from 0 to 1.
    pub lateness: f32,
    /// How likely it is that a chain of references from the request leads here.
    pub referenced: f32,
    /// The standing of the passage that it changes.
    pub changes: f32,
    /// Whether a later passage changes it.
    pub is_changed: bool,
}

/// What the retrievers found that start from a first ranking.
#[derive(Default)]
pub(in crate::recall) struct Links {
    pub references: Vec<Reference>,
    /// Each passage that changes another, with that one.
    pub changes: Vec<(RowId, RowId)>,
}

/// Fills in the feedback of `candidates`, which are in the ledger's order. `ranked` has their places and scores,
/// best first.
pub(in crate::recall) fn add_feedback(
    candidates: &mut [Candidate<'_>],
    ranked: &[(usize, f32)],
    links: &Links,
    embeddings: Option<&Embeddings>,
) {
    let Some(&(_, best)) = ranked.first() else { return };
    let standing = |score: f32| ((score - best) / 2.0).exp();
    let leaders: Vec<_> = ranked.iter().take(2 * LEADERS).map(|&(at, score)| (at, standing(score))).collect();
    let ids = leaders.iter().take(LEADERS).map(|&(at, standing)| (candidates[at].id, standing));
    let centre = embeddings.and_then(|embeddings| Similarity::of_passages(embeddings, ids));
    let leaders: Vec<_> =
        leaders.iter().map(|&(at, standing)| (candidates[at].id, candidates[at].row, standing)).collect();
    let total: f32 = leaders.iter().map(|(_, _, standing)| standing).sum();

    let (mut conversations, mut exchanges, mut entries) = (HashMap::new(), HashMap::new(), HashSet::new());
    let mut patterns = Patterns::default();
    for &(at, score) in ranked {
        let Candidate { id, row, prompt, .. } = candidates[at];
        let next = exchanges.len();
        let place = *exchanges.entry(prompt.unwrap_or(row.seq)).or_insert(next) as f32;
        let repeats_entry = !entries.insert(row.seq);
        let beside = |is_after: bool| {
            let near = leaders.iter().filter(|(leader, other, _)| {
                other.session == row.session
                    && (1..=BESIDE).contains(&id.abs_diff(*leader))
                    && (id > *leader) == is_after
            });
            near.map(|(leader, _, standing)| standing / (id.abs_diff(*leader) as f32).sqrt())
                .fold(0.0, f32::max)
        };
        let earlier = leaders.iter().filter(|(_, other, _)| other.recency() <= row.recency());
        let changed = links.changes.iter().filter(|(change, _)| *change == id);
        let standing_of =
            |old: RowId| leaders.iter().find(|(id, ..)| *id == old).map_or(0.0, |leader| leader.2);
        candidates[at].feedback = Feedback {
            similarity: centre
                .as_ref()
                .and_then(|centre| centre.score(id))
                .unwrap_or(0.0)
                .min(MOST_SIMILARITY),
            conversation: *conversations.entry((row.session, row.day)).or_insert_with(|| standing(score)),
            follows: beside(true),
            precedes: beside(false),
            exchange: if repeats_entry { 0.0 } else { 1.0 / (1.0 + (place / HALF_PLACE).powi(2)) },
            near_duplicates: patterns.add(row.wording),
            repeats_entry,
            lateness: standing(score) * earlier.map(|(_, _, standing)| standing).sum::<f32>() / total,
            referenced: links
                .references
                .iter()
                .find(|link| link.to == id)
                .map_or(0.0, |link| link.likelihood),
            changes: changed.map(|&(_, old)| standing_of(old)).fold(0.0, f32::max),
            is_changed: links.changes.iter().any(|&(_, old)| old == id),
        };
    }
}
