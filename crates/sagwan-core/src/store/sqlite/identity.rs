//! What tells a database file from its copies. The file is never opened here: closing it would drop its locks.

use std::fs;
use std::io::ErrorKind::NotFound;
use std::path::Path;
use std::time::SystemTime;

use crate::ledger::Id;
use crate::{Error, Result};

/// A hash of the file's path, inode and time of creation. An inode alone is used again once its file is deleted.
pub(super) fn of_file(file: &Path) -> Result<Option<Id>> {
    let (path, about) = match file.canonicalize().and_then(|path| Ok((path, fs::metadata(file)?))) {
        Err(cause) if cause.kind() == NotFound => return Ok(None),
        found => found.map_err(|cause| Error::io("read", file, cause))?,
    };
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(&about);
    #[cfg(not(unix))]
    let inode = 0_u64;
    let created = about.created().ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
    let created = created.unwrap_or_default().as_nanos();
    let parts = [path.as_os_str().as_encoded_bytes(), &inode.to_le_bytes(), &created.to_le_bytes()];
    Ok(Some(Id::derive("store", &parts)))
}

/// A hash of this process and of the address of `store` in it.
pub(super) fn of_memory<T>(store: &T) -> Id {
    Id::derive("store", &[&std::process::id().to_le_bytes(), &std::ptr::from_ref(store).addr().to_le_bytes()])
}

/// False on a file system that does not keep the time of creation.
pub(super) fn is_older_than(file: &Path, time: SystemTime) -> bool {
    fs::metadata(file).and_then(|about| about.created()).is_ok_and(|created| created < time)
}
