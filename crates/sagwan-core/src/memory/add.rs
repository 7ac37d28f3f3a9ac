//! Writing: the way from a caller's words to a stored record.

use std::collections::HashMap;

use jiff::Timestamp;
use serde::Serialize;

use super::Space;
use crate::dates::SaidAt;
use crate::ledger::{Body, EntryBody, Erasure, Id, Kind, Masked, NewEntry, Origin, Record, Source, entry_id};
use crate::store::Appended;
use crate::{Error, ErrorKind, Result};

/// What [`Space::add`] did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Added {
    /// The entry's id.
    pub id: Id,
    /// False if its key and text were stored already.
    pub new: bool,
    /// The names of the masking rules that found a secret in it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub masked: Vec<String>,
}

impl Space {
    /// Stores a message, and returns once it is durable.
    ///
    /// Without a key it is always a new entry. With a known key and the same text, nothing is added. A known
    /// key with other text, or the key of a forgotten entry, is a [`Conflict`](ErrorKind::Conflict).
    pub fn add(&self, mut entry: NewEntry) -> Result<Added> {
        let (mut record, masked) = self.checked(&entry)?;
        if record.entry().is_some_and(|body| body.key.is_some()) {
            let new = self.append_keyed(&record)?;
            return Ok(Added { id: record.id, new, masked });
        }
        entry.at.get_or_insert(record.at.into());
        let mut occurrence = 0;
        loop {
            record.id = entry_id(&entry, Origin::Occurrence(occurrence));
            if self.append(std::slice::from_ref(&record))? == [Appended::Added] {
                return Ok(Added { id: record.id, new: true, masked });
            }
            occurrence = self.next_free(&entry, occurrence)?;
        }
    }

    /// Stores messages in one transaction, so that a failure leaves none of them. Each is a new entry, and so
    /// none may have a key.
    pub fn add_all(&self, entries: Vec<NewEntry>) -> Result<Vec<Added>> {
        let (mut added, mut waiting) = (Vec::new(), Vec::new());
        for mut entry in entries {
            let (record, masked) = self.checked(&entry)?;
            if record.entry().is_some_and(|body| body.key.is_some()) {
                return Err(Error::invalid(
                    "an entry with a key cannot be added with others: add it by itself",
                ));
            }
            entry.at.get_or_insert(record.at.into());
            waiting.push((added.len(), entry, record.clone()));
            added.push(Added { id: record.id, new: true, masked });
        }
        // A second round is only for an id that another writer took meanwhile, with the very same message.
        while !waiting.is_empty() {
            let mut last_taken = HashMap::new();
            for (place, entry, record) in &mut waiting {
                let first = entry_id(entry, Origin::Occurrence(0));
                let mut occurrence = last_taken.get(&first).map_or(0, |last| last + 1);
                if self.is_taken(entry, occurrence)? {
                    occurrence = self.next_free(entry, occurrence)?;
                }
                last_taken.insert(first, occurrence);
                record.id = entry_id(entry, Origin::Occurrence(occurrence));
                added[*place].id = record.id;
            }
            let records: Vec<_> = waiting.iter().map(|(_, _, record)| record.clone()).collect();
            let mut outcomes = self.append(&records)?.into_iter();
            waiting.retain(|_| outcomes.next() != Some(Appended::Added));
        }
        Ok(added)
    }

    /// The masked record of a message that may be added, and the rules that found a secret in it.
    fn checked(&self, entry: &NewEntry) -> Result<(Record, Vec<String>)> {
        entry.check_limits()?;
        if entry.text.trim().is_empty() {
            return Err(Error::invalid("the text is empty: there is nothing to remember"));
        }
        let mut record = self.unmasked_entry(entry.clone(), entry_id(entry, Origin::Occurrence(0)), None)?;
        let masked = self.mask(&mut record)?.into_iter().collect();
        self.check_replaced(&record)?;
        Ok((record, masked))
    }

    fn is_taken(&self, entry: &NewEntry, occurrence: u64) -> Result<bool> {
        let id = entry_id(entry, Origin::Occurrence(occurrence));
        Ok(!self.store().by_id(&self.name, &[id, Erasure::id_for(id)])?.is_empty())
    }

    /// A free occurrence number that follows a taken one, found in logarithmic time.
    fn next_free(&self, entry: &NewEntry, mut taken: u64) -> Result<u64> {
        let is_taken = |occurrence| self.is_taken(entry, occurrence);
        let mut free = taken + 1;
        while is_taken(free)? {
            (taken, free) = (free, free * 2);
        }
        while free - taken > 1 {
            let middle = taken.midpoint(free);
            *if is_taken(middle)? { &mut taken } else { &mut free } = middle;
        }
        Ok(free)
    }

    fn append_keyed(&self, record: &Record) -> Result<bool> {
        let id = record.id;
        let message = match self.append(std::slice::from_ref(record))?.as_slice() {
            [Appended::Added] => return Ok(true),
            [Appended::Known] => return Ok(false),
            [Appended::Erased] => {
                "the entry with this key was forgotten, and stays so: use another key".to_owned()
            }
            _ => format!(
                "this key is stored already with other text, as {id}: use another key, and to correct that \
                 entry name it as the one that is replaced"
            ),
        };
        Err(Error::new(ErrorKind::Conflict, message))
    }

    /// An edit needs an entry to replace, and the right to speak for its source.
    fn check_replaced(&self, record: &Record) -> Result<()> {
        let Some(id) = record.entry().and_then(|body| body.replaces) else { return Ok(()) };
        match self.store().by_id(&self.name, &[id])?.pop().filter(|old| old.record.kind() == Kind::Entry) {
            None => Err(Error::new(
                ErrorKind::NotFound,
                format!("there is no entry {id} to replace in this space"),
            )),
            Some(old) if old.record.source > record.source => {
                let (old, new) = (old.record.source, record.source);
                let message =
                    format!("an entry from the source {new} cannot replace one from the source {old}");
                Err(Error::new(ErrorKind::Forbidden, message))
            }
            Some(_) => Ok(()),
        }
    }

    /// A record that comes by this space's channel, stored now. It is neither masked nor checked.
    pub(crate) fn record(
        &self,
        id: Id,
        source: Source,
        at: SaidAt,
        body: Body,
        batch: Option<String>,
    ) -> Record {
        let now = self.memory.now();
        // Stores keep this time to the microsecond.
        let stored_at = Timestamp::from_microsecond(now.as_microsecond()).unwrap_or(now);
        Record {
            id,
            source,
            channel: self.channel.clone(),
            batch,
            at,
            stored_at,
            body,
            unknown: Default::default(),
        }
    }

    /// The record of a message: within the ceiling and the limits, and masked.
    pub(crate) fn entry_record(&self, entry: NewEntry, id: Id, batch: Option<String>) -> Result<Record> {
        entry.check_limits()?;
        let mut record = self.unmasked_entry(entry, id, batch)?;
        self.mask(&mut record)?;
        Ok(record)
    }

    fn unmasked_entry(&self, entry: NewEntry, id: Id, batch: Option<String>) -> Result<Record> {
        let NewEntry { text, at, source, speaker, session, scope, key, replaces, meta, position, unknown } =
            entry;
        let [speaker, session, scope, key] =
            [speaker, session, scope, key].map(|s| s.filter(|s| !s.is_empty()));
        let meta = meta.filter(|meta| !meta.is_null());
        let body = Body::Entry(EntryBody { text, speaker, session, scope, key, position, replaces, meta });
        let mut record = self.record(id, self.permit(source)?, self.memory.time(at)?, body, batch);
        // An export is flat, so a field of the origin must not pass for one of the record's own.
        let apart = |name: String| if Kind::Entry.knows(&name) { format!("origin_{name}") } else { name };
        record.unknown = unknown.into_iter().map(|(name, value)| (apart(name), value)).collect();
        Ok(record)
    }

    /// Masks the secrets in every field of a record, and names the rules that found one.
    pub(crate) fn mask(&self, record: &mut Record) -> Result<Masked> {
        self.memory.masker()?.record(record)
    }

    /// Appends in one transaction, and after an erasure purges the caches too.
    pub(crate) fn append(&self, records: &[Record]) -> Result<Vec<Appended>> {
        let outcomes = self.store().append(&self.name, records);
        // An append can fail after its erasure took effect.
        let erases = records.iter().any(|record| record.kind() == Kind::Erasure);
        let purged = if erases { self.purge_caches() } else { Ok(()) };
        outcomes.and_then(|outcomes| purged.map(|()| outcomes))
    }
}
