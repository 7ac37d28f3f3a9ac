//! The short values by which the tables find a space or a setting, whose names may be of any length.

use crate::ledger::{Id, SpaceName};

/// What the tables know a space by. It is empty for the store's own settings.
pub(super) type Key = Vec<u8>;

pub(super) fn key(space: &SpaceName) -> Key {
    space.digest().as_bytes().to_vec()
}

/// The number of the advisory lock that orders a space's writes.
pub(super) fn lock(space: &Key) -> i64 {
    i64::from_be_bytes(*space.first_chunk().unwrap_or(b"sagwan/s"))
}

/// As much of a space's name as an index can hold.
pub(super) fn name_start(name: &str) -> &[u8] {
    &name.as_bytes()[..name.len().min(512)]
}

/// What the table of settings knows a setting by.
pub(super) fn slot(setting: &str) -> Vec<u8> {
    Id::derive("setting", &[setting.as_bytes()]).as_bytes().to_vec()
}
