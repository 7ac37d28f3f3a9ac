//! Writing notes.
//!
//! `content` reads what they show, and `pages` makes the Markdown. `target` opens a folder and its blocks for
//! this store, and `update` changes the files. `refresh` does all that again after an erasure.

mod content;
mod file_name;
mod pages;
mod refresh;
mod target;
mod update;

use std::path::{Path, PathBuf};

pub(crate) use refresh::refresh;
pub(super) use target::Target;
pub use update::NotesWritten;

use super::owner::Owner;
use super::scopes::Scopes;
use crate::folders::create_private;
use crate::handle::SpaceHandle;
use crate::{Error, ErrorCode, Event, Result};

/// How to write notes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct NotesOptions {
    /// A file, such as `CLAUDE.md`, in which to keep a marked copy of the index until somebody takes it out.
    pub block: Option<PathBuf>,
    /// Scopes to write, besides what has no scope and the repository that the notes are in. With none, notes
    /// that are in no repository show every scope.
    pub scopes: Vec<String>,
    /// Write every scope, even inside a repository.
    pub all_scopes: bool,
    /// Replace notes that an unrelated store wrote.
    pub adopt: bool,
}

/// Writes the space's facts, plans and standing preferences as Markdown: an index, and a file for each
/// subject.
pub(crate) fn write_notes(
    space: &SpaceHandle,
    folder: &Path,
    options: &NotesOptions,
) -> Result<NotesWritten> {
    if options.all_scopes && !options.scopes.is_empty() {
        return Err(Error::invalid("name some scopes or ask for all of them, not both"));
    }
    if options.scopes.iter().any(|scope| scope.trim().is_empty()) {
        return Err(Error::invalid("a scope's name is empty: name it, or leave the option out"));
    }
    create_private(folder).map_err(|cause| Error::io("create", folder, cause))?;
    let mut target = Target::open(space, folder)?;
    let shown = target.folder.path.display().to_string();
    if target.owner == Owner::OtherStore && !options.adopt {
        let message = format!(
            "{shown} holds the notes of another store: choose another folder, or replace them with `notes write --adopt`"
        );
        return Err(Error::coded(ErrorCode::OthersNotes, message));
    }
    if let Some(file) = &options.block {
        target.add_block(file, options.adopt)?;
    }
    target.place.scopes = match options.all_scopes {
        true => Some(Scopes::All),
        false => Scopes::widened(Scopes::of_repository(target.paths()), &options.scopes),
    };
    if target.owner != Owner::ThisStore {
        space.memory.report(Event::Notice(&format!(
            "This store adopts the notes in {shown}. A store that wrote them before cannot update them."
        )));
    }
    target.write()
}
