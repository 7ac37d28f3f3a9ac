//! Stage 3: describes each candidate by a row of named numbers.
//!
//! `candidate` measures, with the help of `scores`; `feedback` adds what a first ranking shows; and `table` makes
//! the features of those measurements.

mod candidate;
mod feedback;
mod scores;
mod table;

pub(super) use candidate::{Candidate, describe};
pub(super) use feedback::{Links, add_feedback};
pub(super) use table::{FEATURES, FEEDBACK, groups};

use super::query::Query;

/// The features of all candidates, a row for each.
pub(super) struct Matrix(Vec<f32>);

impl Matrix {
    /// The features of a group that `uses` refuses are zero.
    pub fn new(candidates: &[Candidate<'_>], query: &Query<'_>, uses: impl Fn(&str) -> bool) -> Self {
        let mut matrix = Self(vec![0.0; candidates.len() * FEATURES.len()]);
        matrix.fill(candidates, query, uses);
        matrix
    }

    /// Computes the features of the groups that `wanted` accepts again.
    pub fn fill(&mut self, candidates: &[Candidate<'_>], query: &Query<'_>, wanted: impl Fn(&str) -> bool) {
        for (column, feature) in FEATURES.iter().enumerate().filter(|(_, feature)| wanted(feature.group)) {
            for (row, candidate) in self.0.chunks_exact_mut(FEATURES.len()).zip(candidates) {
                row[column] = (feature.value)(candidate, query);
            }
        }
    }

    pub fn row(&self, place: usize) -> &[f32] {
        &self.0[place * FEATURES.len()..][..FEATURES.len()]
    }
}
