//! Changing the files. One that fails does not stop the others, since each may hold erased text.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::Serialize;

use super::content::Content;
use super::file_name;
use super::pages::{Layout, Page};
use crate::Error;
use crate::ledger::Id;
use crate::notes::folder::{BlockFile, Folder, Manifest, Note, WrittenLines};
use crate::notes::scopes::Scopes;
use crate::notes::{checksum, disk};

/// What writing notes did. Paths start at the folder.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NotesWritten {
    /// The index: `MEMORY.md`, unless somebody else's file has that name.
    pub index: String,
    /// The files that were created or changed.
    pub written: Vec<String>,
    /// How many were right as they were.
    pub unchanged: u64,
    /// The unedited files whose subjects are gone.
    pub removed: Vec<String>,
    /// The files that were left as they are, because a person has edited them.
    pub edited: Vec<String>,
    /// The scopes that the notes show besides what has no scope, or `None` for all.
    pub scopes: Option<Vec<String>>,
    /// Whether this store took the folder over from another.
    pub adopted: bool,
}

/// What became of each file.
#[derive(Default)]
pub(super) struct Update {
    pub index: String,
    pub written: Vec<PathBuf>,
    pub unchanged: u64,
    pub removed: Vec<PathBuf>,
    /// The drafts that were removed.
    pub drafts: Vec<PathBuf>,
    pub edited: Vec<PathBuf>,
    /// A person's copies of notes, which stay.
    pub copies: Vec<PathBuf>,
    /// Each names its file.
    pub failures: Vec<Error>,
}

impl Update {
    /// Makes the `blocks`, and `with_files` the folder, show `content` in the name of `store`.
    pub fn run(
        &mut self,
        folder: &Folder,
        blocks: &[BlockFile],
        content: &Content<'_>,
        store: Option<Id>,
        with_files: bool,
    ) {
        let layout = layout(folder, blocks, content);
        self.index.clone_from(&layout.index);
        let pages = if with_files { layout.pages(content, &folder.others) } else { Vec::new() };

        // The owner and the new names go first, so that the next run knows what a killed one has written.
        let mut announced = Manifest::clone(&folder.manifest);
        announced.store = store;
        for (name, _) in pages.iter().filter(|(name, _)| folder.manifest.file(name).is_none()) {
            announced.set_file(name, WrittenLines::default());
        }
        if with_files && announced != folder.manifest {
            self.failures.extend(announced.write(&folder.path).err());
        }

        let mut manifest = announced.emptied();
        for (name, page) in &pages {
            let file = folder.path.join(name);
            let write = |text: &str| disk::write_private(&file, text);
            let lines = self.put(file.clone(), folder.notes.get(name), page, write);
            manifest.set_file(name, lines.or_else(|| announced.file(name).cloned()).unwrap_or_default());
        }
        for block in blocks {
            let (way, page) =
                (folder.way_to(&block.file), layout.index(content, &block.way_to(&folder.path)));
            let lines = self.put(block.file.clone(), block.note.as_ref(), &page, |text| block.write(text));
            let lines = lines.or_else(|| announced.blocks.get(&way).cloned()).unwrap_or_default();
            manifest.blocks.insert(way, lines);
        }
        let wanted: BTreeSet<_> = pages.iter().map(|(name, _)| name).collect();
        for (name, note) in folder.notes.iter().filter(|(name, _)| !wanted.contains(name)) {
            if !self.remove(folder, name, note)
                && let Some(lines) = announced.file(name)
            {
                manifest.set_file(name, lines.clone());
            }
        }
        if with_files && manifest != announced {
            self.failures.extend(manifest.write(&folder.path).err());
        }
    }

    /// Makes a file or a block show `page`, unless it was edited. Gives its lines if it then does.
    fn put(
        &mut self,
        file: PathBuf,
        old: Option<&Note>,
        page: &Page,
        write: impl FnOnce(&str) -> crate::Result<()>,
    ) -> Option<WrittenLines> {
        let text = page.text();
        match old {
            Some(old) if old.is_edited => {
                self.edited.push(file);
                return None;
            }
            Some(old)
                if checksum::is_intact(&old.text)
                    && checksum::lines(&old.text).eq(checksum::lines(&text)) =>
            {
                self.unchanged += 1;
            }
            _ => {
                write(&text).map_err(|error| self.failures.push(error)).ok()?;
                self.written.push(file);
            }
        }
        Some(WrittenLines::new(&page.lines))
    }

    /// Removes a note that is not wanted, unless a person edited or copied it. Says whether it is gone.
    fn remove(&mut self, folder: &Folder, name: &str, note: &Note) -> bool {
        let file = folder.path.join(name);
        if note.is_edited {
            self.edited.push(file);
        } else if folder.manifest.file(name).is_none() && !file_name::is_given_to(name, &note.text) {
            self.copies.push(file);
        } else if let Err(error) = disk::remove(&file) {
            self.failures.push(error);
        } else {
            self.removed.push(file);
            return true;
        }
        false
    }

    pub fn report(&self, folder: &Folder, adopted: bool, scopes: Option<&Scopes>) -> NotesWritten {
        let ways = |files: &[PathBuf]| files.iter().map(|file| folder.way_to(file)).collect();
        NotesWritten {
            index: self.index.clone(),
            written: ways(&self.written),
            unchanged: self.unchanged,
            removed: ways(&self.removed),
            edited: ways(&self.edited),
            scopes: match scopes {
                Some(Scopes::Only(names)) => Some(names.iter().cloned().collect()),
                _ => None,
            },
            adopted,
        }
    }
}

/// Gives each page the first of its names that a note has already, or that nothing else has taken.
fn layout(folder: &Folder, blocks: &[BlockFile], content: &Content<'_>) -> Layout {
    let is_free = |name: &String| {
        let file = folder.path.join(name);
        folder.notes.contains_key(name)
            || (file.symlink_metadata().is_err() && blocks.iter().all(|block| block.file != file))
    };
    let [index, contents, preferences] =
        file_name::FIXED.map(|names| file_name::fixed(names).find(is_free).unwrap_or_default());
    let subjects = content.subjects.iter().map(|subject| file_name::candidates(subject.name()).find(is_free));
    Layout { index, contents, preferences, subjects: subjects.map(Option::unwrap_or_default).collect() }
}
