//! The changes to one space within one transaction, made in bulk.
//!
//! The transaction holds the space's lock, so what it has read stays true. It needs no unique index and no
//! `ON CONFLICT`, which tables sharded by postgres_fdw do not have.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::connection::{Connection, Value};
use super::error::Outcome;
use super::key::{Key, key, name_start};
use super::read;
use crate::ledger::{Body, Erasure, Id, Kind, Record, SpaceName};
use crate::store::row::{Coded, Columns, Counts, links, signed, tags, text_bytes};
use crate::store::{Appended, Seq, StoredVectors};

/// A space's row, as it changes. Nothing counts until [`Writer::finish`] has written it back.
pub(super) struct Writer<'a> {
    db: &'a Connection,
    space: Key,
    pub counts: Counts,
}

impl<'a> Writer<'a> {
    /// Starts on a space, which is created if need be.
    pub fn start(db: &'a Connection, name: &SpaceName) -> Outcome<Self> {
        let space = key(name);
        let sql = "SELECT seq, removals, entries, erasures, written_at FROM sagwan_spaces WHERE space = $1 FOR UPDATE";
        let Some(row) = db.query(sql, &[&space])?.pop() else {
            db.query(
                "INSERT INTO sagwan_spaces VALUES ($1, $2, $3, (random() * 9e18)::bigint, 0, 0, 0, 0, 0)",
                &[&space, &name.as_str().as_bytes(), &name_start(name.as_str())],
            )?;
            return Ok(Self { db, space, counts: Counts::default() });
        };
        Ok(Self { db, space, counts: Counts::read(|column| row.try_get(column))? })
    }

    /// Writes even if nothing changed. The commit of a retry then waits for the standby, which may not yet have
    /// the record that the retry found.
    pub fn finish(self) -> Outcome<()> {
        let Self { db, space, counts: Counts { seq, removals, entries, erasures, written_at } } = self;
        let sql = "UPDATE sagwan_spaces SET seq = $2, removals = $3, entries = $4, erasures = $5, written_at = $6 \
            WHERE space = $1";
        db.query(sql, &[&space, &signed(seq), &removals, &entries, &erasures, &written_at]).map(drop)
    }

    pub fn append(&mut self, records: &[Record]) -> Outcome<Vec<Appended>> {
        let mut outcomes = Vec::with_capacity(records.len());
        // Within a run of erasures, or of other records, no record changes what the store says of the next.
        for run in records.chunk_by(|a, b| target(a).is_some() == target(b).is_some()) {
            let judged = self.judge(run)?;
            let added = run.iter().zip(&judged).filter(|(_, outcome)| **outcome == Appended::Added);
            let added: Vec<_> = (self.counts.seq + 1..).zip(added.map(|(record, _)| record)).collect();
            // A file may give any record any id. One that sits on an erasure's id must not block it.
            let doomed = added.iter().filter_map(|(_, record)| Some([target(record)?, record.id]));
            self.remove_if(&doomed.flatten().collect::<Vec<_>>(), |kind| kind != Kind::Erasure)?;
            self.insert(&added)?;
            outcomes.extend(judged);
        }
        Ok(outcomes)
    }

    fn judge(&self, run: &[Record]) -> Outcome<Vec<Appended>> {
        let erasures_of = |record: &Record| -> Vec<Id> {
            let ids = [&record.id].into_iter().chain(record.cites()).filter(|_| self.counts.erasures > 0);
            ids.map(|&id| Erasure::id_for(id)).collect()
        };
        let wanted: HashSet<Id> = run.iter().flat_map(erasures_of).chain(run.iter().map(|r| r.id)).collect();
        let stored = match self.counts.seq {
            0 => Vec::new(),
            _ => read::by_id(self.db, &self.space, &Vec::from_iter(wanted))?,
        };
        let mut known: HashMap<Id, &Record> = stored.iter().map(|s| (s.record.id, &s.record)).collect();
        let outcomes = run.iter().map(|record| {
            let is_erasure = |id: &Id| known.get(id).is_some_and(|found| target(found).is_some());
            let outcome = match (target(record), known.get(&record.id)) {
                (Some(_), _) if is_erasure(&record.id) => Appended::Known,
                (None, _) if erasures_of(record).iter().any(is_erasure) => Appended::Erased,
                (None, Some(old)) if old.says_the_same(record) => Appended::Known,
                (None, Some(_)) => Appended::Differs,
                _ => Appended::Added,
            };
            if outcome == Appended::Added {
                known.insert(record.id, record);
            }
            outcome
        });
        Ok(outcomes.collect())
    }

    /// Stores records under these numbers, which rise.
    pub fn insert(&mut self, records: &[(Seq, &Record)]) -> Outcome<()> {
        if records.is_empty() {
            return Ok(());
        }
        let rows =
            records.iter().map(|(seq, record)| Columns::of(*seq, record)).collect::<Result<Vec<_>, _>>()?;
        let mut numbers: [Vec<Option<i64>>; 13] = Default::default();
        let mut bytes: [Vec<Option<&[u8]>>; 5] = Default::default();
        let (mut targets, mut linking) = (Vec::new(), Vec::new());
        for (row, (seq, record)) in rows.iter().zip(records) {
            let small = [row.kind, row.source, row.said_nanos, row.said_basis].map(i64::from);
            let given = [row.seq, row.said, row.stored, row.said_offset.into(), text_bytes(record)];
            let values =
                given.into_iter().chain(small).map(Some).chain(tags(record).map(|tag| tag.map(i64::from)));
            numbers.iter_mut().zip(values).for_each(|(column, value)| column.push(value));
            let values = [
                Some(&row.id),
                Some(&row.channel),
                row.batch.as_ref(),
                Some(&row.body),
                row.unknown.as_ref(),
            ];
            bytes.iter_mut().zip(values).for_each(|(column, value)| column.push(value.map(|value| &**value)));
            for target in links(record) {
                targets.push(target.as_bytes().as_slice());
                linking.push(row.seq);
            }
            self.counts.add(*seq, record);
        }
        let mut values: Vec<&dyn Value> = vec![&self.space];
        values.extend(numbers.iter().map(|column| column as &dyn Value));
        values.extend(bytes.iter().map(|column| column as &dyn Value));
        self.db.query(
            "INSERT INTO sagwan_records (space, seq, said, stored, said_offset, text_bytes, kind, source, said_nanos, \
             said_basis, batch_tag, speaker_tag, session_tag, scope_tag, id, channel, batch, body, unknown) \
             SELECT $1, * FROM unnest($2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19)",
            &values,
        )?;
        if !targets.is_empty() {
            self.db.query(
                "INSERT INTO sagwan_links SELECT $1, * FROM unnest($2, $3)",
                &[&self.space, &targets, &linking],
            )?;
        }
        Ok(())
    }

    /// Takes out records, and the claims that cite them.
    pub fn remove(&mut self, ids: &[Id]) -> Outcome<()> {
        self.remove_if(ids, |_| true)
    }

    fn remove_if(&mut self, ids: &[Id], may_go: impl Fn(Kind) -> bool) -> Outcome<()> {
        if ids.is_empty() {
            return Ok(());
        }
        let mut doomed = BTreeMap::new();
        for row in read::look_up(self.db, &self.space, "seq, kind", ("records", "id"), &read::id_list(ids))? {
            doomed.insert(row.try_get::<_, i64>(0)?, Kind::from_code(row.try_get(1)?)?);
        }
        doomed.retain(|_, kind| may_go(*kind));
        let linked = read::linked_to(self.db, &self.space, ids)?;
        doomed.extend(
            linked.iter().filter(|s| !s.record.cites().is_empty()).map(|s| (signed(s.seq), s.record.kind())),
        );
        let seqs: Vec<i64> = doomed.keys().copied().collect();
        let Some((first, last)) = seqs.first().zip(seqs.last()) else { return Ok(()) };
        for table in ["records", "vectors", "links"] {
            let sql = format!(
                "DELETE FROM sagwan_{table} WHERE space = $1 AND seq = ANY($2) AND seq BETWEEN $3 AND $4"
            );
            self.db.query(&sql, &[&self.space, &seqs, first, last])?;
        }
        self.db.query(
            "INSERT INTO sagwan_removals SELECT $1, $2 + place, seq FROM unnest($3) WITH ORDINALITY gone(seq, place)",
            &[&self.space, &self.counts.removals, &seqs],
        )?;
        doomed.into_values().for_each(|kind| self.counts.take(kind));
        Ok(())
    }
}

fn target(record: &Record) -> Option<Id> {
    if let Body::Erasure(erasure) = &record.body { Some(erasure.target) } else { None }
}

/// Keeps the vectors of the records that are still there and have none.
pub(super) fn put_vectors(
    db: &Connection,
    space: &Key,
    model: &[u8],
    vectors: &[StoredVectors],
) -> Outcome<()> {
    let seqs: Vec<i64> = vectors.iter().map(|(seq, _)| signed(*seq)).collect();
    let mut open: HashSet<Seq> =
        read::numbers(&read::look_up(db, space, "seq", ("records", "seq"), &seqs)?)?.into_iter().collect();
    for row in read::look_up(db, space, "seq, model", ("vectors", "seq"), &seqs)? {
        if row.try_get::<_, &[u8]>(1)? == model {
            open.remove(&read::unsigned(&row, 0)?);
        }
    }
    let (seqs, bytes): (Vec<i64>, Vec<&[u8]>) = vectors
        .iter()
        .filter(|(seq, _)| open.remove(seq))
        .map(|(seq, bytes)| (signed(*seq), &bytes[..]))
        .unzip();
    let sql = "INSERT INTO sagwan_vectors SELECT $1, seq, $2, bytes FROM unnest($3, $4) given(seq, bytes)";
    db.query(sql, &[space, &model, &seqs, &bytes]).map(drop)
}

/// Takes out all of a space, and the space itself.
pub(super) fn clear(db: &Connection, space: &Key) -> Outcome<()> {
    ["spaces", "records", "vectors", "links", "removals", "settings"].iter().try_for_each(|table| {
        db.query(&format!("DELETE FROM sagwan_{table} WHERE space = $1"), &[space]).map(drop)
    })
}
