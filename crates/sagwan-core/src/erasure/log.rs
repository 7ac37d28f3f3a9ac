//! The log of erasures: what was erased and when, without any of its text.
//!
//! An erased record leaves an erasure in its space. A space that is erased whole leaves nothing there, so
//! its clearing is noted among the store's own settings, under a hash of its name.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::forget::Forgotten;
use super::forget::{erasing, erasure, take_out};
use crate::dates::SaidAt;
use crate::handle::{MemoryHandle, SpaceHandle};
use crate::ledger::{Body, Erasure, Id, Kind, SpaceName};
use crate::notes;
use crate::store::Scan;
use crate::{Error, ErrorKind, Result};

const CLEARING: &str = "clearing/";

/// One line of the log. As JSON, its `type` is `erasure` or `clearing`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
#[non_exhaustive]
pub enum LoggedErasure {
    /// One record was erased.
    #[non_exhaustive]
    Erasure {
        /// The name of its space.
        space: String,
        /// Its id.
        target: Id,
        /// When it was erased.
        at: Timestamp,
    },
    /// A whole space was erased.
    #[non_exhaustive]
    Clearing {
        /// A hash of the space's name.
        space_hash: Id,
        /// When it was erased. All that it held was stored by then.
        at: Timestamp,
    },
}

/// What [`Memory::apply_erasures`](crate::Memory::apply_erasures) did, or would do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ErasuresApplied {
    /// How many lines of the log were new to this store.
    pub applied: u64,
    /// How many it had already.
    pub known: u64,
    /// How many records went because of them.
    pub forgotten: u64,
    /// Whether nothing was changed.
    pub dry_run: bool,
}

/// Calls `visit` on the log of this space: each time that it was erased whole, then the erasures since.
pub(crate) fn erasures(
    space: &SpaceHandle,
    mut visit: impl FnMut(LoggedErasure) -> Result<()>,
) -> Result<()> {
    clearings(&space.memory, &format!("{}/", space.name.digest()), &mut visit)?;
    erased_records(space, &mut visit)
}

fn erased_records(space: &SpaceHandle, visit: &mut dyn FnMut(LoggedErasure) -> Result<()>) -> Result<()> {
    space.store().each(&space.name, &Scan { kinds: vec![Kind::Erasure], ..Scan::default() }, |stored| {
        let Body::Erasure(Erasure { target, .. }) = stored.record.body else { return Ok(()) };
        visit(LoggedErasure::Erasure {
            space: space.name.to_string(),
            target,
            at: stored.record.at.instant(),
        })
    })
}

/// Notes that the space is about to be erased whole.
pub(crate) fn log_clearing(space: &SpaceHandle) -> Result<()> {
    let Some(row) = space.store().space(&space.name)? else { return Ok(()) };
    // The clock may have stepped back, or another machine's may be ahead.
    note_clearing(&space.memory, space.name.digest(), space.memory.now().max(row.written_at))
}

/// Takes out what the space held when it was cleared at `at`, and leaves what was written afterwards.
fn repeat_clearing(space: &SpaceHandle, at: Timestamp, dry_run: bool) -> Result<Forgotten> {
    let (mut ids, mut is_all) = (Vec::new(), true);
    space.store().each(&space.name, &Scan::default(), |stored| {
        let is_old = stored.record.stored_at <= at;
        is_all &= is_old;
        ids.extend((is_old && stored.record.kind() != Kind::Erasure).then_some(stored.record.id));
        Ok(())
    })?;
    match (dry_run, is_all) {
        (true, _) => {}
        (false, true) => {
            notes::clear_space(space)?;
            space.store().clear(&space.name).and(space.cache().purge())?;
        }
        (false, false) => take_out(space, &ids, |ids| space.store().remove(&space.name, ids))?,
    }
    Ok(Forgotten { forgotten: ids.len() as u64, ..Forgotten::default() })
}

fn repeat_erasures(
    space: &SpaceHandle,
    times: &BTreeMap<Id, Timestamp>,
    report: &mut ErasuresApplied,
) -> Result<()> {
    let targets: Vec<Id> = times.keys().copied().collect();
    for chunk in targets.chunks(256) {
        let erasures: Vec<Id> = chunk.iter().copied().map(Erasure::id_for).collect();
        let known = space.store().by_id(&space.name, &erasures)?.len() as u64;
        report.known += known;
        report.applied += chunk.len() as u64 - known;
        report.forgotten += space.store().by_id(&space.name, chunk)?.len() as u64;
    }
    if report.dry_run {
        return Ok(());
    }
    // The log names each version that went.
    let erasure = |&target: &Id| {
        let at = SaidAt::assumed(times[&target], &space.memory.config.zone);
        erasure(space, Erasure { target, keep_edits: true }, at)
    };
    let append = |ids: &[Id]| {
        space.store().append(&space.name, &ids.iter().map(erasure).collect::<Vec<_>>()).map(drop)
    };
    erasing(space, false, || take_out(space, &targets, append).map(|()| Forgotten::default())).map(drop)
}

/// Calls `visit` on the log of the whole store.
pub(crate) fn all_erasures(
    memory: &MemoryHandle,
    mut visit: impl FnMut(LoggedErasure) -> Result<()>,
) -> Result<()> {
    clearings(memory, "", &mut visit)?;
    memory.store.each_space(|row| erased_records(&memory.space(row.name), &mut visit))
}

/// Erases again all that a log names, as after a restore.
pub(crate) fn apply_erasures(
    memory: &MemoryHandle,
    log: impl IntoIterator<Item = LoggedErasure>,
    dry_run: bool,
) -> Result<ErasuresApplied> {
    let mut report = ErasuresApplied { dry_run, ..ErasuresApplied::default() };
    let mut clearings = HashMap::<Id, Vec<Timestamp>>::new();
    let mut erasures = BTreeMap::<SpaceName, BTreeMap<Id, Timestamp>>::new();
    for line in log {
        match line {
            LoggedErasure::Erasure { space, target, at } => {
                erasures.entry(space.into()).or_default().insert(target, at);
            }
            LoggedErasure::Clearing { space_hash, at } => {
                match memory.store.setting(None, &setting(space_hash, at))? {
                    Some(_) => report.known += 1,
                    None => clearings.entry(space_hash).or_default().push(at),
                }
            }
        }
    }

    // Clearings go first, since they take a space's erasures with them.
    memory.store.each_space(|row| {
        if let Some(&at) = clearings.get(&row.name.digest()).and_then(|times| times.iter().max()) {
            let space = memory.space(row.name);
            report.forgotten += erasing(&space, dry_run, || repeat_clearing(&space, at, dry_run))?.forgotten;
        }
        Ok(())
    })?;
    for (space_hash, times) in clearings {
        report.applied += times.len() as u64;
        times.into_iter().filter(|_| !dry_run).try_for_each(|at| note_clearing(memory, space_hash, at))?;
    }
    erasures
        .into_iter()
        .try_for_each(|(name, times)| repeat_erasures(&memory.space(name), &times, &mut report))?;
    Ok(report)
}

fn note_clearing(memory: &MemoryHandle, space_hash: Id, at: Timestamp) -> Result<()> {
    let line = serde_json::json!(LoggedErasure::Clearing { space_hash, at }).to_string();
    memory.store.swap_setting(None, &setting(space_hash, at), None, Some(&line)).map(drop)
}

fn clearings(
    memory: &MemoryHandle,
    prefix: &str,
    visit: &mut dyn FnMut(LoggedErasure) -> Result<()>,
) -> Result<()> {
    memory.store.settings(None, &format!("{CLEARING}{prefix}"))?.iter().try_for_each(|(name, line)| {
        let damaged = |_| Error::new(ErrorKind::Storage, format!("the setting {name} is damaged"));
        visit(serde_json::from_str(line).map_err(damaged)?)
    })
}

fn setting(space_hash: Id, at: Timestamp) -> String {
    format!("{CLEARING}{space_hash}/{at}")
}
