//! The caches of a space, as far as the ledger must know of them.

use std::io::ErrorKind;

use super::Space;
use crate::ledger::Id;
use crate::{Error, Result};

impl Space {
    /// Leaves no trace of a removed record in this machine's caches.
    pub(super) fn purge_caches(&self) -> Result<()> {
        let Some(caches) = &self.memory.0.cache_dir else { return Ok(()) };
        let folder = caches.join(Id::derive("space", &[self.name.as_str().as_bytes()]).to_string());
        match std::fs::remove_dir_all(&folder) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::io("remove", &folder, &cause)),
            _ => Ok(()),
        }
    }
}
