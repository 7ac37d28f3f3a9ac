//! Writing a space's notes again after records were taken out.

use super::target::Target;
use crate::Result;
use crate::handle::SpaceHandle;
use crate::notes::owner::Owner;
use crate::notes::registry::{self, Place};

/// What [`refresh`] did.
#[derive(Debug, Default)]
pub(crate) struct Refreshed {
    /// The files that were rewritten or removed.
    pub rewritten: Vec<String>,
    /// The files and folders in which erased text may remain, each with the reason.
    pub missed: Vec<String>,
}

/// Brings up to date all the notes that this store wrote for the space, and names those that it cannot.
pub(crate) fn refresh(space: &SpaceHandle) -> Refreshed {
    let mut refreshed = Refreshed::default();
    match registry::places(space) {
        Ok(places) => {
            for place in places.into_values() {
                if let Err(error) = refreshed.place(space, &place) {
                    refreshed.miss_all_of(&place, &error.to_string());
                }
            }
        }
        Err(error) => refreshed.missed.push(format!("any notes that were written ({error})")),
    }
    refreshed
}

impl Refreshed {
    fn place(&mut self, space: &SpaceHandle, place: &Place) -> Result<()> {
        let mut target = Target::at(space, place.folder.clone())?;
        if target.owner != Owner::ThisStore {
            let why = "they belong to another store, such as the one that this was copied, restored or moved \
                from: if this store replaces it, run `notes write` on that folder";
            self.miss_all_of(&target.place, why);
            return Ok(());
        }
        let is_cleared = || Ok(space.store().head(&space.name)?.is_none());
        let (has_notes, was_cleared, missed_before) =
            (target.folder.has_notes(), is_cleared()?, self.missed.len());

        let update = target.update(has_notes)?;
        let changed = [update.written, update.removed, update.drafts].concat();
        self.rewritten.extend(changed.iter().map(|file| file.display().to_string()));
        for (files, what) in [(update.edited, "a note that was edited"), (update.copies, "a copy of a note")]
        {
            self.missed.extend(files.iter().map(|file| format!("{}, {what}", file.display())));
        }
        self.missed
            .extend(update.failures.iter().map(|error| format!("a note that was not updated ({error})")));
        if !has_notes {
            let folder = place.folder.display();
            self.missed.push(format!("the notes that were written to {folder}, if they were moved"));
        }

        // Notes that were written from nothing hold nothing to erase, and the next write registers them again.
        if was_cleared && self.missed.len() == missed_before && is_cleared()? {
            registry::unregister(space, &place.folder)?;
        }
        Ok(())
    }

    fn miss_all_of(&mut self, place: &Place, why: &str) {
        let folder = place.folder.display();
        self.missed.push(format!("the notes in {folder} ({why})"));
        let blocks =
            place.blocks.iter().map(|file| format!("the block of those notes in {}", file.display()));
        self.missed.extend(blocks);
    }
}
