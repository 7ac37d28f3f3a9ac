//! Reading a store that is not migrated yet. Only a write migrates, so that reading a backup leaves it as it was,
//! and a store that cannot be written to still opens.

use super::Stored;
use super::row::Coded;
use crate::dates::{Basis, SaidAt};
use crate::ledger::Kind;

/// The records of a store of `format`, as the migrations would leave them.
pub(super) fn upgraded(format: u32, mut records: Vec<Stored>) -> Vec<Stored> {
    if format < 2 {
        // The rule of 002_undated.sql.
        for Stored { record, .. } in &mut records {
            let is_imported =
                record.batch.is_some() && !["hook", "library"].contains(&record.channel.as_str());
            if record.kind() == Kind::Entry && record.at.basis() == Basis::AssumedTime && is_imported {
                record.at = SaidAt::new(record.at.instant(), record.at.offset(), Basis::Undated);
            }
        }
    }
    records
}

/// The SQL condition that a row of a store of `format` is undated.
pub(super) fn undated_rows(format: u32) -> String {
    if format < 2 {
        "kind = 0 AND said_basis = 2 AND batch IS NOT NULL AND channel NOT IN ('hook', 'library')".to_owned()
    } else {
        format!("said_basis = {}", Basis::Undated.code())
    }
}
