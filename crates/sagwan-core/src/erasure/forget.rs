//! Taking records out: for good, or so that they can be imported again.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use serde::Serialize;

use super::log::log_clearing;
use super::relays::reject_relays_of;
use crate::dates::SaidAt;
use crate::handle::Location;
use crate::handle::SpaceHandle;
use crate::ledger::{Body, Entry, Erasure, Id, Kind, Record, Source};
use crate::notes;
use crate::query;
use crate::query::Filter;
use crate::store::{Scan, Stored};
use crate::{Error, ErrorKind, Result};

/// Records in one transaction, so that other writers get their turns.
const CHUNK: usize = 4096;
const PREVIEW_ENTRIES: usize = 20;
const OUT_OF_REACH: [&str; 4] = [
    "exports, backups, and copies of notes such as those in version control",
    "the files that it was imported from",
    "other stores, until they import an export of this one",
    "file system snapshots and freed disk blocks",
];
const BEYOND_A_DATABASE: [&str; 2] = [
    "the database server's logs, write-ahead log, replicas and backups, and its files until VACUUM FULL",
    "other machines' caches, until their next use of this space",
];

/// What to forget.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Selection {
    /// These records. If one was never stored, nothing is erased.
    Ids(Vec<Id>),
    /// The entries that a filter selects. A filter with only a batch selects that batch's claims too.
    Matching(Box<Filter>),
    /// The whole space, its erasures included, so that it starts anew.
    All,
}

/// What becomes of the later versions of an erased entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edits {
    Go,
    Stay,
}

/// What [`Space::forget`](crate::Space::forget) erased, or would erase.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Forgotten {
    /// How many records were selected, with the other versions of edited entries.
    pub forgotten: u64,
    /// How many more claims go because they cite one of them.
    pub claims: u64,
    /// How many pending claims are rejected, because an agent had relayed them from one of those records.
    pub rejected: u64,
    /// Whether nothing was changed.
    pub dry_run: bool,
    /// In a dry run, the first 20 of the entries.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub preview: Vec<Entry>,
    /// The files of notes that were rewritten or removed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Where copies may remain.
    pub out_of_reach: Vec<String>,
}

/// What [`Space::undo_batch`](crate::Space::undo_batch) took out, or would take out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Undone {
    /// How many records of the batch.
    pub removed: u64,
    /// How many more claims go because they cite one of them.
    pub claims: u64,
    /// How many pending claims are rejected, as with [`Forgotten::rejected`].
    pub rejected: u64,
    /// Whether nothing was changed.
    pub dry_run: bool,
}

/// Erases records for good, with the other versions of an edited entry and the claims that cite any of
/// them.
pub(crate) fn forget(space: &SpaceHandle, selection: &Selection, dry_run: bool) -> Result<Forgotten> {
    space.require_user("forgetting")?;
    erasing(space, dry_run, || erase(space, selection, dry_run))
}

/// Runs `erase`, then writes the notes again, and names where copies may remain.
pub(crate) fn erasing(
    space: &SpaceHandle,
    dry_run: bool,
    erase: impl FnOnce() -> Result<Forgotten>,
) -> Result<Forgotten> {
    let mut result = erase()?;
    result.out_of_reach = OUT_OF_REACH.map(str::to_owned).into();
    if space.memory.location == Location::Database {
        result.out_of_reach.extend(BEYOND_A_DATABASE.map(str::to_owned));
    }
    if !dry_run {
        let refreshed = notes::refresh(space);
        result.notes = refreshed.rewritten;
        result.out_of_reach.extend(refreshed.missed);
    }
    Ok(result)
}

fn erase(space: &SpaceHandle, selection: &Selection, dry_run: bool) -> Result<Forgotten> {
    let (mut ids, erased) = match selection {
        Selection::Ids(ids) => named(space, ids)?,
        Selection::Matching(filter) => (matching(space, filter)?, Vec::new()),
        Selection::All => return forget_all(space, dry_run),
    };
    add_versions(space, &mut ids)?;
    erase_ids(space, ids, erased, Edits::Go, dry_run)
}

/// Erases the stored records `ids`, and completes the erasure of those that were `erased` before.
pub(crate) fn erase_ids(
    space: &SpaceHandle,
    mut ids: Vec<Id>,
    erased: Vec<Id>,
    edits: Edits,
    dry_run: bool,
) -> Result<Forgotten> {
    let mut result = report(ids.len() as u64, dry_run);
    result.claims = claims_citing(space, &ids)?;
    result.rejected = reject_relays_of(space, &ids, dry_run)?;
    if dry_run {
        result.preview = entries(space.store().by_id(&space.name, &ids[..ids.len().min(PREVIEW_ENTRIES)])?);
        return Ok(result);
    }
    // The selected records go last, so that a run that is cut short can find their versions again.
    ids.reverse();
    ids.extend(erased);
    let at = space.memory.time(None)?;
    let erasure = |&target: &Id| erasure(space, Erasure { target, keep_edits: edits == Edits::Stay }, at);
    take_out(space, &ids, |ids| {
        space.store().append(&space.name, &ids.iter().map(erasure).collect::<Vec<_>>()).map(drop)
    })?;
    Ok(result)
}

/// Takes out what an import brought, and the claims that cite it.
pub(crate) fn undo_batch(space: &SpaceHandle, batch: &str, dry_run: bool) -> Result<Undone> {
    space.require_user("undoing an import")?;
    let ids = matching(space, &Filter { batch: Some(batch.to_owned()), ..Filter::default() })?;
    if ids.is_empty() {
        let message =
            format!("this space has nothing from the batch \"{batch:.80}\": its stats list the batches");
        return Err(Error::new(ErrorKind::NotFound, message));
    }
    let claims = claims_citing(space, &ids)?;
    let rejected = reject_relays_of(space, &ids, dry_run)?;
    if !dry_run {
        take_out(space, &ids, |ids| space.store().remove(&space.name, ids))?;
    }
    Ok(Undone { removed: ids.len() as u64, claims, rejected, dry_run })
}

pub(crate) fn erasure(space: &SpaceHandle, erasure: Erasure, at: SaidAt) -> Record {
    space.record(Erasure::id_for(erasure.target), Source::User, at, Body::Erasure(erasure), None)
}

/// Erases the later versions of those of `ids` that were forgotten, and counts them. A merge can bring an
/// edit that the forgetting store never saw, before or after its erasure.
pub(crate) fn erase_edits_of(space: &SpaceHandle, mut ids: Vec<Id>) -> Result<u64> {
    let mut count = 0;
    while !ids.is_empty() {
        let chunk = ids.split_off(ids.len().saturating_sub(CHUNK));
        let erasure_ids: Vec<Id> = chunk.into_iter().map(Erasure::id_for).collect();
        let orders: HashMap<Id, Record> = (space.store().by_id(&space.name, &erasure_ids)?.into_iter())
            .filter_map(|Stored { record, .. }| match record.body {
                Body::Erasure(Erasure { target, keep_edits: false }) => Some((target, record)),
                _ => None,
            })
            .collect();
        let mut erasures = Vec::new();
        for Stored { record, .. } in
            space.store().linked_to(&space.name, &Vec::from_iter(orders.keys().copied()))?
        {
            let Some(order) = record.entry().and_then(|edit| orders.get(&edit.replaces?)) else {
                continue;
            };
            // A copy of the first erasure, so that every store writes the same record.
            let body = Body::Erasure(Erasure { target: record.id, keep_edits: false });
            erasures.push(Record { id: Erasure::id_for(record.id), body, ..order.clone() });
            ids.push(record.id);
        }
        count += erasures.len() as u64;
        space.append(&erasures)?;
    }
    Ok(count)
}

fn forget_all(space: &SpaceHandle, dry_run: bool) -> Result<Forgotten> {
    let tallies = query::tallies(space)?;
    let mut result =
        report(tallies.iter().filter(|t| t.kind != Kind::Erasure).map(|t| t.records).sum(), dry_run);
    if dry_run {
        let first = Scan { kinds: vec![Kind::Entry], limit: Some(PREVIEW_ENTRIES), ..Scan::default() };
        result.preview = entries(space.store().read(&space.name, &first)?);
    } else {
        log_clearing(space)?;
        notes::clear_space(space)?;
        space.store().clear(&space.name).and(space.cache().purge())?;
    }
    Ok(result)
}

/// Runs `remove` on chunks of `ids`, and purges the caches whether or not all of them went.
pub(crate) fn take_out(space: &SpaceHandle, ids: &[Id], remove: impl Fn(&[Id]) -> Result<()>) -> Result<()> {
    let removed = match space.store().head(&space.name)? {
        // A run that was cut short may have taken the records out, and left their text in the journal.
        Some(_) if ids.is_empty() => space.store().remove(&space.name, &[]),
        _ => ids.chunks(CHUNK).try_for_each(remove),
    };
    removed.and(space.cache().purge())
}

/// Completes an erasure that was cut short after its records went. Only a folder's journal can still hold
/// their text, so a database is spared the write.
pub(crate) fn complete_erasure(space: &SpaceHandle) -> Result<()> {
    if space.memory.location == Location::Database {
        space.cache().purge()
    } else {
        take_out(space, &[], |_| Ok(()))
    }
}

/// Those of `ids` that are stored, and those that were erased before.
fn named(space: &SpaceHandle, ids: &[Id]) -> Result<(Vec<Id>, Vec<Id>)> {
    if ids.is_empty() {
        return Err(nothing_selected());
    }
    let (mut stored, mut erased, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for &id in ids.iter().filter(|id| seen.insert(**id)) {
        match space.store().by_id(&space.name, &[id])?.pop().map(|found| found.record.kind()) {
            Some(Kind::Erasure) => {
                return Err(Error::invalid(format!("{id} is an erasure, which always stays")));
            }
            Some(_) => stored.push(id),
            None if query::was_erased(space, id)? => erased.push(id),
            None => return Err(query::no_record(space, id)),
        }
    }
    Ok((stored, erased))
}

fn matching(space: &SpaceHandle, filter: &Filter) -> Result<Vec<Id>> {
    if filter.is_empty() {
        return Err(nothing_selected());
    }
    let mut scan = query::scan_for(space, filter)?;
    if (Filter { batch: None, ..filter.clone() }).is_empty() {
        scan.kinds = Kind::ALL.into_iter().filter(|kind| *kind != Kind::Erasure).collect();
    }
    let mut ids = Vec::new();
    query::each_selected(space, filter, scan, |stored| {
        ids.push(stored.record.id);
        ControlFlow::Continue(())
    })?;
    Ok(ids)
}

fn add_versions(space: &SpaceHandle, ids: &mut Vec<Id>) -> Result<()> {
    let (mut seen, mut versions): (HashSet<Id>, Vec<Id>) = (ids.iter().copied().collect(), Vec::new());
    // Few at a time, since each may hold megabytes.
    for chunk in ids.chunks(64) {
        let others = query::other_versions(space, &space.store().by_id(&space.name, chunk)?)?;
        versions.extend(others.iter().map(|stored| stored.record.id).filter(|id| seen.insert(*id)));
    }
    ids.append(&mut versions);
    Ok(())
}

/// How many claims, other than `ids` themselves, cite one of `ids`.
pub(crate) fn claims_citing(space: &SpaceHandle, ids: &[Id]) -> Result<u64> {
    let mut claims = HashSet::new();
    for chunk in ids.chunks(CHUNK) {
        let linked = space.store().linked_to(&space.name, chunk)?;
        claims.extend(linked.iter().filter(|s| s.record.kind() == Kind::Claim).map(|s| s.record.id));
    }
    Ok((claims.len() - ids.iter().filter(|id| claims.contains(*id)).count()) as u64)
}

fn report(forgotten: u64, dry_run: bool) -> Forgotten {
    Forgotten { forgotten, dry_run, ..Forgotten::default() }
}

fn entries(records: Vec<Stored>) -> Vec<Entry> {
    records.into_iter().filter_map(|stored| stored.record.into_entry()).collect()
}

fn nothing_selected() -> Error {
    Error::invalid("nothing is selected: give ids or a filter, or ask for all")
}
