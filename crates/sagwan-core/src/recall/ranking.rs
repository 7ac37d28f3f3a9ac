//! Scores the candidates for a request.

use super::evidence::{self, Evidence};
use super::query::Query;
use super::request::ends;
use super::signals::{Scorer, is_need};
use super::similarity::Similarity;
use super::{View, feedback, relevance};
use crate::Result;
use crate::index::{Embeddings, RowId};
use crate::models::Reranker;

/// The vectors of a space, and that of the request under the same model.
#[derive(Clone, Copy)]
pub(crate) struct Vectors<'a> {
    pub embeddings: &'a Embeddings,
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
        let sense = vectors.and_then(|vectors| Similarity::new(vectors.embeddings, vectors.request));
        let scorer = Scorer::new(query, |group| view.request.uses(group));
        // A request with no letter, digit or emoji asks for nothing.
        let asks = !query.words.is_empty() || view.request.text.contains(char::is_alphanumeric);
        let all = if asks { evidence::gather(view, query, sense.as_ref(), wanted) } else { Vec::new() };
        let candidates = all.into_iter().map(|evidence| Candidate { evidence, score: 0.0 }).collect();
        let mut ranking = Self { view, query, vectors, scorer, candidates };
        ranking.score();
        feedback::measure(&mut ranking.candidates, vectors.map(|vectors| vectors.embeddings));
        ranking.score();
        ranking
    }

    fn score(&mut self) {
        for candidate in &mut self.candidates {
            candidate.score = self.scorer.score(&candidate.evidence);
        }
        self.sort();
    }

    pub fn sort(&mut self) {
        let lateness = |candidate: &Candidate| (candidate.evidence.row.recency(), candidate.evidence.id);
        self.candidates.sort_by(|a, b| b.score.total_cmp(&a.score).then(lateness(b).cmp(&lateness(a))));
    }

    /// Lets a cross-encoder read the best passages beside the request, and reorders them by both opinions.
    pub fn reread(&mut self, reranker: &Reranker) -> Result<()> {
        const READ: usize = 24;
        let count = self.candidates.len().min(READ);
        let mut texts = Vec::new();
        for candidate in &self.candidates[..count] {
            let passage = self.view.passage(candidate.evidence.id)?;
            texts.push(
                passage
                    .map(|p| {
                        format!(
                            "{}: {}",
                            p.entry.speaker.as_deref().unwrap_or(p.entry.source.as_str()),
                            p.text()
                        )
                    })
                    .unwrap_or_default(),
            );
        }
        let opinions = reranker.score(
            &ends(&self.view.request.text, 500),
            &texts.iter().map(String::as_str).collect::<Vec<_>>(),
        )?;
        // Counted from the lowest, so that no passage that was read falls behind those that were not.
        let lowest = opinions.iter().copied().fold(f32::INFINITY, f32::min);
        for (candidate, opinion) in self.candidates.iter_mut().zip(opinions) {
            candidate.evidence.reread = opinion - lowest;
        }
        self.score();
        Ok(())
    }

    /// How likely it is that any passage bears on the request.
    pub fn relevance(&self) -> f32 {
        self.relevances().map(|(_, relevance)| relevance).fold(0.0, f32::max)
    }

    /// The relevance of the best few passages, and of the best few of the user's standing needs.
    pub fn relevances(&self) -> impl Iterator<Item = (RowId, f32)> {
        const FEW: usize = 3;
        let all = || self.candidates.iter().map(|candidate| &candidate.evidence);
        let needs = all().take(8 * FEW).filter(|evidence| is_need(evidence, self.query)).take(FEW);
        all().take(FEW).chain(needs).map(|evidence| (evidence.id, relevance::of(evidence, self.query)))
    }
}
