//! Writing notes into a folder that a person and other programs write to as well.

mod block;
mod manifest;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use serde::Serialize;

use self::block::BlockFile;
use self::manifest::Manifest;
use super::edits::diff::Edit;
use super::write::file_name;
use super::write::pages::{Content, Layout, Page, Subject};
use super::{INDEX, checksum, disk};
use crate::ledger::SpaceName;
use crate::{Error, Result};

/// The block's name in the manifest. No file has it.
const BLOCK: &str = "/block";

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
}

/// Who has the say over a file.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Sagwan,
    /// Sagwan wrote it, and then somebody changed it.
    Editor,
    Stranger,
}

/// A folder of notes as it was found, locked against other writers of notes.
pub(crate) struct Folder {
    path: PathBuf,
    manifest: Manifest,
    /// The owner and the text of each Markdown file, and of the block.
    files: BTreeMap<String, (Owner, String)>,
    host: Option<BlockFile>,
    _lock: Option<File>,
}

impl Folder {
    pub fn open(path: &Path, space: &SpaceName, block: Option<&Path>) -> Result<Self> {
        let path = path.canonicalize().map_err(|cause| Error::io("open", path, cause))?;
        if path.join("subjects").is_symlink() {
            let message = format!(
                "{}/subjects is a link, which could lead outside the folder: remove it",
                path.display()
            );
            return Err(Error::invalid(message));
        }
        // Not every system can lock a folder. Without the lock, each file is still replaced whole.
        let lock = File::open(&path).ok().filter(|folder| folder.lock().is_ok());
        let manifest = Manifest::read(&path, space)?;
        let host = block.map(BlockFile::read).transpose()?;
        let owner = |name: &str, text: &str| match checksum::is_present(text) {
            true if checksum::is_intact(text) => Owner::Sagwan,
            has_seal if has_seal || manifest.files.contains_key(name) => Owner::Editor,
            _ => Owner::Stranger,
        };
        let mut files = BTreeMap::new();
        for name in disk::markdown_files(&path)? {
            let file = path.join(&name);
            let is_host = host.as_ref().is_some_and(|host| host.file == file);
            let could_be_ours = !is_host
                && !file.is_symlink()
                && (manifest.files.contains_key(&name) || has_our_shape(&name));
            let text = if could_be_ours { disk::read(&file)?.map(|found| found.text) } else { None };
            let found = text.map_or((Owner::Stranger, String::new()), |text| (owner(&name, &text), text));
            files.insert(name, found);
        }
        if let Some(text) = host.as_ref().and_then(BlockFile::block) {
            files.insert(BLOCK.to_owned(), (owner(BLOCK, text), text.to_owned()));
        }
        Ok(Self { path, manifest, files, host, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file that holds the block, if one was named.
    pub fn host(&self) -> Option<&Path> {
        self.host.as_ref().map(|host| host.file.as_path())
    }

    /// Whether notes have been written here.
    pub fn has_notes(&self) -> bool {
        !self.manifest.files.is_empty()
    }

    /// Gives up the block if a person has taken it out of its file.
    pub fn drop_absent_block(&mut self) {
        self.host.take_if(|host| host.block().is_none());
    }

    /// What was changed in each edited file. From here on those files count as unedited.
    pub fn take_edits(&mut self) -> Result<Vec<Edit>> {
        let mut edits = Vec::new();
        for (name, (_, text)) in self.files.iter().filter(|(_, (owner, _))| *owner == Owner::Editor) {
            let Some(written) = self.manifest.lines(name) else { continue };
            if name != BLOCK {
                disk::read_whole(&self.path.join(name))?;
            }
            edits.push((name.clone(), Edit::between(self.shown(name), &written, text)));
        }
        for (name, _) in &edits {
            self.files.entry(name.clone()).and_modify(|(owner, _)| *owner = Owner::Sagwan);
        }
        Ok(edits.into_iter().map(|(_, edit)| edit).collect())
    }

    pub fn write(mut self, content: &Content<'_>) -> Result<NotesWritten> {
        let before = self.manifest.clone();
        let (index, pages) = self.pages(content);
        let mut report = NotesWritten { index, ..NotesWritten::default() };
        for (name, page) in &pages {
            let text = page.text();
            match self.files.get(name) {
                Some((_, old))
                    if checksum::is_intact(old) && checksum::lines(old).eq(checksum::lines(&text)) =>
                {
                    report.unchanged += 1
                }
                Some((Owner::Editor, _)) => continue,
                _ => {
                    match &self.host {
                        Some(host) if name == BLOCK => host.write(&text)?,
                        _ => disk::write(&self.path.join(name), &text)?,
                    }
                    report.written.push(self.shown(name));
                }
            }
            self.manifest.record(name, page);
        }
        let wanted: BTreeSet<_> = pages.iter().map(|(name, _)| name).collect();
        for (name, (owner, _)) in &self.files {
            if *owner == Owner::Editor {
                report.edited.push(self.shown(name));
            } else if !wanted.contains(name) && self.may_remove(name) {
                let file = self.path.join(name);
                std::fs::remove_file(&file).map_err(|cause| Error::io("remove", &file, cause))?;
                report.removed.push(name.clone());
            }
        }
        self.manifest
            .files
            .retain(|name, _| name == BLOCK || wanted.contains(name) || report.edited.contains(name));
        if self.manifest != before {
            self.manifest.write(&self.path)?;
        }
        Ok(report)
    }

    /// The index's name, and every page. Each comes after those that it links to.
    fn pages(&self, content: &Content<'_>) -> (String, Vec<(String, Page)>) {
        let named = |first: &str, second: &str| {
            let numbered = (2..).map(|n| format!("{second}-{n}.md"));
            self.first_free([first.to_owned(), format!("{second}.md")].into_iter().chain(numbered))
        };
        let subjects = content.timeline.attributes.chunk_by(|a, b| a.subject() == b.subject());
        let layout = Layout {
            contents: named("contents.md", "sagwan-contents"),
            preferences: named("preferences.md", "sagwan-preferences"),
            subjects: subjects
                .filter(|attributes| attributes.iter().any(|a| !a.facts.is_empty() || !a.plans.is_empty()))
                .map(|attributes| Subject {
                    path: self.first_free(file_name::candidates(attributes[0].subject())),
                    attributes,
                })
                .collect(),
        };
        let index = named(INDEX, "sagwan-memory");

        let mut pages: Vec<_> =
            layout.subjects.iter().map(|s| (s.path.clone(), s.page(content.today))).collect();
        let preferences = content.preferences_page();
        let has_preferences = preferences.is_some();
        pages.extend(preferences.map(|page| (layout.preferences.clone(), page)));
        let ours: BTreeSet<&str> = pages
            .iter()
            .map(|(name, _)| name)
            .chain([&index, &layout.contents])
            .map(String::as_str)
            .collect();
        let is_other =
            |name: &&String| *name != BLOCK && !ours.contains(name.as_str()) && !self.may_remove(name);
        let contents = layout.contents(has_preferences, &Vec::from_iter(self.files.keys().filter(is_other)));
        pages.push((layout.contents.clone(), contents));
        pages.push((index.clone(), layout.index(content, "")));
        if let Some(from) = self.host().and_then(Path::parent) {
            let way = disk::path_from(from, &self.path);
            let prefix = if way.is_empty() { way } else { way + "/" };
            pages.push((BLOCK.to_owned(), layout.index(content, &prefix)));
        }
        (index, pages)
    }

    /// The first of `names` that is ours already or that nothing else has taken.
    fn first_free(&self, mut names: impl Iterator<Item = String>) -> String {
        let is_free = |name: &String| match self.files.get(name) {
            Some((owner, _)) => *owner != Owner::Stranger,
            None => {
                let file = self.path.join(name);
                file.symlink_metadata().is_err() && self.host() != Some(&file)
            }
        };
        names.find(is_free).unwrap_or_default()
    }

    /// Whether Sagwan wrote this very file, and nobody has edited it. A person's copy of one stays.
    fn may_remove(&self, name: &str) -> bool {
        let is_unedited = self.files.get(name).is_some_and(|(owner, _)| *owner == Owner::Sagwan);
        name != BLOCK && is_unedited && self.manifest.files.contains_key(name)
    }

    fn shown(&self, name: &str) -> String {
        self.host()
            .filter(|_| name == BLOCK)
            .map_or(name.to_owned(), |host| disk::path_from(&self.path, host))
    }
}

/// Whether Sagwan might have written a file of this name, in a run that ended before its manifest was saved.
fn has_our_shape(name: &str) -> bool {
    [INDEX, "contents.md", "preferences.md"].contains(&name)
        || name.starts_with("subjects/")
        || name.starts_with("sagwan-")
}
