//! How near in meaning each passage is to a request, on a scale that does not depend on the model.

use crate::index::{Embeddings, QueryVector, RowId};

/// A direction in a space's vectors, scored in standard deviations above the space's typical passage.
pub(super) struct Similarity<'a> {
    embeddings: &'a Embeddings,
    query_vector: QueryVector,
    mean: f32,
    deviation: f32,
}

impl<'a> Similarity<'a> {
    pub fn new(embeddings: &'a Embeddings, vector: &[f32]) -> Option<Self> {
        // A handful of passages cannot show their own spread.
        const LEAST_DEVIATION: f32 = 0.04;
        (vector.len() == embeddings.mean().len()).then_some(())?;
        let query_vector = QueryVector::new(vector);
        let (mean, deviation) = embeddings.spread(&query_vector);
        Some(Self { embeddings, query_vector, mean, deviation: deviation.max(LEAST_DEVIATION) })
    }

    /// The direction that these passages share, each counted by its weight.
    pub fn of_passages(
        embeddings: &'a Embeddings,
        passages: impl Iterator<Item = (RowId, f32)>,
    ) -> Option<Self> {
        let mut sum = vec![0.0; embeddings.mean().len()];
        let mut total = 0.0;
        for (vector, weight) in passages.filter_map(|(row, weight)| Some((embeddings.vector(row)?, weight))) {
            sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += value * weight);
            total += weight;
        }
        (total > 0.0).then_some(())?;
        // What every passage of the space is a little about does not make two of them kin.
        sum.iter_mut().zip(embeddings.mean()).for_each(|(sum, mean)| *sum = *sum / total - 0.5 * mean);
        Self::new(embeddings, &sum)
    }

    fn standardise(&self, similarity: f32) -> f32 {
        (similarity - self.mean) / self.deviation
    }

    /// The cosine that a score stands for.
    pub fn cosine(&self, score: f32) -> f32 {
        score * self.deviation + self.mean
    }

    /// `None` for a passage that has no vector yet.
    pub fn score(&self, row: RowId) -> Option<f32> {
        self.embeddings.similarity(&self.query_vector, row).map(|similarity| self.standardise(similarity))
    }

    pub fn scan(&self, wanted: usize, visible: impl Fn(RowId) -> bool, mut offer: impl FnMut(RowId, f32)) {
        self.embeddings.scan(&self.query_vector, wanted, visible, |row, similarity| {
            offer(row, self.standardise(similarity))
        });
    }
}
