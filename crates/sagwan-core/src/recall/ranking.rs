//! Scores the candidates for a request.

use super::evidence::{self, Evidence};
use super::query::Query;
use super::sense::Sense;
use super::signals::Scorer;
use super::{View, relevance};
use crate::index::{Meanings, Probe};

/// The vectors of a space, and that of the request under the same model.
#[derive(Clone, Copy)]
pub(crate) struct Vectors<'a> {
    pub meanings: &'a Meanings,
    pub request: &'a [f32],
}

pub(super) struct Candidate<'a> {
    pub evidence: Evidence<'a>,
    pub score: f32,
}

/// A request's candidates, best first.
pub(super) struct Ranking<'a> {
    pub view: &'a View<'a>,
    pub query: &'a Query<'a>,
    pub vectors: Option<Vectors<'a>>,
    pub scorer: Scorer<'a>,
    pub candidates: Vec<Candidate<'a>>,
}

impl<'a> Ranking<'a> {
    /// Ranks enough candidates to give `wanted` from each way of finding them.
    pub fn new(
        view: &'a View<'a>,
        query: &'a Query<'a>,
        vectors: Option<Vectors<'a>>,
        wanted: usize,
    ) -> Self {
        let sense = vectors.and_then(|vectors| Sense::new(vectors.meanings, vectors.request));
        let scorer = Scorer::new(query, |group| view.request.uses(group));
        // A request with no letter, digit or emoji asks for nothing.
        let asks = !query.words.is_empty() || view.request.text.contains(char::is_alphanumeric);
        let all = if asks { evidence::gather(view, query, sense.as_ref(), wanted) } else { Vec::new() };
        let candidates = all.into_iter().map(|evidence| Candidate { evidence, score: 0.0 }).collect();
        let mut ranking = Self { view, query, vectors, scorer, candidates };
        ranking.score();
        if ranking.measure_kinship().is_some() {
            ranking.score();
        }
        ranking
    }

    fn score(&mut self) {
        for candidate in &mut self.candidates {
            candidate.score = self.scorer.score(&candidate.evidence);
        }
        self.sort();
    }

    pub fn sort(&mut self) {
        let lateness = |candidate: &Candidate| (candidate.evidence.row.at, candidate.evidence.id);
        self.candidates.sort_by(|a, b| b.score.total_cmp(&a.score).then(lateness(b).cmp(&lateness(a))));
    }

    /// What the best passages are about often says more than the request does.
    fn measure_kinship(&mut self) -> Option<()> {
        const LEADERS: usize = 5;
        let (meanings, best) = (self.vectors?.meanings, self.candidates.first()?.score);
        let leaders =
            self.candidates.iter().take(LEADERS).map(|c| (c.evidence.id, ((c.score - best) / 2.0).exp()));
        let sense = Sense::of_passages(meanings, leaders)?;
        for candidate in &mut self.candidates {
            candidate.evidence.kinship = sense.score(candidate.evidence.id).unwrap_or(0.0).min(4.0);
        }
        Some(())
    }

    /// How likely it is that any passage bears on the request.
    pub fn relevance(&self) -> f32 {
        const LEADERS: usize = 3;
        let probe = self.vectors.map(|vectors| (vectors.meanings, Probe::new(vectors.request)));
        let of = |Candidate { evidence, .. }: &Candidate| {
            let cosine = probe.as_ref().and_then(|(meanings, probe)| meanings.similarity(probe, evidence.id));
            relevance::of(evidence, self.query, cosine)
        };
        self.candidates.iter().take(LEADERS).map(of).fold(0.0, f32::max)
    }
}
