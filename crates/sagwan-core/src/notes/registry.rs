//! Where each space's notes were written, so that an erasure can reach them.
//!
//! The list is among the store's own settings, under a hash of the space's name. So it outlives `forget --all`,
//! and adding to it does not create the space. Format 1 kept it among the space's settings.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::scopes::Scopes;
use crate::handle::SpaceHandle;
use crate::ledger::Id;
use crate::store::setting::NOTES_PREFIX;
use crate::{Error, ErrorKind, Result};

/// A folder that notes were written to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Place {
    pub folder: PathBuf,
    /// The files that have a block, or were about to get one.
    pub blocks: BTreeSet<PathBuf>,
    /// Format 1 knew one such file.
    #[serde(skip_serializing)]
    pub block: Option<PathBuf>,
    /// The fingerprint of the store that wrote there. Format 1 kept none.
    pub store: Option<Id>,
    /// `None` while nothing was asked for and the notes are in no repository.
    pub scopes: Option<Scopes>,
    /// The secret behind the keys of the edits that are being stored.
    pub salt: Option<Id>,
}

/// The space's places, by folder.
pub(super) fn places(space: &SpaceHandle) -> Result<BTreeMap<PathBuf, Place>> {
    let store = space.store();
    let settings = [store.settings(Some(&space.name), NOTES_PREFIX)?, store.settings(None, &prefix(space))?];
    let read = |(name, json): (String, String)| {
        let mut place: Place = serde_json::from_str(&json).map_err(|cause| {
            Error::new(ErrorKind::Storage, format!("the setting {name} is damaged")).caused_by(cause)
        })?;
        place.blocks.extend(place.block.clone());
        Ok((place.folder.clone(), place))
    };
    settings.into_iter().flatten().map(read).collect()
}

pub(super) fn register(space: &SpaceHandle, place: &Place) -> Result<()> {
    let json = serde_json::to_string(place).map_err(|cause| {
        Error::invalid("the path of the notes is not Unicode: choose another").caused_by(cause)
    })?;
    let name = name(space, &place.folder);
    if space.store().setting(None, &name)?.as_ref() != Some(&json) {
        space.store().set(None, &name, Some(&json))?;
    }
    Ok(())
}

/// Leaves no trace of a place, whose path may well hold the space's name.
pub(super) fn unregister(space: &SpaceHandle, folder: &Path) -> Result<()> {
    space.store().set(None, &name(space, folder), None)?;
    space.store().scrub()
}

/// Call this before `Store::clear`, which would take the places that format 1 kept among the space's settings.
pub(crate) fn clear_space(space: &SpaceHandle) -> Result<()> {
    for (name, json) in space.store().settings(Some(&space.name), NOTES_PREFIX)? {
        let name = name.replacen(NOTES_PREFIX, &prefix(space), 1);
        space.store().swap_setting(None, &name, None, Some(&json))?;
    }
    Ok(())
}

/// This store's fingerprint. A store that does not exist yet has none, and is created by its first write.
pub(super) fn fingerprint_for_writing(space: &SpaceHandle) -> Result<Option<Id>> {
    if space.store().fingerprint()?.is_none() {
        space.store().set(None, &prefix(space), None)?;
    }
    space.store().fingerprint()
}

fn prefix(space: &SpaceHandle) -> String {
    format!("{NOTES_PREFIX}{}/", space.name.digest())
}

fn name(space: &SpaceHandle, folder: &Path) -> String {
    format!("{}{}", prefix(space), Id::derive("notes", &[folder.as_os_str().as_encoded_bytes()]))
}
