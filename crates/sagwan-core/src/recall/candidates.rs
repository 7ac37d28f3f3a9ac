//! The first pass: a few hundred passages worth weighing, found by words, meaning, dates and standing.

use std::collections::{BTreeMap, HashMap};

use super::View;
use super::patterns::Patterns;
use super::query::{Query, rarity};
use super::similarity::Similarity;
use crate::index::{Cue, Marker, RowId};

/// A term in more passages than this only ranks what rarer terms have found, so that a request costs no
/// more in a huge space than in a large one.
const LONGEST_LIST: u32 = 20_000;
/// The most passages of a marker's list that are looked at: its latest.
pub(super) const LONGEST_MARKED: usize = 2048;

/// How a passage stands to the days that the request speaks of, each from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Dated {
    pub said: f32,
    pub mentioned: f32,
}

/// Keeps the best passages that are offered, newest first among equals, few copies of any one, and few of
/// any one pattern.
struct Best<'a> {
    view: &'a View<'a>,
    scope: u32,
    wanted: usize,
    kept: Vec<(f32, RowId)>,
    bar: f32,
    most_of_a_pattern: usize,
}

impl<'a> Best<'a> {
    fn new(view: &'a View<'a>, query: &Query<'_>, wanted: usize) -> Self {
        Self { view, scope: query.scope, wanted, kept: Vec::new(), bar: 0.0, most_of_a_pattern: usize::MAX }
    }

    /// For a search that goes by less than the request's own words, which one pattern would fill.
    fn varied(self, query: &Query<'_>) -> Self {
        const FEW: usize = 12;
        let limited = self.view.request.uses("duplicates") && !query.cues.has(Cue::AsksAll);
        Self { most_of_a_pattern: if limited { FEW.max(self.wanted / 16) } else { usize::MAX }, ..self }
    }

    #[inline]
    fn offer(&mut self, row: RowId, score: f32) {
        const IN_SCOPE: f32 = 1.5;
        if score * IN_SCOPE <= self.bar || (self.scope == 0 && score <= self.bar) || !self.view.shows(row) {
            return;
        }
        let in_scope = self.scope != 0 && self.view.row(row).scope == self.scope;
        self.kept.push((if in_scope { score * IN_SCOPE } else { score }, row));
        if self.kept.len() >= self.wanted * 3 {
            self.trim();
        }
    }

    fn trim(&mut self) {
        const MOST_COPIES: usize = 8;
        self.kept.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
        let mut copies: HashMap<u32, usize> = HashMap::new();
        self.kept.retain(|&(_, row)| {
            let seen = copies.entry(self.view.row(row).fingerprint).or_default();
            *seen += 1;
            *seen <= MOST_COPIES.max(self.wanted / 16)
        });
        if self.most_of_a_pattern < self.wanted {
            let mut patterns = Patterns::default();
            let varied =
                |&(_, row): &(f32, RowId)| patterns.add(self.view.row(row).wording) < self.most_of_a_pattern;
            self.kept = self.kept.iter().copied().filter(varied).take(self.wanted).collect();
        }
        self.kept.truncate(self.wanted);
        if self.kept.len() == self.wanted {
            self.bar = self.kept[self.wanted - 1].0;
        }
    }

    fn rows(mut self) -> Vec<RowId> {
        self.trim();
        self.kept.into_iter().map(|(_, row)| row).collect()
    }
}

/// BM25 scores of the passages that hold any of the request's rarer terms.
pub(super) struct WordScores {
    /// Pages of rows, each made when its first score arrives.
    pages: Vec<Vec<f32>>,
}

impl WordScores {
    const PAGE: usize = 256;

    pub fn new(view: &View<'_>, query: &Query<'_>) -> Self {
        let mut pages = vec![Vec::new(); (view.index.rows() as usize).div_ceil(Self::PAGE)];
        let mut walked = 0;
        for term in &query.terms {
            if term.count() > LONGEST_LIST && walked > LONGEST_LIST / 4 {
                continue;
            }
            walked += term.count();
            for (postings, share) in &term.spellings {
                postings.each(|row, count, length| {
                    if let Some(page) = pages.get_mut(row as usize / Self::PAGE) {
                        page.resize(Self::PAGE, 0.0);
                        page[row as usize % Self::PAGE] +=
                            term.weight * share * query.strength(count, length);
                    }
                });
            }
        }
        Self { pages }
    }

    fn of(&self, row: RowId) -> f32 {
        self.pages[row as usize / Self::PAGE].get(row as usize % Self::PAGE).copied().unwrap_or(0.0)
    }

    /// The best passages, best first.
    pub fn best(&self, view: &View<'_>, query: &Query<'_>, wanted: usize) -> Vec<RowId> {
        let mut best = Best::new(view, query, wanted);
        for (number, page) in self.pages.iter().enumerate().rev() {
            for (at, &score) in page.iter().enumerate().rev() {
                best.offer((number * Self::PAGE + at) as RowId, score);
            }
        }
        best.rows()
    }
}

/// The passages nearest in meaning, best first.
pub(super) fn nearest(
    view: &View<'_>,
    query: &Query<'_>,
    sense: &Similarity<'_>,
    wanted: usize,
) -> Vec<RowId> {
    let mut best = Best::new(view, query, wanted).varied(query);
    sense.scan(wanted, |row| view.shows(row), |row, score| best.offer(row, score));
    best.rows()
}

/// The best of `rows`, which are in order, by words and meaning together.
pub(super) fn best_of(
    view: &View<'_>,
    query: &Query<'_>,
    (words, sense): (&WordScores, Option<&Similarity<'_>>),
    rows: impl DoubleEndedIterator<Item = RowId>,
    wanted: usize,
) -> Vec<RowId> {
    // Far enough from zero that a passage is kept however poor it is, as long as there is room.
    const FLOOR: f32 = 10.0;
    let unit = rarity(view.index, 1) / 2.0;
    let mut best = Best::new(view, query, wanted).varied(query);
    for (seen, row) in rows.rev().enumerate() {
        let meaning = sense.filter(|_| seen < 2 * LONGEST_MARKED).and_then(|sense| sense.score(row));
        best.offer(row, FLOOR + words.of(row) / unit + meaning.unwrap_or(0.0));
    }
    best.rows()
}

/// The user's standing needs, and all that they said on each topic of the request.
pub(super) fn standing(view: &View<'_>, query: &Query<'_>) -> Vec<Vec<RowId>> {
    const MOST_TOPICS: usize = 3;
    let markers = query
        .cues
        .topics()
        .take(MOST_TOPICS)
        .flat_map(|topic| [Marker::StandingOn(topic), Marker::On(topic)])
        .chain([Marker::Standing]);
    markers.map(|marker| view.index.postings(&marker.term()).latest(LONGEST_MARKED)).collect()
}

/// The passages said on, or speaking of, the days of the request. A date counts for more the fewer
/// passages it picks out.
pub(super) fn dated(view: &View<'_>, query: &Query<'_>) -> BTreeMap<RowId, Dated> {
    /// People tell of a day for some days after it.
    const TOLD_WITHIN: i32 = 7;
    const VAGUE: f32 = 0.5;
    const MOST: usize = 20_000;
    let mut found: BTreeMap<RowId, Dated> = BTreeMap::new();
    for days in query.days() {
        let (from, to) = days.clone().into_inner();
        let said: Vec<RowId> = view.index.said_on(from..=to + TOLD_WITHIN).collect();
        let inside = said.iter().filter(|&&row| view.row(row).day <= to).count() as u32;
        let worth = (rarity(view.index, inside.max(1)) / 3.0).min(1.0);
        for &row in said.iter().rev().take(MOST) {
            let late = (view.row(row).day - to).max(0) as f32;
            let nearness = if late == 0.0 { 1.0 } else { 0.5 / late.sqrt() };
            let dated = found.entry(row).or_default();
            dated.said = dated.said.max(worth * nearness);
        }
        for (row, named) in view.index.speaking_of(days).take(MOST) {
            let shared = (to.min(*named.end()) - from.max(*named.start()) + 1) as f32;
            // Of days on which nothing was said, even a phrase that spans years may be all that is known.
            let least = if inside == 0 { VAGUE } else { 0.0 };
            let fit = (shared / (named.end() - named.start() + 1) as f32).sqrt().max(least);
            let dated = found.entry(row).or_default();
            dated.mentioned = dated.mentioned.max(worth * fit);
        }
    }
    found
}

/// The last passages said.
pub(super) fn latest(view: &View<'_>, wanted: usize) -> impl Iterator<Item = RowId> {
    (0..view.index.rows()).rev().take(50_000).filter(|&row| view.shows(row)).take(wanted)
}
