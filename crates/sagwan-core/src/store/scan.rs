//! Which records to read, and in what order.

use jiff::Timestamp;

use super::{Seq, Stored};
use crate::ledger::{Kind, Record, Source};

/// Which records to read. The default is all of them, by rising number.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scan {
    /// Only numbers above this.
    pub after: Seq,
    /// Only numbers up to this.
    pub through: Option<Seq>,
    /// Only these kinds; empty for any.
    pub kinds: Vec<Kind>,
    /// Only these sources; empty for any.
    pub sources: Vec<Source>,
    pub said_from: Option<Timestamp>,
    pub said_before: Option<Timestamp>,
    pub stored_from: Option<Timestamp>,
    pub stored_before: Option<Timestamp>,
    pub speaker: Option<String>,
    pub session: Option<String>,
    pub scope: Option<String>,
    pub batch: Option<String>,
    pub order: Order,
    /// In an order by time, only what comes after this place.
    pub past: Option<Place>,
    pub limit: Option<usize>,
}

/// The order of a scan. The two by time said give entries only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Order {
    #[default]
    Stored,
    Oldest,
    Newest,
}

/// An entry's place in time: the microsecond at which it was said, then its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub micros: i64,
    pub seq: Seq,
}

impl Stored {
    pub fn place(&self) -> Place {
        Place { micros: self.record.at.instant().as_microsecond(), seq: self.seq }
    }
}

impl Scan {
    /// Moves on, so that the next page starts after `last`.
    pub fn resume_after(&mut self, last: &Stored) {
        match self.order {
            Order::Stored => self.after = last.seq,
            Order::Oldest | Order::Newest => self.past = Some(last.place()),
        }
    }

    /// The exact test of times and names, which a store's index may only approximate.
    pub(super) fn admits(&self, record: &Record) -> bool {
        let within = |time, from: Option<Timestamp>, before: Option<Timestamp>| {
            from.is_none_or(|from| from <= time) && before.is_none_or(|before| time < before)
        };
        let is = |wanted: &Option<String>, found: Option<&Option<String>>| {
            wanted.is_none() || Some(wanted) == found
        };
        within(record.at.instant(), self.said_from, self.said_before)
            && within(record.stored_at, self.stored_from, self.stored_before)
            && is(&self.batch, Some(&record.batch))
            && is(&self.speaker, record.entry().map(|entry| &entry.speaker))
            && is(&self.session, record.entry().map(|entry| &entry.session))
            && is(&self.scope, record.entry().map(|entry| &entry.scope))
    }
}
