//! Writing a space's notes, and keeping those that were written true to it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::pages::Content;
use crate::handle::SpaceHandle;
use crate::ledger::{Entry, Id, Kind, Source};
use crate::notes::folder::{Folder, NotesWritten};
use crate::recall;
use crate::store::Scan;
use crate::{Error, Result};

/// The session of the entries that hold free text taken back from notes.
pub(in crate::notes) const REMARKS_SESSION: &str = "notes/remarks";
const MAX_PREFERENCES: usize = 500;
const SETTING_PREFIX: &str = "notes/";

/// A place that notes were written to. It is kept among the store's settings, to outlive its space.
#[derive(Serialize, Deserialize)]
pub(crate) struct NotesPlace {
    folder: PathBuf,
    block: Option<PathBuf>,
}

/// Writes the space's facts, plans and standing preferences as Markdown: an index, and a file for each
/// subject.
pub(crate) fn write_notes(space: &SpaceHandle, folder: &Path, block: Option<&Path>) -> Result<NotesWritten> {
    std::fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, cause))?;
    let folder = open_notes(space, folder, block)?;
    remember_notes(space, &folder)?;
    fill_notes(space, folder)
}

/// Opens a folder with the block that is named, or else with the one that it had before.
pub(crate) fn open_notes(space: &SpaceHandle, folder: &Path, block: Option<&Path>) -> Result<Folder> {
    if block.is_some() {
        return Folder::open(folder, &space.name, block);
    }
    let real = folder.canonicalize().ok();
    let known = notes_places(space)?.into_iter().find(|place| Some(&place.folder) == real.as_ref());
    reopen_notes(space, &known.unwrap_or(NotesPlace { folder: folder.to_owned(), block: None }))
}

pub(crate) fn fill_notes(space: &SpaceHandle, folder: Folder) -> Result<NotesWritten> {
    let remarks = remarks(space)?;
    let taken: HashSet<Id> = remarks.iter().map(|entry| entry.id).collect();
    let mut preferences = recall::standing_entries(space, MAX_PREFERENCES)?;
    preferences.retain(|entry| !taken.contains(&entry.id));
    let (timeline, today) = (space.cache().timeline(None)?, space.memory.time(None)?.day());
    folder.write(&Content { timeline: &timeline, today, preferences, remarks })
}

/// What [`refresh`] did.
#[derive(Debug, Default)]
pub(crate) struct Refreshed {
    /// The files that were rewritten or removed.
    pub rewritten: Vec<String>,
    /// The files and folders in which erased text may remain, each with the reason.
    pub missed: Vec<String>,
}

/// Call this before `Store::clear`, which would take the places that format 1 kept among a space's settings.
pub(crate) fn clear_space(space: &SpaceHandle) -> Result<()> {
    for (name, json) in space.store().settings(Some(&space.name), SETTING_PREFIX)? {
        let name = name.replacen(SETTING_PREFIX, &prefix(space), 1);
        space.store().swap_setting(None, &name, None, Some(&json))?;
    }
    Ok(())
}

fn prefix(space: &SpaceHandle) -> String {
    format!("{SETTING_PREFIX}{}/", space.name.digest())
}

fn notes_places(space: &SpaceHandle) -> Result<Vec<NotesPlace>> {
    let mut settings = space.store().settings(None, &prefix(space))?;
    settings.extend(space.store().settings(Some(&space.name), SETTING_PREFIX)?);
    Ok(settings.iter().filter_map(|(_, json)| serde_json::from_str(json).ok()).collect())
}

/// Writes all of the space's notes again, after records were taken out.
pub(crate) fn refresh(space: &SpaceHandle) -> Refreshed {
    let (mut changed, mut missed) = (Vec::new(), Vec::new());
    let places = notes_places(space).unwrap_or_else(|error| {
        missed.push(format!("any notes that were written ({error})"));
        Vec::new()
    });
    for place in &places {
        let full = |name: String| place.folder.join(name).display().to_string();
        let write = |folder: Folder| folder.has_notes().then(|| fill_notes(space, folder)).transpose();
        let shown = place.folder.display();
        match reopen_notes(space, place).and_then(write) {
            Ok(Some(report)) => {
                changed.extend(report.written.into_iter().chain(report.removed).map(full));
                missed.extend(
                    report.edited.into_iter().map(|name| format!("{}, a note that was edited", full(name))),
                );
            }
            Ok(None) => missed.push(format!("the notes that were written to {shown}, if any are left")),
            Err(error) => missed.push(format!("the notes that were written to {shown} ({error})")),
        }
    }
    Refreshed { rewritten: changed, missed }
}

fn reopen_notes(space: &SpaceHandle, place: &NotesPlace) -> Result<Folder> {
    let block = place.block.as_deref().filter(|file| file.is_file());
    let mut folder = Folder::open(&place.folder, &space.name, block)?;
    folder.drop_absent_block();
    Ok(folder)
}

fn remember_notes(space: &SpaceHandle, folder: &Folder) -> Result<()> {
    let place = NotesPlace { folder: folder.path().to_owned(), block: folder.host().map(Path::to_owned) };
    let json = serde_json::to_string(&place)
        .map_err(|_| Error::invalid("the path of the notes is not Unicode: choose another"))?;
    let name =
        format!("{}{}", prefix(space), Id::derive("notes", &[place.folder.as_os_str().as_encoded_bytes()]));
    let old = space.store().setting(None, &name)?;
    if old.as_ref() != Some(&json) {
        space.store().swap_setting(None, &name, old.as_deref(), Some(&json))?;
    }
    Ok(())
}

/// The newest first, without those that were corrected.
fn remarks(space: &SpaceHandle) -> Result<Vec<Entry>> {
    let (kinds, sources) = (vec![Kind::Entry], vec![Source::User, Source::Agent]);
    let scan = Scan { kinds, sources, session: Some(REMARKS_SESSION.to_owned()), ..Scan::default() };
    let mut remarks = Vec::new();
    space.store().each(&space.name, &scan, |stored| {
        remarks.extend(stored.record.into_entry());
        Ok(())
    })?;
    let linked =
        space.store().linked_to(&space.name, &Vec::from_iter(remarks.iter().map(|entry| entry.id)))?;
    let replaced: HashSet<Id> = linked.iter().filter_map(|stored| stored.record.entry()?.replaces).collect();
    Ok(remarks.into_iter().rev().filter(|entry| !replaced.contains(&entry.id)).collect())
}
