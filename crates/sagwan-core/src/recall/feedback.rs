//! What a first ranking says of each candidate. Its best passages often tell more than the request does.

use std::collections::{HashMap, HashSet};

use super::patterns::Patterns;
use super::ranking::Candidate;
use super::similarity::Similarity;
use crate::index::Embeddings;

/// How a candidate stands to those that a first ranking put above it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Feedback {
    /// Its nearness in meaning to the best passages, in standard deviations.
    pub kinship: f32,
    /// The standing, from 0 to 1, of the best passage of its conversation that day.
    pub conversation: f32,
    /// For the best passage of an entry, how high its exchange ranks, from 0 to 1. An exchange is a user's
    /// message with its reply.
    pub exchange: f32,
    /// How many better passages are cut from the same pattern.
    pub lookalikes: usize,
}

/// Fills in the feedback of `candidates`, which are best first.
pub(super) fn measure(candidates: &mut [Candidate<'_>], embeddings: Option<&Embeddings>) {
    const LEADERS: usize = 5;
    const MOST_KINSHIP: f32 = 4.0;
    /// The place at which an exchange counts half.
    const HALF_PLACE: f32 = 5.0;
    let Some(best) = candidates.first().map(|best| best.score) else { return };
    let standing = |candidate: &Candidate| ((candidate.score - best) / 2.0).exp();
    let leaders = candidates.iter().take(LEADERS).map(|leader| (leader.evidence.id, standing(leader)));
    let kin = embeddings.and_then(|embeddings| Similarity::of_passages(embeddings, leaders));

    let (mut conversations, mut exchanges, mut entries) = (HashMap::new(), HashMap::new(), HashSet::new());
    let mut patterns = Patterns::default();
    for candidate in candidates {
        let (own, evidence) = (standing(candidate), &mut candidate.evidence);
        let next = exchanges.len();
        let place = *exchanges.entry(evidence.prompt.unwrap_or(evidence.row.seq)).or_insert(next) as f32;
        evidence.feedback = Feedback {
            kinship: kin.as_ref().and_then(|kin| kin.score(evidence.id)).unwrap_or(0.0).min(MOST_KINSHIP),
            conversation: *conversations.entry((evidence.row.session, evidence.row.day)).or_insert(own),
            exchange: if entries.insert(evidence.row.seq) {
                1.0 / (1.0 + (place / HALF_PLACE).powi(2))
            } else {
                0.0
            },
            lookalikes: patterns.add(evidence.row.wording),
        };
    }
}
