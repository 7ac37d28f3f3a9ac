//! Gathers, for each candidate passage, the measurements that the signals are made of.

use std::collections::HashMap;

use super::View;
use super::candidates::{self, Dated, WordScores};
use super::query::Query;
use super::sense::Sense;
use crate::index::{Cue, Row, RowId, day_number};

/// How many turns on each side of a passage are its surroundings.
const REACH: usize = 3;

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
    /// Its own BM25 score, as a share of the weight of all the request's terms.
    pub coverage: f32,
    pub matched: f32,
    pub embedded: bool,
    /// The turns before and after it in its conversation, the nearest first.
    pub before: [Hit; REACH],
    pub after: [Hit; REACH],
    /// The BM25 score of its words together with those of the next turns, of its surroundings, and of its
    /// conversation that day; each as a share of the best.
    pub words_with_next: f32,
    pub words_around: f32,
    pub words_that_day: f32,
    pub meaning_that_day: f32,
    /// Its nearness to the best passages of the first ranking.
    pub kinship: f32,
    pub dated: Dated,
    /// How many days ago it was said.
    pub age: f32,
    /// Whether the request names some speaker, and whether that is this one.
    pub speaker_named: Option<bool>,
}

/// The candidates for a request, in the ledger's order.
pub(super) fn gather<'a>(
    view: &View<'a>,
    query: &Query<'_>,
    sense: Option<&Sense<'_>>,
    wanted: usize,
) -> Vec<Evidence<'a>> {
    let words = WordScores::new(view, query);
    let dated = candidates::dated(view, query);
    let mut lists = vec![words.best(view, query, wanted)];
    lists.extend(sense.map(|sense| candidates::nearest(view, query, sense, wanted)));
    lists.push(candidates::best_of(view, query, (&words, sense), dated.keys().copied(), wanted));
    let leaders = lists.iter().flat_map(|list| list.iter().take(wanted / 4));
    let mut pool: Vec<RowId> = leaders.flat_map(|&row| surroundings(view, row)).flatten().flatten().collect();
    pool.extend(lists.into_iter().flatten());
    for rows in candidates::standing(view, query) {
        pool.extend(candidates::best_of(view, query, (&words, sense), rows.into_iter(), wanted / 3));
    }
    pool.extend(candidates::latest(view, wanted / 8));
    pool.sort_unstable();
    pool.dedup();

    let around: Vec<_> = pool.iter().map(|&row| surroundings(view, row)).collect();
    let mut near: Vec<RowId> = around.iter().flatten().flatten().flatten().chain(&pool).copied().collect();
    near.sort_unstable();
    near.dedup();
    let table = Table::new(view, query, sense, near);
    let days = table.by_conversation(view);
    let named = |row: &Row| row.speaker != 0 && query.labels.contains(&row.speaker);
    let anyone_named = table.rows.iter().any(|&row| named(view.row(row)));
    let today = day_number(view.today());

    let describe = |(&id, [before, after]): (&RowId, &[[Option<RowId>; REACH]; 2])| {
        let (row, at) = (view.row(id), table.place(id));
        let hit = |other: Option<RowId>| other.map_or_else(Hit::default, |other| table.hit(view, other, row));
        let (words_that_day, meaning_that_day) = days[&(row.session, row.day)];
        let scores = table.scores(at);
        Evidence {
            id,
            row,
            own: hit(Some(id)),
            coverage: table.words[at] / query.weight.max(f32::EPSILON),
            matched: scores.iter().filter(|&&score| score > 0.0).count() as f32,
            embedded: table.meanings[at].is_some(),
            before: before.map(hit),
            after: after.map(hit),
            words_with_next: table.words_together([Some(id), before[0], after[0]].into_iter().flatten()),
            words_around: table.words_together(before.iter().chain(after).flatten().copied().chain([id])),
            words_that_day,
            meaning_that_day,
            kinship: 0.0,
            dated: dated.get(&id).copied().unwrap_or_default(),
            age: (today - row.day).max(0) as f32,
            speaker_named: anyone_named.then(|| named(row)),
        }
    };
    let mut all: Vec<Evidence> = pool.iter().zip(&around).map(describe).collect();
    as_share_of_best(&mut all, |evidence| &mut evidence.words_with_next);
    as_share_of_best(&mut all, |evidence| &mut evidence.words_around);
    as_share_of_best(&mut all, |evidence| &mut evidence.words_that_day);
    all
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

    /// The score of several passages as one: each term counts where it is strongest.
    fn words_together(&self, rows: impl Iterator<Item = RowId>) -> f32 {
        let mut best = vec![0.0_f32; self.terms];
        for row in rows {
            best.iter_mut()
                .zip(self.scores(self.place(row)))
                .for_each(|(best, score)| *best = best.max(*score));
        }
        best.iter().sum()
    }

    /// The words and the best meaning of each conversation on each day.
    fn by_conversation(&self, view: &View<'_>) -> HashMap<(u32, i32), (f32, f32)> {
        let mut members: HashMap<(u32, i32), Vec<RowId>> = HashMap::new();
        for &id in &self.rows {
            members.entry((view.row(id).session, view.row(id).day)).or_default().push(id);
        }
        let measure = |rows: Vec<RowId>| {
            let meaning = rows.iter().filter_map(|&row| self.meanings[self.place(row)]).fold(0.0, f32::max);
            (self.words_together(rows.into_iter()), meaning)
        };
        members.into_iter().map(|(conversation, rows)| (conversation, measure(rows))).collect()
    }
}
