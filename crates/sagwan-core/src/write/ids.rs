//! Settles the id under which a message is stored, in the light of what the space holds.

use std::collections::{HashMap, HashSet};

use crate::handle::SpaceHandle;
use crate::ledger::{Body, Erasure, Fingerprint, Id, Outline, Record};
use crate::store::Stored;
use crate::{Result, query};

/// Gives each message the id that it had when it last came, under whichever masking rules. Each is paired with
/// the id that it would have if nothing were masked. Returns the fingerprints to store with those that are new.
pub(crate) fn settle_ids(space: &SpaceHandle, messages: Vec<(&mut Record, Id)>) -> Result<Vec<Record>> {
    let find = |ids: Vec<Id>| -> Result<HashMap<Id, Record>> {
        let found = space.store().by_id(&space.name, &ids)?;
        Ok(found.into_iter().map(|stored| (stored.record.id, stored.record)).collect())
    };
    let masked = messages.iter().filter(|(record, unmasked)| record.id != *unmasked);
    let traces = masked.flat_map(|(_, unmasked)| [*unmasked, Erasure::id_for(*unmasked)]);
    let known =
        find(messages.iter().map(|(_, unmasked)| Fingerprint::id_for(*unmasked)).chain(traces).collect())?;

    let mut fingerprints = Vec::new();
    for (record, unmasked) in messages {
        let fingerprint = Fingerprint::id_for(unmasked);
        if let Some(Record { body: Body::Fingerprint(earlier), .. }) = known.get(&fingerprint) {
            record.id = earlier.entry;
        } else if known.contains_key(&unmasked) || known.contains_key(&Erasure::id_for(unmasked)) {
            record.id = unmasked;
        } else if record.id != unmasked {
            fingerprints.push(fingerprint_of(space, record, unmasked));
        }
    }
    Ok(fingerprints)
}

/// It has the entry's batch, so that an undo takes both.
pub(super) fn fingerprint_of(space: &SpaceHandle, entry: &Record, unmasked: Id) -> Record {
    let body = Body::Fingerprint(Fingerprint { entry: entry.id });
    space.record(Fingerprint::id_for(unmasked), entry.source, entry.at, body, entry.batch.clone())
}

/// The erasures that stand in the way of `records`, but that a merge brought and that were made for other
/// entries with the same keys.
pub(crate) fn unrelated_erasures<'a>(
    space: &SpaceHandle,
    records: impl Iterator<Item = &'a Record>,
) -> Result<Vec<Id>> {
    let keyed = records.filter(|record| record.entry().is_some_and(|entry| entry.key.is_some()));
    let keyed: HashMap<Id, &Record> = keyed.map(|record| (Erasure::id_for(record.id), record)).collect();
    let mut erasures = space.store().by_id(&space.name, &Vec::from_iter(keyed.keys().copied()))?;
    erasures.retain(|Stored { record, .. }| {
        let Body::Erasure(Erasure { made_for: Some(outline), .. }) = &record.body else { return false };
        Outline::of(keyed[&record.id]).is_some_and(|entry| entry.is_other(outline))
    });
    let merges = if erasures.is_empty() { Vec::new() } else { query::merges(space, None)? };
    let merged = erasures.iter().filter(|stored| query::is_merged(&merges, stored.seq));
    Ok(Vec::from_iter(merged.map(|stored| stored.record.id).collect::<HashSet<_>>()))
}
