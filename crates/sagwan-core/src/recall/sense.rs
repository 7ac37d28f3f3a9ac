//! How near in meaning each passage is to a request, on a scale that does not depend on the model.

use crate::index::{Meanings, Probe, RowId};

/// A direction in a space's vectors, scored in standard deviations above the space's typical passage.
pub(super) struct Sense<'a> {
    meanings: &'a Meanings,
    probe: Probe,
    mean: f32,
    deviation: f32,
}

impl<'a> Sense<'a> {
    pub fn new(meanings: &'a Meanings, vector: &[f32]) -> Option<Self> {
        // A handful of passages cannot show their own spread.
        const LEAST_DEVIATION: f32 = 0.04;
        (vector.len() == meanings.mean().len()).then_some(())?;
        let probe = Probe::new(vector);
        let (mean, deviation) = meanings.spread(&probe);
        Some(Self { meanings, probe, mean, deviation: deviation.max(LEAST_DEVIATION) })
    }

    /// The direction that these passages share, each counted by its weight.
    pub fn of_passages(meanings: &'a Meanings, passages: impl Iterator<Item = (RowId, f32)>) -> Option<Self> {
        let mut sum = vec![0.0; meanings.mean().len()];
        let mut total = 0.0;
        for (vector, weight) in passages.filter_map(|(row, weight)| Some((meanings.vector(row)?, weight))) {
            sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += value * weight);
            total += weight;
        }
        (total > 0.0).then_some(())?;
        // What every passage of the space is a little about does not make two of them kin.
        sum.iter_mut().zip(meanings.mean()).for_each(|(sum, mean)| *sum = *sum / total - 0.5 * mean);
        Self::new(meanings, &sum)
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
        self.meanings.similarity(&self.probe, row).map(|similarity| self.standardise(similarity))
    }

    pub fn scan(&self, wanted: usize, visible: impl Fn(RowId) -> bool, mut offer: impl FnMut(RowId, f32)) {
        self.meanings
            .scan(&self.probe, wanted, visible, |row, similarity| offer(row, self.standardise(similarity)));
    }
}
