//! The selection of entries that `list` and `forget` share.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use unicode_normalization::UnicodeNormalization;

use super::Space;
use crate::dates::Day;
use crate::ledger::{Kind, Masked, Record, Source};
use crate::store::Scan;
use crate::{Error, Result};

/// No speaker's clock is further from UTC.
const WIDEST_OFFSET: SignedDuration = SignedDuration::from_hours(26);

/// Conditions that an entry must all meet. The default has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filter {
    /// Its text holds this, in any letter case or Unicode form.
    pub text: Option<String>,
    /// It belongs to this conversation.
    pub session: Option<String>,
    /// It has this scope.
    pub scope: Option<String>,
    /// It has this source.
    pub source: Option<Source>,
    /// It has this speaker.
    pub speaker: Option<String>,
    /// It was said on this day or later, by the speaker's calendar.
    pub from: Option<Day>,
    /// It was said on this day or earlier, by the speaker's calendar.
    pub to: Option<Day>,
    /// It was stored on this day or later, in the memory's zone.
    pub stored_from: Option<Day>,
    /// It was stored on this day or earlier, in the memory's zone.
    pub stored_to: Option<Day>,
    /// This import brought it.
    pub batch: Option<String>,
}

impl Filter {
    /// Whether it has no condition, and so selects every entry.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Refuses what can only be a slip, such as an unset shell variable, which must never mean "all".
    fn check(&self) -> Result<()> {
        let names = ["text", "session", "scope", "speaker", "batch"];
        for (name, value) in
            names.iter().zip([&self.text, &self.session, &self.scope, &self.speaker, &self.batch])
        {
            if value.as_ref().is_some_and(|value| value.trim().is_empty()) {
                return Err(Error::invalid(format!(
                    "the filter {name} is empty: give it a value or leave it out"
                )));
            }
        }
        for days in [self.from.zip(self.to), self.stored_from.zip(self.stored_to)] {
            if let Some((from, to)) = days.filter(|(from, to)| from > to) {
                return Err(Error::invalid(format!(
                    "the first day, {from}, is after the last, {to}: swap them"
                )));
            }
        }
        Ok(())
    }

    /// The part of the filter that a [`Scan`] leaves open.
    pub(super) fn rest(&self) -> impl Fn(&Record) -> bool {
        let text = self.text.as_deref().map(fold);
        move |record| {
            self.from.is_none_or(|from| from <= record.at.day())
                && self.to.is_none_or(|to| record.at.day() <= to)
                && text
                    .as_ref()
                    .is_none_or(|text| record.entry().is_some_and(|e| fold(&e.text).contains(text)))
        }
    }
}

impl Space {
    /// A scan of at least the entries that `filter` selects.
    pub(super) fn scan_for(&self, filter: &Filter) -> Result<Scan> {
        filter.check()?;
        let zone = &self.memory.0.config.zone;
        let next = |day: Option<Day>| day?.tomorrow().ok();
        // A name that looks like a secret was stored masked, and many names share one mask.
        for name in [&filter.speaker, &filter.session, &filter.scope].into_iter().flatten() {
            let mut masked = name.clone();
            self.memory.masker()?.text(&mut masked, &mut Masked::new())?;
            if masked != *name {
                return Err(Error::invalid(format!("such a name is stored as {masked}: filter by that")));
            }
        }
        Ok(Scan {
            kinds: vec![Kind::Entry],
            sources: filter.source.into_iter().collect(),
            said_from: start(filter.from, &TimeZone::UTC)
                .and_then(|time| time.checked_sub(WIDEST_OFFSET).ok()),
            said_before: start(next(filter.to), &TimeZone::UTC)
                .and_then(|time| time.checked_add(WIDEST_OFFSET).ok()),
            stored_from: start(filter.stored_from, zone),
            stored_before: start(next(filter.stored_to), zone),
            speaker: filter.speaker.clone(),
            session: filter.session.clone(),
            scope: filter.scope.clone(),
            batch: filter.batch.clone(),
            ..Scan::default()
        })
    }
}

/// The first instant of a day, or the nearest instant that there is.
fn start(day: Option<Day>, zone: &TimeZone) -> Option<Timestamp> {
    let day = day?;
    Some(zone.to_timestamp(day.into()).unwrap_or(if day.year() < 0 {
        Timestamp::MIN
    } else {
        Timestamp::MAX
    }))
}

/// One spelling for all letter cases and Unicode forms of a text.
pub(super) fn fold(text: &str) -> String {
    if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        text.nfkc().flat_map(char::to_lowercase).collect()
    }
}
