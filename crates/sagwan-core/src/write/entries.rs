//! Writing: the way from a caller's words to a stored record.

use std::collections::HashMap;

use serde::Serialize;

use crate::handle::SpaceHandle;
use crate::ledger::{Body, EntryBody, Erasure, Id, Kind, NewEntry, Origin, Record, entry_id};
use crate::store::Appended;
use crate::{Error, ErrorKind, Result};

/// What [`Space::add`](crate::Space::add) did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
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

/// Stores a message, and returns once it is durable.
pub(crate) fn add(space: &SpaceHandle, mut entry: NewEntry) -> Result<Added> {
    let (mut record, masked) = checked(space, &entry)?;
    if record.entry().is_some_and(|body| body.key.is_some()) {
        let new = append_keyed(space, &record)?;
        return Ok(Added { id: record.id, new, masked });
    }
    entry.at.get_or_insert(record.at.into());
    let mut occurrence = 0;
    loop {
        record.id = entry_id(&entry, Origin::Occurrence(occurrence));
        if space.append(std::slice::from_ref(&record))? == [Appended::Added] {
            return Ok(Added { id: record.id, new: true, masked });
        }
        occurrence = next_free(space, &entry, occurrence)?;
    }
}

/// Stores messages in one transaction, so that a failure leaves none of them.
pub(crate) fn add_all(space: &SpaceHandle, entries: Vec<NewEntry>) -> Result<Vec<Added>> {
    let (mut added, mut waiting) = (Vec::new(), Vec::new());
    for mut entry in entries {
        let (record, masked) = checked(space, &entry)?;
        if record.entry().is_some_and(|body| body.key.is_some()) {
            return Err(Error::invalid("an entry with a key cannot be added with others: add it by itself"));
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
            if is_taken(space, entry, occurrence)? {
                occurrence = next_free(space, entry, occurrence)?;
            }
            last_taken.insert(first, occurrence);
            record.id = entry_id(entry, Origin::Occurrence(occurrence));
            added[*place].id = record.id;
        }
        let records: Vec<_> = waiting.iter().map(|(_, _, record)| record.clone()).collect();
        let mut outcomes = space.append(&records)?.into_iter();
        waiting.retain(|_| outcomes.next() != Some(Appended::Added));
    }
    Ok(added)
}

/// The masked record of a message that may be added, and the rules that found a secret in it.
fn checked(space: &SpaceHandle, entry: &NewEntry) -> Result<(Record, Vec<String>)> {
    entry.check_limits()?;
    if entry.text.trim().is_empty() {
        return Err(Error::invalid("the text is empty: there is nothing to remember"));
    }
    let mut record = unmasked_entry(space, entry.clone(), entry_id(entry, Origin::Occurrence(0)), None)?;
    let masked = space.mask(&mut record)?.into_iter().collect();
    check_replaced(space, &record)?;
    Ok((record, masked))
}

fn is_taken(space: &SpaceHandle, entry: &NewEntry, occurrence: u64) -> Result<bool> {
    let id = entry_id(entry, Origin::Occurrence(occurrence));
    Ok(!space.store().by_id(&space.name, &[id, Erasure::id_for(id)])?.is_empty())
}

/// A free occurrence number that follows a taken one, found in logarithmic time.
fn next_free(space: &SpaceHandle, entry: &NewEntry, mut taken: u64) -> Result<u64> {
    let is_taken = |occurrence| is_taken(space, entry, occurrence);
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

fn append_keyed(space: &SpaceHandle, record: &Record) -> Result<bool> {
    let id = record.id;
    let message = match space.append(std::slice::from_ref(record))?.as_slice() {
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
fn check_replaced(space: &SpaceHandle, record: &Record) -> Result<()> {
    let Some(id) = record.entry().and_then(|body| body.replaces) else { return Ok(()) };
    match space.store().by_id(&space.name, &[id])?.pop().filter(|old| old.record.kind() == Kind::Entry) {
        None => {
            Err(Error::new(ErrorKind::NotFound, format!("there is no entry {id} to replace in this space")))
        }
        Some(old) if old.record.source > record.source => {
            let (old, new) = (old.record.source, record.source);
            let message = format!("an entry from the source {new} cannot replace one from the source {old}");
            Err(Error::new(ErrorKind::Forbidden, message))
        }
        Some(_) => Ok(()),
    }
}

/// The record of a message: within the ceiling and the limits, and masked.
pub(crate) fn entry_record(
    space: &SpaceHandle,
    entry: NewEntry,
    id: Id,
    batch: Option<String>,
) -> Result<Record> {
    entry.check_limits()?;
    let mut record = unmasked_entry(space, entry, id, batch)?;
    space.mask(&mut record)?;
    Ok(record)
}

fn unmasked_entry(space: &SpaceHandle, entry: NewEntry, id: Id, batch: Option<String>) -> Result<Record> {
    let NewEntry { text, at, source, speaker, session, scope, key, replaces, meta, position, unknown } =
        entry;
    let [speaker, session, scope, key] = [speaker, session, scope, key].map(|s| s.filter(|s| !s.is_empty()));
    let meta = meta.filter(|meta| !meta.is_null());
    let body = Body::Entry(EntryBody { text, speaker, session, scope, key, position, replaces, meta });
    let mut record = space.record(id, space.permit(source)?, space.memory.time(at)?, body, batch);
    // An export is flat, so a field of the origin must not pass for one of the record's own.
    let apart = |name: String| if Kind::Entry.knows(&name) { format!("origin_{name}") } else { name };
    record.unknown = unknown.into_iter().map(|(name, value)| (apart(name), value)).collect();
    Ok(record)
}
