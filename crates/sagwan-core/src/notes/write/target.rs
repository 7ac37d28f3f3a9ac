//! A folder and its blocks, opened for one space of one store.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::content::Content;
use super::update::{NotesWritten, Update};
use crate::handle::SpaceHandle;
use crate::notes::folder::{BlockFile, Folder, Manifest};
use crate::notes::owner::{Owner, owner_of};
use crate::notes::registry::{self, Place};
use crate::notes::scopes::Scopes;
use crate::{Error, ErrorCode, Result};

pub(in crate::notes) struct Target<'a> {
    space: &'a SpaceHandle,
    pub folder: Folder,
    pub blocks: Vec<BlockFile>,
    pub owner: Owner,
    /// What the store is to remember of it.
    pub place: Place,
    /// The folders of this space's notes.
    known_folders: BTreeSet<PathBuf>,
    /// The files whose block cannot be read.
    broken_blocks: Vec<(PathBuf, Error)>,
}

impl<'a> Target<'a> {
    /// Reads a folder that the user names, and changes nothing.
    pub fn open(space: &'a SpaceHandle, folder: &Path) -> Result<Self> {
        Self::at(space, folder.canonicalize().map_err(|cause| Error::io("open", folder, cause))?)
    }

    /// The same for a canonical path, at which there may be nothing left.
    pub(super) fn at(space: &'a SpaceHandle, path: PathBuf) -> Result<Self> {
        // The registry is read under the folder's lock, so that no other writer's change to it is lost.
        let mut folder = Folder::open(path, &space.name)?;
        let mut places = registry::places(space)?;
        let known_folders = places.keys().cloned().collect();
        let place = places.remove(&folder.path);
        let owner = owner_of(space, &folder, place.as_ref())?;
        let mut place = place.unwrap_or_else(|| Place { folder: folder.path.clone(), ..Place::default() });

        if let Some((file, lines)) = place.block.as_ref().zip(folder.manifest.format_1_block.take()) {
            folder.manifest.blocks.insert(folder.way_to(file), lines);
        }
        // These are all that is known of the blocks of a folder that was moved.
        let listed =
            folder.manifest.blocks.keys().filter_map(|way| folder.path.join(way).canonicalize().ok());
        let files: BTreeSet<_> = listed.chain(place.blocks.iter().cloned()).collect();

        let (mut blocks, mut broken_blocks) = (Vec::<BlockFile>::new(), Vec::new());
        for file in files.into_iter().filter(|file| file.is_file()) {
            let is_registered = place.blocks.contains(&file);
            match BlockFile::read(&file) {
                Ok(found) if blocks.iter().any(|block| block.file == found.file) => {}
                Ok(found) => {
                    let is_ours = match found.folder() {
                        Some(linked) if linked == folder.path => true,
                        Some(linked) if Manifest::is_in(&linked) => false,
                        // A manifest may come from anywhere, so it cannot claim a block that leads elsewhere.
                        _ => found.note.is_some() && (is_registered || owner == Owner::ThisStore),
                    };
                    blocks.extend(is_ours.then_some(found));
                }
                Err(error) => broken_blocks.extend(is_registered.then_some((file, error))),
            }
        }
        place.blocks.extend(blocks.iter().map(|block| block.file.clone()));
        Ok(Self { space, folder, blocks, owner, place, known_folders, broken_blocks })
    }

    /// Keeps a block in `file` too. With `adopt`, even in the place of another space's or store's.
    pub(super) fn add_block(&mut self, file: &Path, adopt: bool) -> Result<()> {
        let found = BlockFile::read(file)?;
        let is_foreign = |linked: &PathBuf| {
            *linked != self.folder.path && !self.known_folders.contains(linked) && Manifest::is_in(linked)
        };
        if let Some(linked) = found.folder().filter(|linked| !adopt && is_foreign(linked)) {
            let message = format!(
                "the block in {} belongs to the notes of another space or store, in {}: choose another file, or \
                 replace the block with `notes write --adopt`",
                found.file.display(),
                linked.display()
            );
            return Err(Error::coded(ErrorCode::OthersNotes, message));
        }
        self.place.blocks.insert(found.file.clone());
        self.blocks.retain(|block| block.file != found.file);
        self.blocks.push(found);
        Ok(())
    }

    /// The folder, and the files that have a block.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.blocks.iter().map(|block| block.file.as_path()).chain([self.folder.path.as_path()])
    }

    /// Fails if a file that may hold notes cannot be read.
    pub fn require_readable(&self) -> Result<()> {
        self.unreadable().next().map_or(Ok(()), Err)
    }

    fn unreadable(&self) -> impl Iterator<Item = Error> {
        self.folder.unreadable.iter().chain(self.broken_blocks.iter().map(|(_, error)| error)).cloned()
    }

    /// Records in the store that this is its folder.
    pub fn register(&mut self) -> Result<()> {
        self.place.store = registry::fingerprint_for_writing(self.space)?;
        // Notes that have come to be in a repository narrow to it. They never widen unasked.
        self.place.scopes = self.place.scopes.take().or_else(|| Scopes::of_repository(self.paths()));
        registry::register(self.space, &self.place)
    }

    /// Writes the notes, and fails if any file could not be brought up to date.
    pub fn write(&mut self) -> Result<NotesWritten> {
        self.require_readable()?;
        let update = self.update(true)?;
        let report = update.report(&self.folder, self.owner != Owner::ThisStore, self.place.scopes.as_ref());
        update.failures.into_iter().next().map_or(Ok(report), Err)
    }

    /// Brings up to date all that can be: the blocks, and `with_files` the folder.
    pub(super) fn update(&mut self, with_files: bool) -> Result<Update> {
        // Before any file, so that an erasure finds whatever a killed run has left.
        self.register()?;
        let mut update = Update { failures: self.unreadable().collect(), ..Update::default() };
        for outcome in self.folder.remove_drafts(&self.place.blocks) {
            outcome.map_or_else(|error| update.failures.push(error), |draft| update.drafts.push(draft));
        }
        self.folder.make_private();

        let timeline = self.space.cache().timeline(None)?;
        let content =
            Content::read(self.space, &timeline, self.place.scopes.as_ref().unwrap_or(&Scopes::All))?;
        update.run(&self.folder, &self.blocks, &content, self.place.store, with_files);

        if update.failures.is_empty() {
            self.place.blocks = self.blocks.iter().map(|block| block.file.clone()).collect();
            registry::register(self.space, &self.place)?;
        }
        Ok(update)
    }
}
