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
    /// What all the passages of a space have in common says nothing of which one is meant, so this much of
    /// their mean is taken from `vector`.
    const CENTRING: f32 = 0.5;

    pub fn new(meanings: &'a Meanings, vector: &[f32]) -> Option<Self> {
        // A handful of passages cannot show their own spread.
        const LEAST_DEVIATION: f32 = 0.04;
        (vector.len() == meanings.mean().len()).then_some(())?;
        let centred: Vec<f32> =
            vector.iter().zip(meanings.mean()).map(|(value, mean)| value - Self::CENTRING * mean).collect();
        let probe = Probe::new(&centred);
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
        sum.iter_mut().for_each(|sum| *sum /= total);
        Self::new(meanings, &sum)
    }

    fn standardise(&self, similarity: f32) -> f32 {
        (similarity - self.mean) / self.deviation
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
