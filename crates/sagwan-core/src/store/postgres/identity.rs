//! What tells a database from its copies.

use super::connection::Connection;
use super::error::Outcome;
use crate::ledger::Id;

/// A dump that is restored gets new object ids, or another cluster's identifier. A copy of the cluster's files
/// keeps those, and gets a new timeline when it is recovered or promoted, or at least a port of its own.
pub(super) fn fingerprint(db: &Connection) -> Outcome<Id> {
    let may_read_control_file = "SELECT 1 WHERE has_function_privilege('pg_control_system()', 'execute')
        AND has_function_privilege('pg_control_checkpoint()', 'execute')";
    let cluster = match db.query(may_read_control_file, &[])?.is_empty() {
        true => "SELECT name FROM sagwan_format",
        false => {
            "SELECT system_identifier || ' ' || timeline_id FROM pg_control_system(), pg_control_checkpoint()"
        }
    };
    let sql = format!(
        "SELECT concat_ws(' ', ({cluster}), current_setting('port'), oid, 'sagwan_format'::regclass::oid)
         FROM pg_database WHERE datname = current_database()"
    );
    let text: Option<String> = db.query(&sql, &[])?.first().map(|row| row.try_get(0)).transpose()?;
    Ok(Id::derive("store", &[text.unwrap_or_default().as_bytes()]))
}

/// Whether format 1's own script made these tables. It made each index with its table, where a dump makes all the
/// tables first. And either it was the last to run, or a later transaction has set the version.
pub(super) fn was_created_in_format_1(db: &Connection) -> Outcome<bool> {
    let sql = "SELECT 1 FROM sagwan_format f, pg_class i WHERE i.oid = 'sagwan_format_pkey'::regclass
        AND i.oid < 'sagwan_spaces'::regclass::oid AND (f.version = 1 OR NOT f.xmin = i.xmin)";
    Ok(!db.query(sql, &[])?.is_empty())
}
