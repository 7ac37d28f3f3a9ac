//! A record as a row, and back.

use jiff::Timestamp;
use jiff::tz::Offset;
use rusqlite::types::Type;
use rusqlite::{Connection, Error, Result, Row, params};

use crate::dates::{Basis, SaidAt};
use crate::ledger::{Body, Channel, Id, Kind, Record, Source};
use crate::store::{Seq, Stored};

/// What [`decode`] reads, from `records r` and `contents c`.
pub(super) const COLUMNS: &str = "r.seq, r.id, r.kind, r.source, r.said, r.said_nanos, r.said_offset, \
    r.said_basis, r.stored, r.channel, r.batch, c.bytes, c.unknown";

/// A value that is stored as its place in a list. The lists are part of the format: they only grow.
pub(super) trait Coded: Copy + PartialEq + 'static {
    const BY_CODE: &'static [Self];

    fn code(self) -> i64 {
        Self::BY_CODE.iter().take_while(|other| **other != self).count() as i64
    }

    fn at(row: &Row<'_>, column: usize) -> Result<Self> {
        let code: u8 = row.get(column)?;
        Self::BY_CODE
            .get(usize::from(code))
            .copied()
            .ok_or(Error::IntegralValueOutOfRange(column, code.into()))
    }

    /// One bit for each of `wanted`, or all bits if it is empty.
    fn bits(wanted: &[Self]) -> i64 {
        if wanted.is_empty() { -1 } else { wanted.iter().fold(0, |bits, one| bits | 1 << one.code()) }
    }
}

impl Coded for Kind {
    const BY_CODE: &'static [Self] =
        &[Self::Entry, Self::Claim, Self::Alias, Self::Decision, Self::Retraction, Self::Erasure];
}

impl Coded for Source {
    const BY_CODE: &'static [Self] = &[Self::External, Self::Tool, Self::Agent, Self::User];
}

impl Coded for Basis {
    const BY_CODE: &'static [Self] = &[Self::Given, Self::AssumedOffset, Self::AssumedTime];
}

/// A count as SQLite's signed integer. Any count that does not fit stands for "no bound".
pub(super) fn signed(number: u64) -> i64 {
    i64::try_from(number).unwrap_or(i64::MAX)
}

pub(super) fn unsigned(row: &Row<'_>, column: usize) -> Result<u64> {
    row.get(column).map(i64::cast_unsigned)
}

pub(super) fn tag(label: Option<&String>) -> Option<i16> {
    label.map(|label| crc32fast::hash(label.as_bytes()) as i16)
}

pub(super) fn timestamp(row: &Row<'_>, column: usize) -> Result<Timestamp> {
    Timestamp::from_microsecond(row.get(column)?).map_err(malformed)
}

fn malformed(cause: impl std::error::Error + Send + Sync + 'static) -> Error {
    Error::FromSqlConversionFailure(0, Type::Blob, Box::new(cause))
}

/// Appends to `contents`, and returns the row's number.
pub(super) fn insert_content(db: &Connection, bytes: &[u8], unknown: Option<&[u8]>) -> Result<i64> {
    db.prepare_cached("INSERT INTO contents (bytes, unknown) VALUES (?, ?)")?.insert(params![bytes, unknown])
}

pub(super) fn insert(db: &Connection, space: i64, seq: Seq, record: &Record) -> Result<()> {
    let body = serde_json::to_vec(&record.body).map_err(malformed)?;
    let unknown = (!record.unknown.is_empty()).then(|| serde_json::to_vec(&record.unknown));
    let content = insert_content(db, &body, unknown.transpose().map_err(malformed)?.as_deref())?;
    let (entry, said) = (record.entry(), record.at.instant());
    db.prepare_cached("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
        .execute(params![
        space,
        signed(seq),
        record.id.as_bytes(),
        record.kind().code(),
        record.source.code(),
        said.as_microsecond(),
        said.subsec_nanosecond() % 1000,
        record.at.offset().seconds(),
        record.at.basis().code(),
        record.stored_at.as_microsecond(),
        record.channel.as_str(),
        record.batch,
        content,
        entry.map_or(0, |entry| entry.text.len() as i64),
        tag(record.batch.as_ref()),
        tag(entry.and_then(|entry| entry.speaker.as_ref())),
        tag(entry.and_then(|entry| entry.session.as_ref())),
        tag(entry.and_then(|entry| entry.scope.as_ref())),
    ])?;
    for target in record.cites().iter().chain(entry.and_then(|entry| entry.replaces.as_ref())) {
        let mut link = db.prepare_cached("INSERT OR IGNORE INTO links VALUES (?, ?, ?)")?;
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
    let nanos = i128::from(row.get::<_, i64>(4)?) * 1000 + i128::from(row.get::<_, i64>(5)?);
    let said = Timestamp::from_nanosecond(nanos).map_err(malformed)?;
    let offset = Offset::from_seconds(row.get(6)?).map_err(malformed)?;
    let mut body = serde_json::Deserializer::from_slice(blob(row, 11)?);
    let record = Record {
        id: Id::from_bytes(row.get(1)?),
        source: Source::at(row, 3)?,
        channel: Channel::new(row.get::<_, String>(9)?),
        batch: row.get(10)?,
        at: SaidAt::new(said, offset, Basis::at(row, 7)?),
        stored_at: timestamp(row, 8)?,
        body: Body::read(Kind::at(row, 2)?, &mut body).map_err(malformed)?,
        unknown: match blob(row, 12)? {
            [] => serde_json::Map::new(),
            fields => serde_json::from_slice(fields).map_err(malformed)?,
        },
    };
    Ok(Stored { seq: unsigned(row, 0)?, record })
}
