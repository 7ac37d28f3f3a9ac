//! Counts of records.

use std::collections::HashMap;

use jiff::Timestamp;

use super::Seq;
use crate::dates::Day;
use crate::ledger::{Kind, Source};

/// Which records to count. Either choice is one walk along an index.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Counted {
    /// The entries numbered above `after` and up to `through`.
    Entries { after: Seq, through: Seq },
    /// Every record that is no entry.
    Others,
}

/// The count of records that share a kind, a source, a batch and the day on which they were said.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tally {
    pub kind: Kind,
    pub source: Source,
    pub batch: Option<String>,
    /// `None` for undated records.
    pub day: Option<Day>,
    pub first_stored: Timestamp,
    pub records: u64,
    pub text_bytes: u64,
}

type Group = (Kind, Source, Option<String>, Option<Day>);

/// Sums tallies that belong together.
#[derive(Default)]
pub(crate) struct Tallies(HashMap<Group, (Timestamp, u64, u64)>);

impl Tallies {
    pub fn add(&mut self, tally: Tally) {
        let group = (tally.kind, tally.source, tally.batch, tally.day);
        let (first_stored, records, text_bytes) = self.0.entry(group).or_insert((Timestamp::MAX, 0, 0));
        *first_stored = tally.first_stored.min(*first_stored);
        *records += tally.records;
        *text_bytes += tally.text_bytes;
    }

    pub fn sums(self) -> impl Iterator<Item = Tally> {
        self.0.into_iter().map(|((kind, source, batch, day), (first_stored, records, text_bytes))| Tally {
            kind,
            source,
            batch,
            day,
            first_stored,
            records,
            text_bytes,
        })
    }
}
