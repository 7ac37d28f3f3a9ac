//! Markdown notes.

use std::path::Path;

use super::Space;
use crate::{NotesOptions, NotesTaken, NotesWritten, Result, Source, notes};

impl Space {
    /// Writes the space's facts, plans and standing preferences as Markdown: an index, and a file for each
    /// subject. A file that somebody else wrote, or has edited since, is left as it is.
    ///
    /// With `block`, a marked copy of the index is kept in that file too, until somebody takes it out. If the
    /// folder or that file is inside a git repository, only its scope and what has no scope are written.
    pub fn write_notes(&self, folder: &Path, block: Option<&Path>) -> Result<NotesWritten> {
        self.write_notes_with(
            folder,
            &NotesOptions { block: block.map(Path::to_owned), ..Default::default() },
        )
    }

    /// The same, with a choice of scopes.
    pub fn write_notes_with(&self, folder: &Path, options: &NotesOptions) -> Result<NotesWritten> {
        notes::write_notes(&self.handle, folder, options)
    }

    /// Stores what was changed in the notes in `folder` as the word of `source` (by default `agent`), and then
    /// writes the notes anew.
    pub fn take_notes(&self, folder: &Path, source: Option<Source>, dry_run: bool) -> Result<NotesTaken> {
        notes::take_notes(&self.handle, folder, source, dry_run)
    }
}
