//! A request, read as the index reads entries: weighted terms, cues and dates.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use jiff::ToSpan;

use super::View;
use super::request::ends;
use crate::dates::{DatePhrase, Day, Period, Precision, Sense, find_dates, is_hangul};
use crate::index::{Cue, Cues, Marker, Postings, RowId, Snapshot, day_number, each_term, label};

/// BM25's constants, tuned on LoCoMo and KorQuAD.
const SATURATION: f32 = 0.9;
const LENGTH_EFFECT: f32 = 0.5;
/// Of a long request, only this much of each end is read, and only its rarest terms are searched for.
const BYTES_FROM_EACH_END: usize = 16 << 10;
const MOST_TERMS: usize = 96;
const MOST_DATES: usize = 8;

/// One term of a request.
pub(super) struct QueryTerm<'a> {
    pub text: String,
    /// How much a match on it means: its rarity, less for a mere fragment.
    pub weight: f32,
    /// Its own passages, then those of terms spelt nearly like it, each with the share of `weight` that it earns.
    pub spellings: Vec<(Postings<'a>, f32)>,
}

pub(super) struct Query<'a> {
    /// The terms that some passage holds, the weightiest first.
    pub terms: Vec<QueryTerm<'a>>,
    /// The weight of all its terms, with those that no passage holds.
    pub weight: f32,
    /// All its terms.
    pub words: Vec<String>,
    /// Their labels, for telling whether it names a speaker.
    pub labels: Vec<u32>,
    /// Whether it names anyone who has spoken.
    pub names_speaker: bool,
    pub cues: Cues,
    /// Its topics, each with how rarely the user speaks of it.
    pub topics: Vec<(u32, f32)>,
    pub periods: Vec<Period>,
    /// How much of it its dates are, from 0 to 1: nearly all in "What did I say on Monday?".
    pub by_date: f32,
    pub scope: u32,
    mean_terms: f32,
}

/// The inverse document frequency of a term that `count` passages hold.
pub(super) fn rarity(index: &Snapshot, count: u32) -> f32 {
    (1.0 + (index.rows().saturating_sub(count) as f32 + 0.5) / (count as f32 + 0.5)).ln()
}

impl<'a> Query<'a> {
    pub fn new(view: &View<'a>) -> Self {
        let (index, text) = (view.index, ends(&view.request.text, BYTES_FROM_EACH_END));
        let mut dates = find_dates(&text, view.today());
        dates.truncate(MOST_DATES);
        let mut shares: HashMap<String, f32> = HashMap::new();
        // Takes the terms of a part, and tells how many of its words have any.
        let mut read = |part: &str, factor: f32| {
            let mut words = HashSet::new();
            each_term(part, |term| {
                words.insert(term.word);
                let share = shares.entry(term.text.to_owned()).or_default();
                *share = share.max(term.role.share_of_word() * factor);
            });
            words.len() as f32
        };
        // The words of a date are matched by the days that they mean, more than by their spelling.
        const DATE_WORDS: f32 = 0.7;
        let (mut rest, mut other_words) = (0, 0.0);
        for date in &dates {
            other_words += read(text.get(rest..date.span.start).unwrap_or_default(), 1.0);
            read(&date.text, DATE_WORDS);
            rest = date.span.end;
        }
        other_words += read(&text[rest..], 1.0);

        let words: Vec<String> = shares.keys().cloned().collect();
        let labels: Vec<u32> = words.iter().map(|term| label(Some(term))).collect();
        let names_speaker = labels.iter().any(|&label| index.has_speaker(label));
        let mut terms: Vec<QueryTerm> =
            shares.into_iter().map(|(text, share)| QueryTerm::new(index, text, share)).collect();
        terms.sort_by(|a, b| b.weight.total_cmp(&a.weight).then_with(|| a.text.cmp(&b.text)));
        let weight = terms.iter().map(|term| term.weight).sum();
        if view.request.uses("spelling") {
            terms.iter_mut().take(MOST_TERMS / 4).for_each(|term| term.add_near_spellings(index));
        }
        terms.retain(|term| term.count() > 0);
        terms.truncate(MOST_TERMS);
        let cues = Cues::of(&text);
        let mut periods: Vec<Period> = dates.iter().map(|date| days_meant(date, view.today())).collect();
        if cues.has(Cue::AsksTalk) {
            periods.extend(dates.iter().filter_map(|date| a_year_earlier(date, view.today())));
        }
        let how_rare = |topic| rarity(index, index.postings(&Marker::On(topic).term()).count());
        Self {
            terms,
            weight,
            words,
            labels,
            cues,
            topics: cues.topics().map(|topic| (topic, how_rare(topic))).collect(),
            periods,
            by_date: 2.0 / (2.0 + other_words * other_words),
            scope: label(view.request.scope.as_deref()),
            mean_terms: index.mean_terms(),
            names_speaker,
        }
    }

    /// What it counts for that a passage of `length` terms holds a term `count` times: 1 for once in a
    /// passage of typical length.
    pub fn strength(&self, count: u32, length: u8) -> f32 {
        let count = count as f32;
        let length = 1.0 - LENGTH_EFFECT + LENGTH_EFFECT * f32::from(length) / self.mean_terms;
        count * (SATURATION + 1.0) / (count + SATURATION * length)
    }

    /// Each term's BM25 score in each of the sorted `rows`, row by row.
    pub fn matches(&self, index: &Snapshot, rows: &[RowId]) -> Vec<f32> {
        let mut scores = vec![0.0_f32; rows.len() * self.terms.len()];
        for (column, term) in self.terms.iter().enumerate() {
            for (postings, share) in &term.spellings {
                postings.among(rows, |at, count| {
                    let score = &mut scores[at * self.terms.len() + column];
                    *score = score.max(term.weight * share * self.strength(count, index.row(rows[at]).terms));
                });
            }
        }
        scores
    }

    /// Whether it asks what a speaker said or did. Any other request may be a task that standing needs bear on.
    pub fn asks_of_speaker(&self) -> bool {
        self.names_speaker && self.cues.has(Cue::Question)
    }

    /// Whether it wants something done or advised, more than remembered.
    pub fn is_task(&self) -> bool {
        !self.asks_of_speaker() && !self.cues.has(Cue::AsksPast)
    }

    /// Whether it asks what the agent said, or how something was settled.
    pub fn asks_of_exchange(&self) -> bool {
        self.cues.has(Cue::AsksAgent) || self.cues.has(Cue::AsksHow)
    }

    pub fn days(&self) -> impl Iterator<Item = RangeInclusive<i32>> {
        self.periods.iter().map(|period| day_number(period.from)..=day_number(period.to))
    }
}

/// The days that a request's date phrase asks about: "since March" runs to today, and "before March" is
/// about the weeks that led up to it.
fn days_meant(date: &DatePhrase, today: Day) -> Period {
    let Period { from, to, .. } = date.period;
    let (from, to) = match date.sense {
        Some(Sense::Since | Sense::After) if to < today => (from, today),
        Some(Sense::Before) if from <= today => {
            (from.saturating_sub(30.days()), from.saturating_sub(1.days()))
        }
        _ => return date.period,
    };
    Period { from, to, precision: Precision::Range }
}

/// No talk has been had on days to come, so "recap 1 March" may mean the last such day even if the next is nearer.
fn a_year_earlier(date: &DatePhrase, today: Day) -> Option<Period> {
    (date.period.from > today).then_some(())?;
    let earlier = find_dates(&date.text, today.saturating_sub(6.months())).pop()?.period;
    (earlier.from.saturating_add(1.year()) == date.period.from).then_some(earlier)
}

impl<'a> QueryTerm<'a> {
    fn new(index: &'a Snapshot, text: String, share: f32) -> Self {
        let postings = index.postings(&text);
        // A term that no passage holds is as rare as one that a single passage does.
        let weight = share * rarity(index, postings.count().max(1));
        Self { text, weight, spellings: vec![(postings, 1.0)] }
    }

    /// How much of a word it is, for counting words. A Korean word makes about three terms.
    pub fn in_words(&self) -> f32 {
        if self.text.contains(is_hangul) { 1.0 / 3.0 } else { 1.0 }
    }

    pub fn count(&self) -> u32 {
        self.spellings.iter().map(|(postings, _)| postings.count()).sum()
    }

    /// Adds the terms that are a slip of the finger away, or a longer or shorter form of the same word.
    fn add_near_spellings(&mut self, index: &'a Snapshot) {
        const MOST: usize = 4;
        const SHARE: f32 = 0.6;
        let word = self.text.as_str();
        if word.len() < 4 || !word.bytes().all(|b| b.is_ascii_lowercase()) {
            return;
        }
        let own_count = self.count();
        let is_form = |other: &str| {
            let (short, long) = if other.len() < word.len() { (other, word) } else { (word, other) };
            short.len() >= 5 && long.starts_with(short)
        };
        let is_slip = |other: &str| {
            word.len().max(other.len()) >= 5
                && word.len().abs_diff(other.len()) <= 1
                && strsim::osa_distance(word, other) == 1
        };
        let near = index.terms_near(word, |other| other != word && (is_form(other) || is_slip(other)));
        let own_rarity = rarity(index, own_count.max(1));
        let found = near.iter().map(|other| (other, index.postings(other)));
        // Two words that are both in use are two words; a slip is all but unique.
        let found = found.filter(|(other, postings)| is_form(other) || own_count.min(postings.count()) <= 1);
        let shared = found.take(MOST).map(|(_, postings)| {
            let share = SHARE * (rarity(index, postings.count()) / own_rarity).min(1.0);
            (postings, share)
        });
        self.spellings.extend(shared.collect::<Vec<_>>());
    }
}
