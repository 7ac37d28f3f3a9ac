//! Search: whole entries, best first, with no budget.

use std::collections::{BTreeSet, HashSet};

use super::answer::Found;
use super::candidates;
use super::evidence::{Evidence, Hit};
use super::query::Query;
use super::ranking::{Candidate, Ranking, Vectors};
use super::signals::Scorer;
use super::similarity::Similarity;
use super::view::View;
use crate::Result;
use crate::index::{Cue, RowId, label};
use crate::ledger::Entry;

/// A filter that few entries pass sends the search deeper, as far as this.
const DEEPEST: usize = 16_384;
/// How many times deeper each round looks than the one before.
const DEEPER: usize = 8;

/// The best `limit` entries that `keep` accepts, among those of `sessions` if they are given.
pub(super) fn entries(
    view: &View<'_>,
    vectors: Option<Vectors<'_>>,
    limit: usize,
    sessions: Option<&BTreeSet<String>>,
    keep: &dyn Fn(&Entry) -> bool,
) -> Result<Vec<Found>> {
    let query = Query::new(view);
    let labels: Option<BTreeSet<u32>> =
        sessions.map(|names| names.iter().map(|name| label(Some(name))).collect());
    let may_pass = |row: RowId| labels.as_ref().is_none_or(|labels| labels.contains(&view.row(row).session));
    // Two names may share a label, so the entry has the last word.
    let keep = |entry: &Entry| {
        sessions.is_none_or(|names| entry.session.as_ref().is_some_and(|own| names.contains(own)))
            && keep(entry)
    };
    let passages = view.index.rows() as usize;
    if sessions.is_some() {
        let rows: Vec<RowId> =
            (0..view.index.rows()).filter(|&row| may_pass(row) && view.shows(row)).collect();
        // A larger share of the space turns up in a round or two of the search below.
        if rows.len() < passages / DEEPER {
            return best(&rank_alone(view, &query, vectors, &rows), limit, may_pass, keep);
        }
    }
    let mut depth = limit.clamp(96, DEEPEST);
    loop {
        let found = best(&Ranking::new(view, &query, vectors, depth), limit, may_pass, keep)?;
        if found.len() >= limit || depth >= DEEPEST.min(passages) {
            return Ok(found);
        }
        depth = (depth * DEEPER).min(DEEPEST);
    }
}

/// The first `limit` entries of a ranking that `keep` accepts. Only those that `may_pass` are read from the store.
fn best(
    ranking: &Ranking<'_>,
    limit: usize,
    may_pass: impl Fn(RowId) -> bool,
    keep: impl Fn(&Entry) -> bool,
) -> Result<Vec<Found>> {
    let (view, relevance) = (ranking.view, ranking.relevance());
    let top = ranking.candidates.first().map_or(0.0, |best| best.score);
    let candidates: Vec<_> =
        ranking.candidates.iter().filter(|candidate| may_pass(candidate.evidence.id)).collect();
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for page in candidates.chunks(limit.max(32)) {
        view.load(page.iter().map(|candidate| candidate.evidence.id))?;
        for candidate in page {
            let passage = view.passage(candidate.evidence.id)?;
            if let Some(passage) =
                passage.filter(|passage| seen.insert(passage.row.seq) && keep(&passage.entry))
            {
                let score = relevance * ((candidate.score - top) / 6.0).exp();
                found.push(Found { entry: (*passage.entry).clone(), score, rejected: false });
            }
        }
        if found.len() >= limit {
            break;
        }
    }
    found.truncate(limit);
    Ok(found)
}

/// Ranks just the sorted `rows`, each by its own words, meaning and dates. Nothing else of the space is read.
fn rank_alone<'a>(
    view: &'a View<'a>,
    query: &'a Query<'a>,
    vectors: Option<Vectors<'a>>,
    rows: &[RowId],
) -> Ranking<'a> {
    let asks = !query.words.is_empty() || view.request.text.contains(char::is_alphanumeric);
    let rows = if asks { rows } else { &[] };
    let similarity = vectors.and_then(|vectors| Similarity::new(vectors.embeddings, vectors.request));
    let (matches, dated) = (query.matches(view.index, rows), candidates::dated(view, query));
    let by_term = |at: usize| &matches[at * query.terms.len()..][..query.terms.len()];
    let words = |at: usize| by_term(at).iter().sum::<f32>();
    let (most_words, weight) =
        ((0..rows.len()).map(words).fold(f32::EPSILON, f32::max), query.weight.max(f32::EPSILON));
    let scorer = Scorer::new(query, |group| view.request.uses(group));

    let candidate = |(at, &id): (usize, &RowId)| {
        let (row, share) = (view.row(id), words(at) / most_words);
        let meaning = similarity.as_ref().and_then(|similarity| similarity.score(id));
        let held = by_term(at).iter().zip(&query.terms).filter(|(score, _)| **score > 0.0);
        let evidence = Evidence {
            id,
            row,
            own: Hit {
                words: share,
                meaning: meaning.unwrap_or(0.0),
                asks: row.cues.has(Cue::Question),
                same_speaker: true,
            },
            distinct_words: share,
            coverage: words(at) / weight,
            best_coverage: (most_words / weight).min(1.0),
            matched: held.map(|(_, term)| term.in_words()).sum(),
            cosine: similarity.as_ref().zip(meaning).map(|(similarity, score)| similarity.cosine(score)),
            before: Default::default(),
            after: Default::default(),
            opens_conversation: false,
            words_around: share,
            words_in_stretch: 0.0,
            words_that_day: 0.0,
            meaning_that_day: 0.0,
            prompt: None,
            meaning_of_reply: 0.0,
            words_of_reply: 0.0,
            feedback: Default::default(),
            reread: 0.0,
            dated: dated.get(&id).copied().unwrap_or_default(),
            speaker_named: row.speaker != 0 && query.labels.contains(&row.speaker),
        };
        Candidate { score: scorer.score(&evidence), evidence }
    };
    let candidates = rows.iter().enumerate().map(candidate).collect();
    let mut ranking = Ranking { view, query, vectors, scorer, candidates };
    ranking.sort();
    ranking
}
