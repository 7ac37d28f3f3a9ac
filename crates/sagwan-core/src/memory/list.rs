//! Paging through entries and spaces.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::Serialize;

use super::filter::fold;
use super::{Filter, Memory, Space};
use crate::ledger::{Entry, Id, Kind, SpaceName};
use crate::store::{Order, Place};
use crate::{Error, Result};

/// A page of entries ends early once it holds this much text.
const PAGE_BYTES: usize = 16 << 20;
/// How much to ask of the store at a time while few of its rows match.
const SEARCH_STEP: usize = 2048;

/// Which page to read. The default is the first 50.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Page {
    /// The most items to return, from 1 to [`Page::MAX_LIMIT`].
    pub limit: usize,
    /// The `next` of the page before.
    pub cursor: Option<String>,
    /// For entries: start from the latest said, not the earliest.
    pub newest_first: bool,
}

impl Default for Page {
    fn default() -> Self {
        Self { limit: 50, cursor: None, newest_first: false }
    }
}

impl Page {
    /// The largest page.
    pub const MAX_LIMIT: usize = 100_000;

    fn check(&self) -> Result<()> {
        if (1..=Self::MAX_LIMIT).contains(&self.limit) {
            return Ok(());
        }
        Err(Error::invalid(format!("the limit must be from 1 to {}: page through the rest", Self::MAX_LIMIT)))
    }
}

/// One page of entries.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EntryPage {
    /// The entries, by the time said.
    pub entries: Vec<Entry>,
    /// Those of them that a later version replaces, whether or not that version is on the page.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub replaced: BTreeSet<Id>,
    /// The cursor of the next page, if there is one.
    pub next: Option<String>,
}

/// One page of spaces.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SpacePage {
    /// The spaces, by name.
    pub spaces: Vec<SpaceSummary>,
    /// The cursor of the next page, if there is one.
    pub next: Option<String>,
}

/// A space in a list.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SpaceSummary {
    /// Its name.
    pub name: SpaceName,
    /// How many entries it holds.
    pub entries: u64,
    /// When its latest record was first stored.
    pub written_at: Timestamp,
}

impl Space {
    /// The entries that `filter` selects, by the time said. Writes between two pages make neither repeat
    /// nor skip an entry.
    pub fn list(&self, filter: &Filter, page: &Page) -> Result<EntryPage> {
        page.check()?;
        let (mut scan, selects) = (self.scan_for(filter)?, filter.rest());
        scan.order = if page.newest_first { Order::Newest } else { Order::Oldest };
        scan.past = page.cursor.as_deref().map(read_cursor).transpose()?;
        scan.limit = Some(page.limit + 1);
        let (mut entries, mut bytes, mut reached) = (Vec::new(), 0, None::<Place>);
        loop {
            let found = self.store().read(&self.name, &scan)?;
            let Some(last) = found.last() else { return self.entry_page(entries, None) };
            scan.resume_after(last);
            scan.limit = Some(SEARCH_STEP);
            for stored in found.into_iter().filter(|stored| selects(&stored.record)) {
                if entries.len() == page.limit || bytes >= PAGE_BYTES {
                    let next = reached.map(|place| format!("{:x}.{:x}", place.micros, place.seq));
                    return self.entry_page(entries, next);
                }
                reached = Some(stored.place());
                bytes += stored.record.entry().map_or(0, |entry| entry.text.len());
                entries.extend(stored.record.into_entry());
            }
        }
    }

    fn entry_page(&self, entries: Vec<Entry>, next: Option<String>) -> Result<EntryPage> {
        let ids: Vec<Id> = entries.iter().map(|entry| entry.id).collect();
        let linked = self.store().linked_to(&self.name, &ids)?;
        let replaced = linked.iter().filter_map(|later| later.record.entry()?.replaces).collect();
        Ok(EntryPage { entries, replaced, next })
    }

    /// What [`Memory::spaces`] gives if this is the only space, for a caller who may know of no other.
    pub fn alone(&self, search: &str, page: &Page) -> Result<SpacePage> {
        let name = self.name.as_str();
        if !fold(name).contains(&fold(search)) || page.cursor.as_deref().is_some_and(|after| after >= name) {
            return Ok(SpacePage::default());
        }
        let tallies = self.store().tally(&self.name)?;
        let entries =
            tallies.iter().filter(|tally| tally.kind == Kind::Entry).map(|tally| tally.records).sum();
        let last = Vec::from_iter(self.store().head(&self.name)?.map(|head| head.seq));
        let last = self.store().by_seq(&self.name, &last)?.pop().map(|stored| stored.record.stored_at);
        let written_at = tallies.iter().map(|tally| tally.first_stored).chain(last).max();
        let summary =
            written_at.map(|written_at| SpaceSummary { name: self.name.clone(), entries, written_at });
        Ok(SpacePage { spaces: Vec::from_iter(summary), next: None })
    }
}

fn read_cursor(cursor: &str) -> Result<Place> {
    let number = |hex| u64::from_str_radix(hex, 16).ok();
    cursor
        .split_once('.')
        .and_then(|(micros, seq)| Some(Place { micros: number(micros)?.cast_signed(), seq: number(seq)? }))
        .ok_or_else(|| {
            Error::invalid("the cursor is malformed: pass the \"next\" of the page before, unchanged")
        })
}

impl Memory {
    /// The spaces whose names hold `search`, in any letter case or Unicode form. An empty one finds all.
    pub fn spaces(&self, search: &str, page: &Page) -> Result<SpacePage> {
        page.check()?;
        let search = fold(search);
        let (mut after, mut step) = (page.cursor.clone().map(SpaceName::from), page.limit + 1);
        let mut spaces: Vec<SpaceSummary> = Vec::new();
        loop {
            let rows = self.0.store.spaces(after.as_ref(), step)?;
            let Some(last) = rows.last() else { return Ok(SpacePage { spaces, next: None }) };
            (after, step) = (Some(last.name.clone()), SEARCH_STEP);
            for row in rows.into_iter().filter(|row| fold(row.name.as_str()).contains(&search)) {
                if spaces.len() == page.limit {
                    let next = spaces.last().map(|space| space.name.to_string());
                    return Ok(SpacePage { spaces, next });
                }
                spaces.push(SpaceSummary {
                    name: row.name,
                    entries: row.entries,
                    written_at: row.written_at,
                });
            }
        }
    }
}
