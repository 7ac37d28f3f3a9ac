//! What tells a message apart from others with the same words, when its origin gave it no id.

use std::collections::{HashMap, HashSet};

use crate::ledger::{Id, NewEntry, Origin};

/// Counts how often each hash was seen, in about a dozen bytes for one that is seen once.
pub(crate) struct Occurrences {
    /// Many small sets, since a set that grows holds its old and its new table at once.
    seen: Vec<HashSet<u64>>,
    repeats: HashMap<u64, u64>,
}

impl Occurrences {
    pub fn new() -> Self {
        Self { seen: vec![HashSet::new(); 64], repeats: HashMap::new() }
    }

    /// Counts `hash`, and says how often it was seen before.
    pub fn count(&mut self, hash: Id) -> u64 {
        let hash = u128::from_be_bytes(*hash.as_bytes());
        let (shard, short) = ((hash >> 64) as usize % self.seen.len(), hash as u64);
        if self.seen[shard].insert(short) {
            return 0;
        }
        *self.repeats.entry(short).and_modify(|repeats| *repeats += 1).or_insert(1)
    }
}

/// Follows the messages of one file.
pub(super) struct Identities {
    dated: Occurrences,
    /// A hash of the messages so far. It is of what they say and not of the file's bytes, so that neither
    /// the encoding nor the line endings matter.
    so_far: blake3::Hasher,
}

impl Identities {
    pub fn new() -> Self {
        Self { dated: Occurrences::new(), so_far: blake3::Hasher::new() }
    }

    pub fn next(&mut self, entry: &NewEntry) -> Origin {
        let at = entry.at.map(|at| at.canonical());
        let [at, speaker, session] =
            [&at, &entry.speaker, &entry.session].map(|part| part.as_deref().unwrap_or_default().as_bytes());
        let message = Id::derive("message", &[at, speaker, session, entry.text.as_bytes()]);
        self.so_far.update(message.as_bytes());
        match (&entry.key, entry.at) {
            (Some(_), _) => Origin::Occurrence(0),
            (None, Some(_)) => Origin::Occurrence(self.dated.count(message)),
            (None, None) => Origin::Content(*self.so_far.finalize().as_bytes()),
        }
    }
}
