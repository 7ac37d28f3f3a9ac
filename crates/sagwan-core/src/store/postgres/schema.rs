//! The schema's versions, and the way from each to the next. An older store is read as it is, and migrated by
//! the first write, so that a backup or a standby can be read.

use super::connection::Connection;
use super::error::{Fault, Outcome};

/// A store of version N has had the first N of these. One that was released is never edited.
const MIGRATIONS: [&str; 2] =
    [include_str!("migrations/001_ledger.sql"), include_str!("migrations/002_undated.sql")];

/// The version that this program writes.
const VERSION: i32 = MIGRATIONS.len() as i32;

const LOCK: i64 = i64::from_be_bytes(*b"sagwan/v");

/// Every write reads this table first, so none runs beside a migration. Reads queue behind a wait for its lock,
/// so that wait is short. A migration may visit every row.
const BEFORE_UPGRADE: &str = "SET LOCAL lock_timeout = '20s'; LOCK TABLE sagwan_format; \
    SET LOCAL enable_seqscan = on; SET LOCAL enable_sort = on";

/// Refuses a newer store, and creates the tables of an empty one.
pub(super) fn open(db: &Connection) -> Outcome<()> {
    if version_if_any(db)? == 0 { migrate(db) } else { Ok(()) }
}

/// Starts a transaction on a store of this program's version, once no other holds `lock`.
pub(super) fn begin_write(db: &Connection, lock: i64) -> Outcome<()> {
    db.begin(lock)?;
    while version(db)? < VERSION {
        db.commit()?;
        migrate(db)?;
        db.begin(lock)?;
    }
    Ok(())
}

/// The version in which the next read finds the records. It costs a query only while the store is an older one.
pub(super) fn version_to_read(db: &Connection) -> Outcome<u32> {
    Ok(if db.format.get() < VERSION { version(db)? } else { VERSION }.cast_unsigned())
}

/// Takes note of the version that a query has found, and refuses a newer one.
pub(super) fn accept(db: &Connection, found: i32) -> Outcome<i32> {
    if found > VERSION {
        return Err(Fault::TooNew { found, known: VERSION });
    }
    db.format.set(found);
    Ok(found)
}

/// The store's random name.
pub(super) fn name(db: &Connection) -> Outcome<String> {
    Ok(format_row(db)?.try_get("name")?)
}

/// Brings an empty or older store up to [`VERSION`], wholly or not at all.
fn migrate(db: &Connection) -> Outcome<()> {
    db.begin(LOCK)?;
    // Another server may have done it while this one waited for the lock.
    for (done, migration) in (1..).zip(MIGRATIONS).skip(version_if_any(db)? as usize) {
        if done > 1 {
            db.script(BEFORE_UPGRADE)?;
        }
        db.long_script(&format!("{migration}; UPDATE sagwan_format SET version = {done}"))?;
    }
    db.commit().map(|()| db.format.set(VERSION))
}

/// The store's version: 0 for a database without one.
fn version_if_any(db: &Connection) -> Outcome<i32> {
    let table = "SELECT 1 FROM pg_class WHERE relname = 'sagwan_format' AND pg_table_is_visible(oid)";
    if db.query(table, &[])?.is_empty() { Ok(0) } else { version(db) }
}

fn version(db: &Connection) -> Outcome<i32> {
    accept(db, format_row(db)?.try_get("version")?)
}

fn format_row(db: &Connection) -> Outcome<tokio_postgres::Row> {
    let mut rows = db.query("SELECT version, name FROM sagwan_format WHERE version > 0", &[])?;
    let row = rows.pop().filter(|_| rows.is_empty());
    row.ok_or_else(|| Fault::Damaged("the table sagwan_format does not hold one version".into()))
}
