//! Finds the later passage that changed what an earlier one says, where nobody recorded a fact.

use std::cell::OnceCell;

use super::candidates::LONGEST_MARKED;
use super::evidence::surroundings;
use super::query::{rarity, share_of_word};
use super::ranking::Ranking;
use super::view::Passage;
use crate::index::{Marker, Probe, RowId, each_term};

/// How strong the tie to a later change must be for the two to travel together.
const TIED: f32 = 0.55;
const TERMS_COMPARED: usize = 8;
const MOST_UPDATES: usize = 2;

/// The passages that tell of a change, read when first needed.
pub(super) struct Updates<'a> {
    ranking: &'a Ranking<'a>,
    changes: OnceCell<Vec<RowId>>,
}

impl<'a> Updates<'a> {
    pub fn new(ranking: &'a Ranking<'a>) -> Self {
        Self { ranking, changes: OnceCell::new() }
    }

    /// The later passages that most likely change this one, the latest first.
    pub fn of(&self, id: RowId, passage: &Passage<'_>) -> Vec<RowId> {
        let (view, old) = (self.ranking.view, passage.row);
        let changes = self.changes.get_or_init(|| {
            let mut rows = view.index.postings(&Marker::Change.term()).latest(LONGEST_MARKED);
            rows.retain(|&row| view.shows(row));
            rows
        });
        let may_change = |&&row: &&RowId| {
            let new = view.row(row);
            (new.at, new.seq) > (old.at, old.seq) && new.source >= old.source && new.speaker == old.speaker
        };
        let later: Vec<RowId> = changes.iter().filter(may_change).copied().collect();
        if later.is_empty() || !old.source().is_trusted() {
            return Vec::new();
        }

        let shared = self.shared_words(passage, &later);
        let meanings = self.ranking.vectors.map(|vectors| vectors.meanings);
        let probe = meanings.and_then(|meanings| {
            let centred: Vec<f32> =
                meanings.vector(id)?.iter().zip(meanings.mean()).map(|(value, mean)| value - mean).collect();
            Some(Probe::new(&centred))
        });
        let [_, next] = surroundings(view, id);
        let tie = |(&row, shared): (&RowId, f32)| {
            let alike =
                meanings.zip(probe.as_ref()).and_then(|(meanings, probe)| meanings.similarity(probe, row));
            let topic = f32::from(view.row(row).cues.shares_topic(old.cues));
            let at_once = f32::from(next[..2].contains(&Some(row)) && view.row(row).chars < 100);
            (row, alike.map_or(1.6 * shared, |alike| 0.8 * shared + alike) + 0.15 * topic + 0.4 * at_once)
        };
        let mut tied: Vec<(RowId, f32)> =
            later.iter().zip(shared).map(tie).filter(|&(_, tie)| tie >= TIED).collect();
        tied.sort_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
        tied.truncate(MOST_UPDATES);
        tied.sort_by_key(|&(row, _)| std::cmp::Reverse((view.row(row).at, row)));
        tied.into_iter().map(|(row, _)| row).collect()
    }

    /// For each of `rows`, the share of the passage's rarest terms that it holds too.
    fn shared_words(&self, passage: &Passage<'_>, rows: &[RowId]) -> Vec<f32> {
        let index = self.ranking.view.index;
        let mut terms: Vec<(String, f32)> = Vec::new();
        each_term(passage.text(), |term| {
            if share_of_word(term.role) == 1.0 && terms.iter().all(|(seen, _)| seen != term.text) {
                terms.push((term.text.to_owned(), 0.0));
            }
        });
        let mut lists: Vec<_> = terms.iter().map(|(term, _)| index.postings(term)).collect();
        lists.sort_by_key(|postings| postings.count());
        let total: f32 =
            lists.iter().take(TERMS_COMPARED).map(|postings| rarity(index, postings.count())).sum();
        let mut shared = vec![0.0; rows.len()];
        for postings in lists.iter().filter(|postings| postings.count() > 1).take(TERMS_COMPARED) {
            postings.among(rows, |at, _| {
                shared[at] += rarity(index, postings.count()) / total.max(2.0 * rarity(index, 1))
            });
        }
        shared
    }
}
