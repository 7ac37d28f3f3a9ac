//! A time as its origin wrote it, before any zone is assumed.

use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};

use super::{Basis, SaidAt};
use crate::{Error, Result};

/// A time as its origin wrote it. Ids are made from this, so they do not depend on the reader's zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WrittenTime(Form);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Form {
    Exact(Timestamp, Offset),
    Instant(Timestamp),
    Civil(DateTime),
}

impl WrittenTime {
    /// Fixes the time, taking from `zone` whatever its origin left out.
    pub fn in_zone(&self, zone: &TimeZone) -> Result<SaidAt> {
        Ok(match self.0 {
            Form::Exact(instant, offset) => SaidAt::new(instant, offset, Basis::Given),
            Form::Instant(instant) => SaidAt::new(instant, zone.to_offset(instant), Basis::AssumedOffset),
            Form::Civil(civil) => {
                let instant = zone.to_timestamp(civil).map_err(|e| Error::invalid(e.to_string()))?;
                SaidAt::new(instant, zone.to_offset(instant), Basis::AssumedOffset)
            }
        })
    }

    /// One spelling for all the ways to write this time. Ids depend on it, so it never changes.
    pub(crate) fn canonical(&self) -> String {
        match self.0 {
            Form::Exact(instant, _) | Form::Instant(instant) => instant.to_string(),
            Form::Civil(civil) => civil.to_string(),
        }
    }
}

/// An instant whose speaker's offset is unknown, such as a Unix time.
impl From<Timestamp> for WrittenTime {
    fn from(instant: Timestamp) -> Self {
        Self(Form::Instant(instant))
    }
}

/// A wall-clock time in no zone.
impl From<DateTime> for WrittenTime {
    fn from(civil: DateTime) -> Self {
        Self(Form::Civil(civil))
    }
}

impl From<SaidAt> for WrittenTime {
    fn from(at: SaidAt) -> Self {
        Self(Form::Exact(at.instant(), at.offset()))
    }
}

impl FromStr for WrittenTime {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let bad = |e: jiff::Error| Error::invalid(format!("{text:?} is not a time: {e}"));
        let pieces = jiff::fmt::temporal::Pieces::parse(text).map_err(bad)?;
        let civil = pieces.date().to_datetime(pieces.time().unwrap_or_default());
        Ok(Self(match pieces.to_numeric_offset() {
            Some(offset) => Form::Exact(offset.to_timestamp(civil).map_err(bad)?, offset),
            None => Form::Civil(civil),
        }))
    }
}
