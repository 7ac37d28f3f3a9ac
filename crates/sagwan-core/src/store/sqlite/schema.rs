//! The schema's versions, and the way from each to the next. An older store is read as it is, and migrated by
//! the first write.

use rusqlite::{Connection, Result, TransactionBehavior};

/// A store of version N has had the first N of these. One that was released is never edited.
const MIGRATIONS: [&str; 2] =
    [include_str!("migrations/001_ledger.sql"), include_str!("migrations/002_undated.sql")];

/// The version that this program writes.
pub(super) const VERSION: u32 = MIGRATIONS.len() as u32;

/// The store's version: 0 for an empty file.
pub(super) fn version(db: &Connection) -> Result<u32> {
    db.prepare_cached("PRAGMA user_version")?.query_row([], |row| row.get(0))
}

/// Brings an older store up to [`VERSION`], wholly or not at all. A newer one is left alone.
pub(super) fn migrate(db: &mut Connection) -> Result<()> {
    if version(db)? >= VERSION {
        return Ok(());
    }
    db.pragma_update(None, "journal_mode", "WAL")?;
    let tx = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another process may have done it while this one waited for the lock.
    for (done, migration) in (1..).zip(MIGRATIONS).skip(version(&tx)? as usize) {
        tx.execute_batch(migration)?;
        tx.pragma_update(None, "user_version", done)?;
    }
    tx.commit()
}
