//! When something was said.

use std::fmt;

use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};
use serde::{Deserialize, Serialize};

use super::Day;

/// How much of a [`SaidAt`] its origin gave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Basis {
    /// The time and its offset were both given.
    #[default]
    Given,
    /// The time was given, and the offset is that of the zone it was read in.
    AssumedOffset,
    /// No time was given, so it is the clock's at the write.
    AssumedTime,
    /// It was imported without a date, so nobody knows when it was said. The time is that of the import.
    Undated,
}

/// An instant, with the UTC offset of whoever spoke. The offset decides which day "yesterday" was.
///
/// What was imported with no date is [undated](Self::is_undated). Its instant is that of the import, which is only
/// the latest at which it can have been said.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SaidAt {
    instant: Timestamp,
    offset: Offset,
    basis: Basis,
}

impl SaidAt {
    pub(crate) fn new(instant: Timestamp, offset: Offset, basis: Basis) -> Self {
        Self { instant, offset, basis }
    }

    /// The clock's reading, standing in for a time that nobody gave.
    pub(crate) fn assumed(now: Timestamp, zone: &TimeZone) -> Self {
        Self::new(now, zone.to_offset(now), Basis::AssumedTime)
    }

    /// The instant.
    pub fn instant(&self) -> Timestamp {
        self.instant
    }

    /// The speaker's calendar day.
    pub fn day(&self) -> Day {
        self.offset.to_datetime(self.instant).date()
    }

    /// Whether nobody knows when it was said.
    pub fn is_undated(&self) -> bool {
        self.basis == Basis::Undated
    }

    /// The speaker's calendar day, unless it is undated.
    pub fn known_day(&self) -> Option<Day> {
        (!self.is_undated()).then(|| self.day())
    }

    /// The day as a reader is shown it: `2025-07-10`, or `undated`.
    pub fn day_label(&self) -> String {
        self.known_day().map_or_else(|| "undated".to_owned(), |day| day.to_string())
    }

    pub(crate) fn into_undated(self) -> Self {
        Self { basis: Basis::Undated, ..self }
    }

    pub(crate) fn offset(&self) -> Offset {
        self.offset
    }

    pub(crate) fn basis(&self) -> Basis {
        self.basis
    }
}

/// RFC 3339, in the speaker's offset.
impl fmt::Display for SaidAt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.instant.display_with_offset(self.offset).fmt(f)
    }
}

impl Serialize for SaidAt {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
