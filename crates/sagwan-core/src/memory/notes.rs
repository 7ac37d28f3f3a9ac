//! Writing a space's notes, and keeping those that were written true to it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Space;
use crate::ledger::{Entry, Id, Kind, Source};
use crate::notes::{Folder, Material, NotesWritten};
use crate::store::Scan;
use crate::{Error, Result};

/// The session of the entries that hold free text taken back from notes.
pub(super) const REMARKS_SESSION: &str = "notes/remarks";
const MAX_PREFERENCES: usize = 500;
const SETTING_PREFIX: &str = "notes/";

/// A place that notes were written to. It is kept among the space's settings, for `forget`.
#[derive(Serialize, Deserialize)]
pub(super) struct NotesPlace {
    folder: PathBuf,
    block: Option<PathBuf>,
}

impl Space {
    /// Writes the space's facts, plans and standing preferences as Markdown: an index, and a file for each
    /// subject. A file that somebody else wrote, or has edited since, is left as it is.
    ///
    /// With `block`, a marked copy of the index is kept in that file too, from now until it is taken out.
    pub fn write_notes(&self, folder: &Path, block: Option<&Path>) -> Result<NotesWritten> {
        std::fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, &cause))?;
        let folder = self.open_notes(folder, block)?;
        self.remember_notes(&folder)?;
        self.fill_notes(folder)
    }

    /// Opens a folder with the block that is named, or else with the one that it had before.
    pub(super) fn open_notes(&self, folder: &Path, block: Option<&Path>) -> Result<Folder> {
        if block.is_some() {
            return Folder::open(folder, &self.name, block);
        }
        let real = folder.canonicalize().ok();
        let known = self.notes_places()?.into_iter().find(|place| Some(&place.folder) == real.as_ref());
        self.reopen_notes(&known.unwrap_or(NotesPlace { folder: folder.to_owned(), block: None }))
    }

    pub(super) fn fill_notes(&self, folder: Folder) -> Result<NotesWritten> {
        let remarks = self.remarks()?;
        let taken: HashSet<Id> = remarks.iter().map(|entry| entry.id).collect();
        let mut preferences = self.standing_entries(MAX_PREFERENCES)?;
        preferences.retain(|entry| !taken.contains(&entry.id));
        let (timeline, today) = (self.timeline(None)?, self.memory.time(None)?.day());
        folder.write(&Material { timeline: &timeline, today, preferences, remarks })
    }

    pub(super) fn notes_places(&self) -> Result<Vec<NotesPlace>> {
        let settings = self.store().settings(Some(&self.name), SETTING_PREFIX)?;
        Ok(settings.iter().filter_map(|(_, json)| serde_json::from_str(json).ok()).collect())
    }

    /// Writes the notes at `places` again. Gives the files that changed, and what could not be brought up to date.
    pub(super) fn refresh_notes(&self, places: &[NotesPlace]) -> (Vec<String>, Vec<String>) {
        let (mut changed, mut missed) = (Vec::new(), Vec::new());
        for place in places {
            let full = |name: String| place.folder.join(name).display().to_string();
            let write = |folder: Folder| folder.has_notes().then(|| self.fill_notes(folder)).transpose();
            let shown = place.folder.display();
            match self.reopen_notes(place).and_then(write) {
                Ok(Some(report)) => {
                    changed.extend(report.written.into_iter().chain(report.removed).map(full));
                    missed.extend(
                        report
                            .edited
                            .into_iter()
                            .map(|name| format!("{}, a note that was edited", full(name))),
                    );
                }
                Ok(None) => missed.push(format!("the notes that were written to {shown}, if any are left")),
                Err(error) => missed.push(format!("the notes that were written to {shown} ({error})")),
            }
        }
        (changed, missed)
    }

    fn reopen_notes(&self, place: &NotesPlace) -> Result<Folder> {
        let block = place.block.as_deref().filter(|file| file.is_file());
        let mut folder = Folder::open(&place.folder, &self.name, block)?;
        folder.drop_absent_block();
        Ok(folder)
    }

    fn remember_notes(&self, folder: &Folder) -> Result<()> {
        // Empty notes hold nothing to forget, and writing them must not create a space.
        if self.store().head(&self.name)?.is_none() {
            return Ok(());
        }
        let place = NotesPlace { folder: folder.path().to_owned(), block: folder.host().map(Path::to_owned) };
        let json = serde_json::to_string(&place)
            .map_err(|_| Error::invalid("the path of the notes is not Unicode: choose another"))?;
        let name = format!(
            "{SETTING_PREFIX}{}",
            Id::derive("notes", &[place.folder.as_os_str().as_encoded_bytes()])
        );
        let old = self.store().setting(Some(&self.name), &name)?;
        if old.as_ref() != Some(&json) {
            self.store().swap_setting(Some(&self.name), &name, old.as_deref(), Some(&json))?;
        }
        Ok(())
    }

    /// The newest first, without those that were corrected.
    fn remarks(&self) -> Result<Vec<Entry>> {
        let (kinds, sources) = (vec![Kind::Entry], vec![Source::User, Source::Agent]);
        let scan = Scan { kinds, sources, session: Some(REMARKS_SESSION.to_owned()), ..Scan::default() };
        let mut remarks = Vec::new();
        self.store().each(&self.name, &scan, |stored| {
            remarks.extend(stored.record.into_entry());
            Ok(())
        })?;
        let linked =
            self.store().linked_to(&self.name, &Vec::from_iter(remarks.iter().map(|entry| entry.id)))?;
        let replaced: HashSet<Id> =
            linked.iter().filter_map(|stored| stored.record.entry()?.replaces).collect();
        Ok(remarks.into_iter().rev().filter(|entry| !replaced.contains(&entry.id)).collect())
    }
}
