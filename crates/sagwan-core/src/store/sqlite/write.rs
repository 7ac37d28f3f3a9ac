//! The changes to one space within one transaction.

use rusqlite::{Connection, OptionalExtension, Result, params};

use super::read;
use super::row::{self, coded, unsigned};
use crate::ledger::{Body, Erasure, Id, Kind, Record, SpaceName};
use crate::store::row::{Counts, signed};
use crate::store::{Appended, Seq};

/// A space's row, as it changes. Nothing counts until [`Writer::finish`] has written it back.
pub(super) struct Writer<'a> {
    db: &'a Connection,
    pub space: i64,
    pub counts: Counts,
}

impl<'a> Writer<'a> {
    /// Starts on a space, which is created if need be.
    pub fn start(db: &'a Connection, name: &SpaceName) -> Result<Self> {
        if read::space_key(db, name)?.is_none() {
            let mut create = db.prepare_cached("INSERT INTO spaces (name, epoch) VALUES (?, random())")?;
            create.execute([name.as_str()])?;
        }
        db.prepare_cached(
            "SELECT space, seq, removals, entries, erasures, written_at FROM spaces WHERE name = ?",
        )?
        .query_row([name.as_str()], |row| {
            Ok(Self { db, space: row.get(0)?, counts: Counts::read(|column| row.get(column + 1))? })
        })
    }

    pub fn finish(self) -> Result<()> {
        let Self { db, space, counts: Counts { seq, removals, entries, erasures, written_at } } = self;
        db.prepare_cached(
            "UPDATE spaces SET seq = ?, removals = ?, entries = ?, erasures = ?, written_at = ? WHERE space = ?",
        )?
        .execute(params![signed(seq), removals, entries, erasures, written_at, space])?;
        Ok(())
    }

    pub fn append(&mut self, record: &Record) -> Result<Appended> {
        if let Body::Erasure(erasure) = &record.body {
            if self.is_erased(erasure.target)? {
                return Ok(Appended::Known);
            }
            // A file may give any record any id. One that sits on this erasure's id must not block it.
            self.remove(record.id)?;
            if !matches!(self.find(erasure.target)?, Some((_, Kind::Erasure))) {
                self.remove(erasure.target)?;
            }
        } else {
            for id in [record.id].iter().chain(record.cites()) {
                if self.is_erased(*id)? {
                    return Ok(Appended::Erased);
                }
            }
            if let Some((seq, _)) = self.find(record.id)? {
                let stored = read::by_column(self.db, self.space, "seq", [signed(seq)])?;
                let same = stored.iter().any(|stored| stored.record.says_the_same(record));
                return Ok(if same { Appended::Known } else { Appended::Differs });
            }
        }
        self.insert(self.counts.seq + 1, record).map(|()| Appended::Added)
    }

    pub fn insert(&mut self, seq: Seq, record: &Record) -> Result<()> {
        self.counts.add(seq, record);
        row::insert(self.db, self.space, seq, record)
    }

    /// Takes out a record, and the claims that cite it.
    pub fn remove(&mut self, id: Id) -> Result<()> {
        if let Some((seq, kind)) = self.find(id)? {
            self.remove_row(seq, kind)?;
        }
        let linked = read::linked_to(self.db, self.space, id)?;
        for stored in read::by_column(self.db, self.space, "seq", linked.into_iter().map(signed))? {
            if stored.record.cites().contains(&id) {
                self.remove_row(stored.seq, stored.record.kind())?;
            }
        }
        Ok(())
    }

    fn remove_row(&mut self, seq: Seq, kind: Kind) -> Result<()> {
        for sql in [
            "UPDATE contents SET bytes = NULL, unknown = NULL \
             WHERE content = (SELECT content FROM records WHERE space = ? AND seq = ?)",
            "UPDATE contents SET bytes = NULL \
             WHERE content IN (SELECT content FROM vectors WHERE space = ? AND seq = ?)",
            "DELETE FROM records WHERE space = ? AND seq = ?",
            "DELETE FROM vectors WHERE space = ? AND seq = ?",
            "DELETE FROM links INDEXED BY links_by_seq WHERE space = ? AND seq = ?",
        ] {
            self.db.prepare_cached(sql)?.execute([self.space, signed(seq)])?;
        }
        self.counts.take(kind);
        let mut log = self.db.prepare_cached("INSERT INTO removals VALUES (?, ?, ?)")?;
        log.execute([self.space, self.counts.removals, signed(seq)]).map(drop)
    }

    fn find(&self, id: Id) -> Result<Option<(Seq, Kind)>> {
        self.db
            .prepare_cached("SELECT seq, kind FROM records WHERE space = ? AND id = ?")?
            .query_row(params![self.space, id.as_bytes()], |row| Ok((unsigned(row, 0)?, coded(row, 1)?)))
            .optional()
    }

    fn is_erased(&self, id: Id) -> Result<bool> {
        Ok(self.counts.erasures > 0 && matches!(self.find(Erasure::id_for(id))?, Some((_, Kind::Erasure))))
    }
}

/// Takes out all of a space, and the space itself.
pub(super) fn clear(db: &Connection, space: i64) -> Result<()> {
    for table in ["records", "vectors"] {
        let contents = format!("SELECT content FROM {table} WHERE space = ?");
        db.execute(
            &format!("UPDATE contents SET bytes = NULL, unknown = NULL WHERE content IN ({contents})"),
            [space],
        )?;
    }
    for table in ["records", "vectors", "links", "removals", "settings", "spaces"] {
        db.execute(&format!("DELETE FROM {table} WHERE space = ?"), [space])?;
    }
    Ok(())
}
