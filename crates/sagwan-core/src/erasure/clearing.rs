//! Clearing: erasing a whole space.
//!
//! No id stays, only the time. It is kept among the store's own settings, under a hash of the space's name.

use jiff::Timestamp;

use super::removal::{self, Forgotten, Removal};
use crate::handle::{MemoryHandle, SpaceHandle};
use crate::ledger::Id;
use crate::store::Scan;
use crate::store::setting::CLEARING_PREFIX;
use crate::{Error, ErrorKind, Result};

/// That the space whose name has this hash was erased whole, and when.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(super) struct Clearing {
    pub space_hash: Id,
    pub at: Timestamp,
}

impl Clearing {
    pub fn is_noted(&self, memory: &MemoryHandle) -> Result<bool> {
        Ok(memory.store.setting(None, &self.setting())?.is_some())
    }

    pub fn note(&self, memory: &MemoryHandle) -> Result<()> {
        let json = serde_json::json!(self).to_string();
        memory.store.swap_setting(None, &self.setting(), None, Some(&json)).map(drop)
    }

    fn setting(&self) -> String {
        format!("{CLEARING_PREFIX}{}/{}", self.space_hash, self.at)
    }
}

pub(super) fn clear(space: &SpaceHandle, dry_run: bool) -> Result<Forgotten> {
    if !dry_run && let Some(row) = space.store().space(&space.name)? {
        // The clock may have stepped back, or another machine's may be ahead.
        let at = space.memory.now().max(row.written_at);
        Clearing { space_hash: space.name.digest(), at }.note(&space.memory)?;
    }
    removal::run(space, Removal::Clear, dry_run)
}

/// Takes out what the space held when it was cleared at `at`, and leaves what was written afterwards.
pub(super) fn repeat(space: &SpaceHandle, at: Timestamp, dry_run: bool) -> Result<Forgotten> {
    let (mut ids, mut is_all) = (Vec::new(), true);
    space.store().each(&space.name, &Scan::default(), |stored| {
        let is_old = stored.record.stored_at <= at;
        is_all &= is_old;
        ids.extend(is_old.then_some(stored.record.id));
        Ok(())
    })?;
    removal::run(space, if is_all { Removal::Clear } else { Removal::Undo(ids) }, dry_run)
}

/// When the space was last erased whole.
pub(crate) fn cleared_at(space: &SpaceHandle) -> Result<Option<Timestamp>> {
    Ok(clearings(&space.memory, Some(space))?.iter().map(|clearing| clearing.at).max())
}

/// The clearings of one space, or of all.
pub(super) fn clearings(memory: &MemoryHandle, space: Option<&SpaceHandle>) -> Result<Vec<Clearing>> {
    let prefix = space.map(|space| format!("{}/", space.name.digest())).unwrap_or_default();
    let read = |(name, json): &(String, String)| {
        serde_json::from_str(json).map_err(|cause| {
            Error::new(ErrorKind::Storage, format!("the setting {name} is damaged")).caused_by(cause)
        })
    };
    memory.store.settings(None, &format!("{CLEARING_PREFIX}{prefix}"))?.iter().map(read).collect()
}
