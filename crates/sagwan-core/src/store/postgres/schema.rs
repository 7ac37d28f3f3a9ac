//! The schema's versions, and the way from each to the next.

use super::connection::Connection;
use super::error::{Fault, Outcome};

/// A store of version N has had the first N of these. One that was released is never edited.
const MIGRATIONS: [&str; 2] =
    [include_str!("migrations/001_ledger.sql"), include_str!("migrations/002_undated.sql")];

/// The version that this program writes.
const VERSION: i32 = MIGRATIONS.len() as i32;

const LOCK: i64 = i64::from_be_bytes(*b"sagwan/v");

/// Refuses a store that a newer program has migrated meanwhile, and gives the name of any other.
pub(super) fn check(db: &Connection) -> Outcome<String> {
    let rows = db.query("SELECT version, name FROM sagwan_format", &[])?;
    let row = rows.first().ok_or_else(|| Fault::Damaged("the table sagwan_format is empty".into()))?;
    accept(row.try_get(0)?)?;
    Ok(row.try_get(1)?)
}

pub(super) fn accept(version: i32) -> Outcome<()> {
    if version == VERSION { Ok(()) } else { Err(Fault::Format { found: version, known: VERSION }) }
}

/// Brings an empty or older store up to [`VERSION`], wholly or not at all.
pub(super) fn migrate(db: &Connection) -> Outcome<()> {
    let found = version(db)?;
    if found >= VERSION {
        return accept(found);
    }
    db.begin(LOCK)?;
    // Another server may have done it while this one waited for the lock.
    for (done, migration) in (1..).zip(MIGRATIONS).skip(version(db)? as usize) {
        if done > 1 {
            // Every write reads this table first, so none runs beside a migration.
            db.script("LOCK TABLE sagwan_format")?;
        }
        db.script(&format!("{migration}; UPDATE sagwan_format SET version = {done}"))?;
    }
    db.script("COMMIT")
}

/// The store's version: 0 for a database without one.
fn version(db: &Connection) -> Outcome<i32> {
    let table = "SELECT 1 FROM pg_class WHERE relname = 'sagwan_format' AND pg_table_is_visible(oid)";
    if db.query(table, &[])?.is_empty() {
        return Ok(0);
    }
    Ok(db.query("SELECT version FROM sagwan_format", &[])?.first().map_or(Ok(0), |row| row.try_get(0))?)
}
