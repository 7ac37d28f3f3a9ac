//! Backups, restores and exports.

use super::{Memory, Space};
use crate::{Copied, Export, LoggedErasure, Restored, Result, Verified, backup};

impl Memory {
    /// Copies this store, while it is in use, into the empty store `to`: a folder or a `postgres://` URL. The
    /// copy has every write confirmed before the call, with the vectors, settings, keys and masking rules.
    /// It is a store like any other, and so a backup. A copy that was cut short is completed by repeating it.
    ///
    /// ```
    /// # use sagwan_core::{Config, Memory, NewEntry};
    /// # let folder = tempfile::tempdir()?;
    /// # let path = |name: &str| folder.path().join(name).to_string_lossy().into_owned();
    /// let memory = Memory::open(Config::new(path("live")))?;
    /// memory.space("mina").add(NewEntry::new("I take oat milk."))?;
    /// memory.copy_to(&path("backup"))?;
    ///
    /// let mut log = Vec::new();
    /// memory.erasures(|line| Ok(log.push(line)))?;
    /// let restored = Memory::open(Config::new(path("restored")))?;
    /// assert_eq!(restored.restore_from(&path("backup"), log)?.copied.records, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn copy_to(&self, to: &str) -> Result<Copied> {
        backup::copy_to(&self.0, to)
    }

    /// Fills this store, which must be empty, from the store `backup`. `log` is the newest log of
    /// [`erasures`](Self::erasures) of the store that was backed up: what it names is erased or revoked again.
    /// With an empty log, all that was erased since the backup comes back.
    pub fn restore_from(
        &self,
        backup: &str,
        log: impl IntoIterator<Item = LoggedErasure>,
    ) -> Result<Restored> {
        backup::restore_from(&self.0, backup, log)
    }

    /// Reads all of the store while it is in use, and checks the database's pages, that every record can be
    /// read and found by its id, that the counts agree, and that nothing erased is left.
    pub fn verify(&self) -> Result<Verified> {
        backup::verify(&self.0)
    }
}

impl Space {
    /// Every record, erasures included, in the order stored. Importing the lines restores the space.
    pub fn export(&self) -> Export {
        backup::export(&self.handle)
    }
}
