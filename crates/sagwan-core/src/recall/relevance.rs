//! Whether a passage bears on a request at all. Scores only order the passages of one request; this is a
//! probability, made of measures that mean the same for every request.

use super::evidence::Evidence;
use super::query::Query;

pub(super) fn of(evidence: &Evidence<'_>, query: &Query<'_>, cosine: Option<f32>) -> f32 {
    let odds = -3.0 + 3.0 * evidence.coverage + 6.0 * cosine.unwrap_or(0.2) + 0.0 * query.weight;
    1.0 / (1.0 + (-odds).exp())
}
