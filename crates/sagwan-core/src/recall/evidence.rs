//! Gathers, for each candidate passage, the measurements that the signals are made of.

use std::collections::HashMap;
use std::ops::Range;

use super::View;
use super::candidates::{self, Dated, WordScores};
use super::query::Query;
use super::sense::Sense;
use crate::index::{Cue, Marker, Row, RowId};

/// How many turns on each side of a passage are its surroundings.
const REACH: usize = 3;
/// How many passages on each side are its stretch of the ledger, in whatever conversation.
const STRETCH: RowId = 30;

/// How well one passage answers the request by itself.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hit {
    /// Its BM25 score, as a share of the best passage's.
    pub words: f32,
    /// Its nearness in meaning, in standard deviations; 0 without vectors.
    pub meaning: f32,
    pub asks: bool,
    pub same_speaker: bool,
}

/// All that is known of one candidate.
#[derive(Clone, Debug)]
pub(super) struct Evidence<'a> {
    pub id: RowId,
    pub row: &'a Row,
    pub own: Hit,
    /// Its BM25 score with each term counting less the more of its stretch holds it, as a share of the best.
    pub distinct_words: f32,
    /// Its BM25 score, as a share of the weight of all the request's terms.
    pub coverage: f32,
    /// How many of the request's words it holds.
    pub matched: f32,
    /// Its vector's cosine with the request's, if it has one.
    pub cosine: Option<f32>,
    /// The turns before and after it in its conversation, the nearest first.
    pub before: [Hit; REACH],
    pub after: [Hit; REACH],
    /// The BM25 scores of its stretch and of its conversation that day, each as one text and as a share of the best.
    pub words_in_stretch: f32,
    pub words_that_day: f32,
    pub meaning_that_day: f32,
    /// Its nearness to the best passages of the first ranking.
    pub kinship: f32,
    /// What a cross-encoder makes of it, if one is in use.
    pub reread: f32,
    pub dated: Dated,
    /// Whether the request names its speaker.
    pub speaker_named: bool,
}

/// The candidates for a request, in the ledger's order.
pub(super) fn gather<'a>(
    view: &View<'a>,
    query: &Query<'_>,
    sense: Option<&Sense<'_>>,
    wanted: usize,
) -> Vec<Evidence<'a>> {
    let dated = candidates::dated(view, query);
    let pool = pool(view, query, sense, dated.keys().copied(), wanted);
    let around: Vec<_> = pool.iter().map(|&row| surroundings(view, row)).collect();
    let mut near: Vec<RowId> = around.iter().flatten().flatten().flatten().chain(&pool).copied().collect();
    near.sort_unstable();
    near.dedup();
    let table = Table::new(view, query, sense, near);
    let days = table.by_conversation(view);

    let describe = |(&id, [before, after]): (&RowId, &[[Option<RowId>; REACH]; 2])| {
        let (row, at) = (view.row(id), table.place(id));
        let hit = |other: Option<RowId>| other.map_or_else(Hit::default, |other| table.hit(view, other, row));
        let (words_that_day, meaning_that_day) = days[&(row.session, row.day)];
        let stretch = table.place(id.saturating_sub(STRETCH))..table.place(id + STRETCH);
        let (distinct_words, words_in_stretch) = table.within(at, stretch);
        let scores = table.scores(at);
        Evidence {
            id,
            row,
            own: hit(Some(id)),
            distinct_words,
            coverage: table.words[at] / query.weight.max(f32::EPSILON),
            matched: scores
                .iter()
                .zip(&query.terms)
                .filter(|(score, _)| **score > 0.0)
                .map(|(_, term)| term.in_words())
                .sum(),
            cosine: sense.zip(table.meanings[at]).map(|(sense, score)| sense.cosine(score)),
            before: before.map(hit),
            after: after.map(hit),
            words_in_stretch,
            words_that_day,
            meaning_that_day,
            kinship: 0.0,
            reread: 0.0,

            dated: dated.get(&id).copied().unwrap_or_default(),
            speaker_named: row.speaker != 0 && query.labels.contains(&row.speaker),
        }
    };
    let mut all: Vec<Evidence> = pool.iter().zip(&around).map(describe).collect();
    as_share_of_best(&mut all, |evidence| &mut evidence.distinct_words);
    as_share_of_best(&mut all, |evidence| &mut evidence.words_in_stretch);
    as_share_of_best(&mut all, |evidence| &mut evidence.words_that_day);

    all
}

/// The passages that any way of looking finds, with the surroundings of the best, in order.
fn pool(
    view: &View<'_>,
    query: &Query<'_>,
    sense: Option<&Sense<'_>>,
    dated: impl DoubleEndedIterator<Item = RowId>,
    wanted: usize,
) -> Vec<RowId> {
    let words = WordScores::new(view, query);
    let mut lists = vec![words.best(view, query, wanted)];
    let changes = view.index.postings(&Marker::Change.term()).latest(wanted * 2);
    lists.push(candidates::best_of(view, query, (&words, sense), changes.into_iter(), 3));
    lists.extend(sense.map(|sense| candidates::nearest(view, query, sense, wanted)));
    lists.push(candidates::best_of(view, query, (&words, sense), dated, wanted));
    let leaders = lists.iter().flat_map(|list| list.iter().take(wanted / 4));
    let mut pool: Vec<RowId> = leaders.flat_map(|&row| surroundings(view, row)).flatten().flatten().collect();
    pool.extend(lists.into_iter().flatten());
    for rows in candidates::standing(view, query) {
        pool.extend(candidates::best_of(view, query, (&words, sense), rows.into_iter(), wanted / 3));
    }
    pool.extend(candidates::latest(view, wanted / 8));
    pool.sort_unstable();
    pool.dedup();
    pool
}

fn as_share_of_best<'a>(
    all: &mut [Evidence<'a>],
    field: impl for<'b> Fn(&'b mut Evidence<'a>) -> &'b mut f32,
) {
    let best = all.iter_mut().fold(f32::EPSILON, |best, evidence| best.max(*field(evidence)));
    all.iter_mut().for_each(|evidence| *field(evidence) /= best);
}

/// The turns before and after a passage in its conversation, the nearest first.
pub(super) fn surroundings(view: &View<'_>, id: RowId) -> [[Option<RowId>; REACH]; 2] {
    /// Conversations that run side by side are interleaved in the ledger.
    const LOOK: RowId = 8;
    const LONGEST_PAUSE: u64 = 3 * 3600 * 1_000_000;
    let row = view.row(id);
    let belongs = |other: &RowId| {
        let near = view.row(*other);
        (near.session, near.scope) == (row.session, row.scope)
            && near.at.abs_diff(row.at) <= LONGEST_PAUSE
            && view.shows(*other)
    };
    let mut before = (id.saturating_sub(LOOK)..id).rev().filter(belongs);
    let mut after = (id + 1..view.index.rows().min(id + 1 + LOOK)).filter(belongs);
    [std::array::from_fn(|_| before.next()), std::array::from_fn(|_| after.next())]
}

/// The scores of the candidates and their surroundings.
struct Table {
    rows: Vec<RowId>,
    terms: usize,
    matches: Vec<f32>,
    words: Vec<f32>,
    best_words: f32,
    meanings: Vec<Option<f32>>,
}

impl Table {
    fn new(view: &View<'_>, query: &Query<'_>, sense: Option<&Sense<'_>>, rows: Vec<RowId>) -> Self {
        let (terms, matches) = (query.terms.len(), query.matches(view.index, &rows));
        let words: Vec<f32> = (0..rows.len()).map(|at| matches[at * terms..][..terms].iter().sum()).collect();
        let best_words = words.iter().copied().fold(f32::EPSILON, f32::max);
        let meanings = rows.iter().map(|&row| sense?.score(row)).collect();
        Self { rows, terms, matches, words, best_words, meanings }
    }

    fn place(&self, row: RowId) -> usize {
        self.rows.partition_point(|&other| other < row)
    }

    fn scores(&self, at: usize) -> &[f32] {
        &self.matches[at * self.terms..][..self.terms]
    }

    fn hit(&self, view: &View<'_>, id: RowId, seen_from: &Row) -> Hit {
        let (at, row) = (self.place(id), view.row(id));
        Hit {
            words: self.words[at] / self.best_words,
            meaning: self.meanings[at].unwrap_or(0.0),
            asks: row.cues.has(Cue::Question),
            same_speaker: (row.speaker, row.source) == (seen_from.speaker, seen_from.source),
        }
    }

    /// The score of the passage at `own` with each term discounted by how many passages of `stretch` hold it
    /// too, and the score of that whole stretch as one text.
    fn within(&self, own: usize, stretch: Range<usize>) -> (f32, f32) {
        let (mut distinct, mut together) = (0.0, 0.0);
        for (term, score) in self.scores(own).iter().enumerate() {
            let held =
                stretch.clone().map(|at| self.matches[at * self.terms + term]).filter(|&score| score > 0.0);
            let (holders, best) =
                held.fold((0.0_f32, 0.0_f32), |(count, best), score| (count + 1.0, best.max(score)));
            distinct += score / holders.max(1.0).sqrt();
            together += best;
        }
        (distinct, together)
    }

    /// For each conversation on each day: its score as one text, and its best meaning.
    fn by_conversation(&self, view: &View<'_>) -> HashMap<(u32, i32), (f32, f32)> {
        let mut best: HashMap<(u32, i32), (Vec<f32>, f32)> = HashMap::new();
        for (at, &id) in self.rows.iter().enumerate() {
            let row = view.row(id);
            let (terms, meaning) =
                best.entry((row.session, row.day)).or_insert_with(|| (vec![0.0; self.terms], 0.0));
            terms.iter_mut().zip(self.scores(at)).for_each(|(best, score)| *best = best.max(*score));
            *meaning = meaning.max(self.meanings[at].unwrap_or(0.0));
        }
        best.into_iter()
            .map(|(conversation, (terms, meaning))| (conversation, (terms.iter().sum(), meaning)))
            .collect()
    }
}
