//! How a message gets its id. Stores that were written years apart must agree, so none of this may change.

use super::{EntryBody, Id, NewEntry};
use crate::dates::WrittenTime;

/// What tells a message with no key from others of the same time, speaker, session and text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// How many such messages came before it in its origin, so 0 for the first.
    Occurrence(u64),
    /// For an undated line: a hash of its file's content up to and including it.
    Content([u8; 32]),
}

/// The id of a message as it came. If it holds a secret, this id would confirm a guess, and is not used.
pub(crate) fn entry_id(entry: &NewEntry, origin: Origin) -> Id {
    if let Some(key) = entry.key.as_deref().filter(|key| !key.is_empty()) {
        return Id::derive("entry/key", &[key.as_bytes()]);
    }
    let time = entry.at.map(|at| at.canonical()).unwrap_or_default();
    let speaker = entry.speaker.as_deref().unwrap_or_default();
    let session = entry.session.as_deref().unwrap_or_default();
    let derive = |domain, place: &[u8]| {
        Id::derive(
            domain,
            &[time.as_bytes(), speaker.as_bytes(), session.as_bytes(), entry.text.as_bytes(), place],
        )
    };
    match origin {
        Origin::Occurrence(number) => derive("entry/said", &number.to_le_bytes()),
        Origin::Content(hash) => derive("entry/line", &hash),
    }
}

/// The id of a message with a secret in it, or of an undated line after one. It is made of what is left after
/// masking, and `origin` is too.
pub(crate) fn masked_entry_id(masked: &EntryBody, at: Option<WrittenTime>, origin: Origin) -> Id {
    let time = at.map(|at| at.canonical()).unwrap_or_default();
    let [speaker, session, key] = [&masked.speaker, &masked.session, &masked.key]
        .map(|part| part.as_deref().unwrap_or_default().as_bytes());
    let place = match origin {
        Origin::Occurrence(number) => number.to_le_bytes().to_vec(),
        Origin::Content(hash) => hash.to_vec(),
    };
    Id::derive("entry/masked", &[time.as_bytes(), speaker, session, key, masked.text.as_bytes(), &place])
}
