//! Which store may change a folder of notes.
//!
//! Every copy of a store has its list of places. So the list gives no right to them: the folder's manifest names
//! the store that wrote it, by a fingerprint that no copy shares.

use super::folder::Folder;
use super::registry::Place;
use crate::Result;
use crate::handle::SpaceHandle;
use crate::ledger::Erasure;

/// Who wrote the notes in a folder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Owner {
    /// This store, or nobody yet.
    ThisStore,
    /// They name no store, and nothing says that they are another's.
    Unknown,
    /// A store with the same history: this one before it was moved, or the original of this copy.
    RelatedStore,
    OtherStore,
}

/// `place` is this store's record of the folder, if it has one.
pub(super) fn owner_of(space: &SpaceHandle, folder: &Folder, place: Option<&Place>) -> Result<Owner> {
    let named = folder.manifest.store.or(place.and_then(|place| place.store));
    if named.is_some() && named == space.store().fingerprint()? {
        return Ok(Owner::ThisStore);
    }
    Ok(match (named, place) {
        (Some(_), Some(_)) => Owner::RelatedStore,
        (None, Some(place)) => match folder.first_written(&place.blocks) {
            Some(time) if !space.store().wrote_in_format_1(time)? => Owner::RelatedStore,
            _ => Owner::ThisStore,
        },
        (None, None) if !folder.has_notes() => Owner::ThisStore,
        (None, None) if folder.manifest.claims().next().is_none() || knows_a_claim(space, folder)? => {
            Owner::Unknown
        }
        (Some(_), None) if knows_a_claim(space, folder)? => Owner::RelatedStore,
        (_, None) => Owner::OtherStore,
    })
}

/// Whether the space has, or has erased, a claim that the notes show.
fn knows_a_claim(space: &SpaceHandle, folder: &Folder) -> Result<bool> {
    let ids = Vec::from_iter(folder.manifest.claims().flat_map(|id| [id, Erasure::id_for(id)]));
    for chunk in ids.chunks(256) {
        if !space.store().by_id(&space.name, chunk)?.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}
