//! The ranking model: a linear model plus one small hidden layer. Its score is the log-odds that a request needs a
//! passage.
//!
//! `training/ranker.py` fits it and writes `ranker.txt`. That has a network for passages with a vector and one for
//! those without. In each, a feature's line has its linear weight, its weight for each hidden unit, and
//! its weight for a request's relevance.

use std::sync::LazyLock;

use crate::index::chance;
use crate::recall::features::FEATURES;

const HIDDEN: usize = 24;

static SHIPPED: LazyLock<[Network; 2]> =
    LazyLock::new(|| ["keywords", "vectors"].map(|name| Network::read(include_str!("ranker.txt"), name)));

/// A linear weight, and the weights of the hidden units.
type Weights = (f32, [f32; HIDDEN]);

pub(super) struct Network {
    /// In the order of [`FEATURES`].
    inputs: Vec<Weights>,
    bias: Weights,
    outputs: [f32; HIDDEN],
    /// The slope and the intercept that make a request's relevance of its best scores.
    relevance: (f32, f32),
    relevance_inputs: Vec<f32>,
}

impl Network {
    pub fn of(has_vector: bool) -> &'static Self {
        &SHIPPED[usize::from(has_vector)]
    }

    /// A feature that the file lacks has no weight, so that a new one can be dumped before it is fitted.
    fn read(file: &str, name: &str) -> Self {
        let heading = format!("[{name}]");
        let lines = file
            .lines()
            .skip_while(|line| *line != heading)
            .skip(1)
            .take_while(|line| !line.starts_with('['));
        let lines: Vec<(&str, &str)> = lines.filter_map(|line| line.split_once(' ')).collect();
        let line =
            |wanted: &str| lines.iter().find(|(name, _)| *name == wanted).map_or("", |(_, numbers)| numbers);
        let last =
            |name: &str| line(name).rsplit(' ').next().and_then(|number| number.parse().ok()).unwrap_or(0.0);
        let weights = |name: &str| -> Weights {
            let mut numbers = line(name).split_whitespace().filter_map(|number| number.parse().ok());
            (numbers.next().unwrap_or(0.0), std::array::from_fn(|_| numbers.next().unwrap_or(0.0)))
        };
        let (slope, [intercept, ..]) = weights("(relevance)");
        let inputs = FEATURES.iter().map(|feature| weights(feature.name)).collect();
        Self {
            inputs,
            bias: weights("(bias)"),
            outputs: weights("(output)").1,
            relevance: (slope, intercept),
            relevance_inputs: FEATURES.iter().map(|feature| last(feature.name)).collect(),
        }
    }

    /// The linear part of the score, and the inputs of the hidden units.
    fn sums(&self, features: &[f32]) -> Weights {
        let (mut linear, mut hidden) = self.bias;
        for (&value, (weight, weights)) in
            features.iter().zip(&self.inputs).filter(|(value, _)| **value != 0.0)
        {
            linear += value * weight;
            hidden.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += value * weight);
        }
        (linear, hidden)
    }

    pub fn score(&self, features: &[f32]) -> f32 {
        let (linear, hidden) = self.sums(features);
        linear + hidden.iter().zip(&self.outputs).map(|(sum, weight)| sum.max(0.0) * weight).sum::<f32>()
    }

    /// What each feature adds to the score. The model is linear around any one row, so these and a constant sum to it.
    pub fn contributions(&self, features: &[f32]) -> impl Iterator<Item = f32> {
        let (_, hidden) = self.sums(features);
        features.iter().zip(&self.inputs).map(move |(value, (weight, weights))| {
            let active = (0..HIDDEN).filter(|&unit| hidden[unit] > 0.0);
            value * (weight + active.map(|unit| weights[unit] * self.outputs[unit]).sum::<f32>())
        })
    }

    /// The chance that a space holds anything for a request, from the features and scores of its best passages.
    pub fn relevance(&self, best: &[(&[f32], f32)]) -> f32 {
        let (slope, intercept) = self.relevance;
        let chances: f32 = best.iter().map(|&(_, score)| chance(score)).sum();
        let highest = |column: usize| best.iter().map(|(row, _)| row[column]).fold(f32::MIN, f32::max);
        let by_features: f32 =
            self.relevance_inputs.iter().enumerate().map(|(column, weight)| weight * highest(column)).sum();
        chance(slope * (chances + 1e-9).ln() + by_features + intercept)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_has_each_feature_once_in_each_network_and_nothing_else() {
        let names = include_str!("ranker.txt").lines().filter(|line| line.starts_with(char::is_alphanumeric));
        let names: Vec<&str> = names.filter_map(|line| line.split(' ').next()).collect();
        let features: Vec<&str> = FEATURES.iter().map(|feature| feature.name).collect();
        assert_eq!(names, features.repeat(2));
    }
}
