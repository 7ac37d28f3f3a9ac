//! Stage 1: reads the request and its guesses, as the index reads entries.

mod heads;
mod keywords;
mod similarity;
mod time;

pub(super) use heads::Heads;
pub(super) use keywords::{Keywords, rarity};
pub(super) use similarity::{Semantics, Similarity, Vectors};
pub(super) use time::Time;

use super::request::ends;
use super::view::View;
use crate::index::{Cue, Cues, Kinds, Marker, label};

/// Of a long request, only this much of each end is read.
const BYTES_FROM_EACH_END: usize = 16 << 10;

pub(super) struct Query<'a> {
    pub keywords: Keywords<'a>,
    /// Each guess is searched for by itself.
    pub guesses: Vec<Keywords<'a>>,
    /// The labels of the request's terms, for telling whether it names a speaker.
    pub labels: Vec<u32>,
    /// Whether it names anyone who has spoken.
    pub names_speaker: bool,
    pub cues: Cues,
    pub kinds: Kinds,
    /// Its topics, each with how rarely the user speaks of it.
    pub topics: Vec<(u32, f32)>,
    pub time: Time,
    pub scope: u32,
    /// How many passages the space has.
    pub passages: u32,
}

impl<'a> Query<'a> {
    pub fn new(view: &View<'a>) -> Self {
        let (index, text) = (view.index, ends(&view.request.text, BYTES_FROM_EACH_END));
        let cues = Cues::of(&text);
        let time = Time::of(&text, cues, view.today());
        let mut keywords = Keywords::new(index, &text, &time.spans);
        keywords.add_near_spellings(index);
        let labels: Vec<u32> = keywords.words.iter().map(|term| label(Some(term))).collect();
        let how_rare = |topic| rarity(index, index.postings(&Marker::On(topic).term()).count());
        Self {
            guesses: view.request.distinct_guesses().map(|guess| Keywords::new(index, guess, &[])).collect(),
            names_speaker: labels.iter().any(|&label| index.has_speaker(label)),
            keywords,
            labels,
            cues,
            kinds: Kinds::of(&ends(&text, 256)),
            topics: cues.topics().map(|topic| (topic, how_rare(topic))).collect(),
            time,
            scope: label(view.request.scope.as_deref()),
            passages: index.rows(),
        }
    }

    /// How much of it its dates are, from 0 to 1: nearly all in "What did I say on Monday?".
    pub fn by_date(&self) -> f32 {
        2.0 / (2.0 + self.keywords.other_words.powi(2))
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
}
