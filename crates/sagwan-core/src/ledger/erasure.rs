//! The record that stands where another was erased.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Id, Record};
use crate::dates::Basis;

/// The order that a record be gone for good. It holds none of that record's text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Erasure {
    pub target: Id,
    /// The later versions of the target stay, as when only the old one has expired.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keep_edits: bool,
    /// For an entry with a key, which somebody else's entry may have too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub made_for: Option<Outline>,
    /// It never leaves the store, because its target's id would confirm a guess at redacted words.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
}

impl Erasure {
    /// The erasure of `target` and its later versions.
    pub fn of(target: Id) -> Self {
        Self { target, keep_edits: false, made_for: None, private: false }
    }

    /// The id of the erasure of `target`, so that one look-up tells whether a record was erased.
    pub fn id_for(target: Id) -> Id {
        Id::derive("erasure", &[target.as_bytes()])
    }
}

/// Enough of an entry to tell it from another with the same key, and too little to confirm a guess at its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline {
    /// When it was said, if its origin gave a time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    said: Option<Timestamp>,
    /// The length of its text.
    bytes: usize,
    /// One byte of a hash of its text.
    digest: u8,
}

impl Outline {
    /// `None` unless `record` is an entry with a key. Any other id is made of the content, and needs no outline.
    pub(crate) fn of(record: &Record) -> Option<Self> {
        let entry = record.entry().filter(|entry| entry.key.is_some())?;
        let is_given = matches!(record.at.basis(), Basis::Given | Basis::AssumedOffset);
        Some(Self {
            said: is_given.then(|| record.at.instant()),
            bytes: entry.text.len(),
            digest: Id::derive("outline", &[entry.text.as_bytes()]).as_bytes()[0],
        })
    }

    /// Whether both are surely of one entry, so that its erasure may take the other.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.has_text_of(other) && self.said.zip(other.said).is_none_or(|(this, other)| this == other)
    }

    /// Whether they are surely of two entries. Other text at the same time may only be masked by other rules.
    pub(crate) fn is_other(&self, other: &Self) -> bool {
        self.said.zip(other.said).map_or(!self.has_text_of(other), |(this, other)| this != other)
    }

    fn has_text_of(&self, other: &Self) -> bool {
        (self.bytes, self.digest) == (other.bytes, other.digest)
    }
}
