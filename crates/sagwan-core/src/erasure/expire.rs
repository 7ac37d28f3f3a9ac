//! Retention: erasing the entries that have grown too old.

use jiff::Timestamp;

use super::forget::Edits;
use super::forget::Forgotten;
use super::forget::{complete_erasure, erase_ids, erasing};
use crate::handle::SpaceHandle;
use crate::ledger::{Kind, Source};
use crate::store::{Order, Scan};
use crate::{Error, Result};

/// Which entries are too old. Start from [`Expiry::before`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Expiry {
    /// Entries from before this time.
    pub before: Timestamp,
    /// Only those of these sources; empty for any.
    pub sources: Vec<Source>,
    /// Go by when an entry was stored, not by when it was said.
    pub by_stored: bool,
}

impl Expiry {
    /// The entries of any source that were said before `time`.
    pub fn before(time: Timestamp) -> Self {
        Self { before: time, sources: Vec::new(), by_stored: false }
    }
}

/// Erases old entries and the claims that cite them, as `forget` does.
pub(crate) fn expire(space: &SpaceHandle, expiry: &Expiry, dry_run: bool) -> Result<Forgotten> {
    space.require_user("expiring")?;
    if expiry.before > space.memory.now() {
        let message =
            format!("{} is in the future, so everything would expire: give an earlier time", expiry.before);
        return Err(Error::invalid(message));
    }
    let entries = Scan { kinds: vec![Kind::Entry], sources: expiry.sources.clone(), ..Scan::default() };
    let scan = match expiry.by_stored {
        true => Scan { stored_before: Some(expiry.before), ..entries },
        false => Scan { said_before: Some(expiry.before), order: Order::Oldest, ..entries },
    };
    let mut ids = Vec::new();
    space.store().each(&space.name, &scan, |stored| {
        ids.push(stored.record.id);
        Ok(())
    })?;
    if ids.is_empty() {
        if !dry_run {
            complete_erasure(space)?;
        }
        return Ok(Forgotten { dry_run, ..Forgotten::default() });
    }
    erasing(space, dry_run, || erase_ids(space, ids, Vec::new(), Edits::Stay, dry_run))
}
