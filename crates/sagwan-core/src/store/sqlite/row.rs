//! A record as a row, and back.

use std::borrow::Cow;

use jiff::Timestamp;
use rusqlite::types::Type;
use rusqlite::{Connection, Error, Result, Row, params};

use super::checksum;
use crate::ledger::Record;
use crate::store::row::{Coded, Columns, Malformed, links, signed, tags, text_bytes};
use crate::store::{Seq, Stored};

/// What [`decode`] reads, from `records r` and `contents c`.
pub(super) const COLUMNS: &str = "r.seq, r.id, r.kind, r.source, r.said, r.said_nanos, r.said_offset, \
    r.said_basis, r.stored, r.channel, r.batch, c.bytes, c.unknown";

pub(super) fn coded<T: Coded>(row: &Row<'_>, column: usize) -> Result<T> {
    T::from_code(row.get(column)?).map_err(malformed)
}

pub(super) fn unsigned(row: &Row<'_>, column: usize) -> Result<u64> {
    row.get(column).map(i64::cast_unsigned)
}

pub(super) fn timestamp(row: &Row<'_>, column: usize) -> Result<Timestamp> {
    Timestamp::from_microsecond(row.get(column)?).map_err(malformed)
}

pub(super) fn malformed(cause: impl Into<Malformed>) -> Error {
    Error::FromSqlConversionFailure(0, Type::Blob, cause.into())
}

/// Appends to `contents`, and returns the row's number.
pub(super) fn insert_content(db: &Connection, bytes: &[u8], unknown: Option<&[u8]>) -> Result<i64> {
    db.prepare_cached("INSERT INTO contents (bytes, unknown) VALUES (?, ?)")?.insert(params![bytes, unknown])
}

pub(super) fn insert(db: &Connection, space: i64, seq: Seq, record: &Record) -> Result<()> {
    let row = Columns::of(seq, record).map_err(malformed)?;
    let content = insert_content(db, &checksum::added(&row.body), row.unknown.as_deref())?;
    let [batch_tag, speaker_tag, session_tag, scope_tag] = tags(record);
    db.prepare_cached("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
        .execute(params![
        space,
        row.seq,
        record.id.as_bytes(),
        row.kind,
        row.source,
        row.said,
        row.said_nanos,
        row.said_offset,
        row.said_basis,
        row.stored,
        record.channel.as_str(),
        record.batch,
        content,
        text_bytes(record),
        batch_tag,
        speaker_tag,
        session_tag,
        scope_tag,
    ])?;
    for target in links(record) {
        let mut link = db.prepare_cached("INSERT INTO links VALUES (?, ?, ?)")?;
        link.execute(params![space, target.as_bytes(), signed(seq)])?;
    }
    Ok(())
}

/// The stored bytes of a row of [`COLUMNS`].
pub(super) fn weight(row: &Row<'_>) -> Result<usize> {
    Ok(blob(row, 11)?.len() + blob(row, 12)?.len())
}

fn blob<'a>(row: &'a Row<'_>, column: usize) -> Result<&'a [u8]> {
    Ok(row.get_ref(column)?.as_blob_or_null().map_err(malformed)?.unwrap_or_default())
}

pub(super) fn decode(row: &Row<'_>) -> Result<Stored> {
    let bytes =
        |column| row.get_ref(column)?.as_bytes_or_null().map(|bytes| bytes.map(Cow::from)).map_err(malformed);
    let seq = row.get(0)?;
    let changed = || malformed(format!("record {seq} does not match its checksum"));
    let columns = Columns {
        seq,
        id: bytes(1)?.unwrap_or_default(),
        kind: row.get(2)?,
        source: row.get(3)?,
        said: row.get(4)?,
        said_nanos: row.get(5)?,
        said_offset: row.get(6)?,
        said_basis: row.get(7)?,
        stored: row.get(8)?,
        channel: bytes(9)?.unwrap_or_default(),
        batch: bytes(10)?,
        body: checksum::removed(blob(row, 11)?).ok_or_else(changed)?,
        unknown: bytes(12)?,
    };
    columns.decode().map_err(malformed)
}
