//! Gathers, for each candidate passage, the measurements that the signals are made of.

use std::collections::HashMap;
use std::ops::Range;

use super::View;
use super::candidates::{self, Dated, WordScores};
use super::conversation::{REACH, prompt_of, surroundings};
use super::feedback::Feedback;
use super::query::{Query, rarity};
use super::similarity::Similarity;
use crate::index::{Cue, Marker, Row, RowId};
use crate::store::Seq;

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
    /// The best coverage of any candidate. When it is low, a match on words is likely to be chance.
    pub best_coverage: f32,
    /// How many of the request's words it holds.
    pub matched: f32,
    /// Its vector's cosine with the request's, if it has one.
    pub cosine: Option<f32>,
    /// The turns before and after it in its conversation, the nearest first.
    pub before: [Hit; REACH],
    pub after: [Hit; REACH],
    /// Whether it is among the first turns of a conversation that goes on.
    pub opens_conversation: bool,
    /// The BM25 scores of the turns around it, of its stretch and of its conversation that day, each as one text
    /// and as a share of the best.
    pub words_around: f32,
    pub words_in_stretch: f32,
    pub words_that_day: f32,
    pub meaning_that_day: f32,
    /// If it is part of a reply, the user's entry that it replies to.
    pub prompt: Option<Seq>,
    /// If it has a reply, the best meaning and the best words in that, as shares of the best of any candidate.
    pub meaning_of_reply: f32,
    pub words_of_reply: f32,
    pub feedback: Feedback,
    /// What a cross-encoder makes of it, if one is in use.
    pub reread: f32,
    pub dated: Dated,
    /// Whether the request names its speaker.
    pub speaker_named: bool,
}

impl Evidence<'_> {
    /// How surely the request's dates alone pick it out, from 0 to 1.
    pub fn picked_by_date(&self, query: &Query<'_>) -> f32 {
        self.dated.said.max(self.dated.mentioned).powi(2) * query.by_date
    }
}

/// The candidates for a request, in the ledger's order.
pub(super) fn gather<'a>(
    view: &View<'a>,
    query: &Query<'_>,
    sense: Option<&Similarity<'_>>,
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
            best_coverage: (table.best_words / query.weight.max(f32::EPSILON)).min(1.0),
            matched: scores
                .iter()
                .zip(&query.terms)
                .filter(|(score, _)| **score > 0.0)
                .map(|(_, term)| term.in_words())
                .sum(),
            cosine: sense.zip(table.embeddings[at]).map(|(sense, score)| sense.cosine(score)),
            before: before.map(hit),
            after: after.map(hit),
            opens_conversation: before[REACH - 1].is_none() && after[REACH - 1].is_some(),
            words_around: table.together([Some(id), before[0], before[1], after[0]].into_iter().flatten()),
            words_in_stretch,
            words_that_day,
            meaning_that_day,
            prompt: prompt_of(view, id).map(|prompt| view.row(prompt).seq),
            meaning_of_reply: 0.0,
            words_of_reply: 0.0,
            feedback: Feedback::default(),
            reread: 0.0,
            dated: dated.get(&id).copied().unwrap_or_default(),
            speaker_named: row.speaker != 0 && query.labels.contains(&row.speaker),
        }
    };
    let mut all: Vec<Evidence> = pool.iter().zip(&around).map(describe).collect();
    as_share_of_best(&mut all, table.trust, |evidence| &mut evidence.distinct_words);
    as_share_of_best(&mut all, table.trust, |evidence| &mut evidence.words_in_stretch);
    as_share_of_best(&mut all, table.trust, |evidence| &mut evidence.words_that_day);
    as_share_of_best(&mut all, table.trust, |evidence| &mut evidence.words_around);
    credit_prompts(&mut all);
    all
}

/// A short question is often found by what its reply says.
fn credit_prompts(all: &mut [Evidence<'_>]) {
    let best = all.iter().map(|evidence| evidence.own.meaning).fold(f32::EPSILON, f32::max);
    let mut replies: HashMap<Seq, (f32, f32)> = HashMap::new();
    for evidence in &*all {
        if let Some(prompt) = evidence.prompt {
            let (meaning, words) = replies.entry(prompt).or_default();
            *meaning = meaning.max(evidence.own.meaning / best);
            *words = words.max(evidence.own.words);
        }
    }
    for evidence in all {
        (evidence.meaning_of_reply, evidence.words_of_reply) =
            replies.get(&evidence.row.seq).copied().unwrap_or_default();
    }
}

/// The passages that any way of looking finds, with the surroundings of the best, in order.
fn pool(
    view: &View<'_>,
    query: &Query<'_>,
    sense: Option<&Similarity<'_>>,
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
    let around = |&row: &RowId| surroundings(view, row).into_iter().flatten().chain([prompt_of(view, row)]);
    let mut pool: Vec<RowId> = leaders.flat_map(around).flatten().collect();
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
    trust: f32,
    field: impl for<'b> Fn(&'b mut Evidence<'a>) -> &'b mut f32,
) {
    let best = all.iter_mut().fold(f32::EPSILON, |best, evidence| best.max(*field(evidence)));
    all.iter_mut().for_each(|evidence| *field(evidence) *= trust / best);
}

/// The scores of the candidates and their surroundings.
struct Table {
    rows: Vec<RowId>,
    terms: usize,
    matches: Vec<f32>,
    words: Vec<f32>,
    best_words: f32,
    /// What the best match on words counts for, from 0 to 1: less if it is weaker than one rare word.
    trust: f32,
    embeddings: Vec<Option<f32>>,
}

impl Table {
    fn new(view: &View<'_>, query: &Query<'_>, sense: Option<&Similarity<'_>>, rows: Vec<RowId>) -> Self {
        let (terms, matches) = (query.terms.len(), query.matches(view.index, &rows));
        let words: Vec<f32> = (0..rows.len()).map(|at| matches[at * terms..][..terms].iter().sum()).collect();
        let best_words = words.iter().copied().fold(f32::EPSILON, f32::max);
        let embeddings = rows.iter().map(|&row| sense?.score(row)).collect();
        let trust = (best_words / rarity(view.index, 1)).min(1.0);
        Self { rows, terms, matches, words, best_words, trust, embeddings }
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
            words: self.trust * self.words[at] / self.best_words,
            meaning: self.embeddings[at].unwrap_or(0.0),
            asks: row.cues.has(Cue::Question),
            same_speaker: (row.speaker, row.source) == (seen_from.speaker, seen_from.source),
        }
    }

    /// The score of these passages as one text.
    fn together(&self, rows: impl Iterator<Item = RowId>) -> f32 {
        let all: Vec<&[f32]> = rows.map(|row| self.scores(self.place(row))).collect();
        (0..self.terms).map(|term| all.iter().map(|scores| scores[term]).fold(0.0, f32::max)).sum()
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
            *meaning = meaning.max(self.embeddings[at].unwrap_or(0.0));
        }
        best.into_iter()
            .map(|(conversation, (terms, meaning))| (conversation, (terms.iter().sum(), meaning)))
            .collect()
    }
}
