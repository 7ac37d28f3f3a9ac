//! Who wrote a folder of notes, and what was last written, line by line, so that a person's edits can be told
//! from the rest. It holds checksums and ids, and no stored text: not even a subject's file name.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::ledger::{Id, SpaceName};
use crate::notes::{checksum, disk};
use crate::{Error, ErrorCode, Result};

pub(super) const FILE: &str = ".sagwan-notes.json";
/// Format 1 listed its one block among the files, by this name.
const FORMAT_1_BLOCK: &str = "/block";

/// The lines of one file: each one's checksum, followed by the ids of the claims that it shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::notes) struct WrittenLines(Vec<String>);

impl WrittenLines {
    pub fn new(lines: &[(String, Vec<Id>)]) -> Self {
        let line = |(text, claims): &(String, Vec<Id>)| {
            claims.iter().fold(checksum::of(text), |line, claim| format!("{line} {claim}"))
        };
        Self(lines.iter().filter(|(text, _)| !text.is_empty()).map(line).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The checksum and the claims of each line.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Vec<Id>)> {
        self.0.iter().map(|line| {
            let mut words = line.split(' ');
            (words.next().unwrap_or_default(), words.filter_map(|id| id.parse().ok()).collect())
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::notes) struct Manifest {
    space: Id,
    /// The fingerprint of the store. Format 1 named none.
    pub store: Option<Id>,
    /// By a checksum of the file's path.
    files: BTreeMap<String, WrittenLines>,
    /// By the way from the folder to the block's file.
    #[serde(default)]
    pub blocks: BTreeMap<String, WrittenLines>,
    #[serde(skip)]
    pub format_1_block: Option<WrittenLines>,
}

impl Manifest {
    /// The folder's manifest, which must be this space's, or an empty one.
    pub(super) fn read(folder: &Path, space: &SpaceName) -> Result<Self> {
        let (file, space) = (folder.join(FILE), Id::derive("notes", &[space.as_str().as_bytes()]));
        let Some(found) = disk::read(&file)? else { return Ok(Self::empty(space, None)) };
        let mut manifest: Self = serde_json::from_str(&found.text).map_err(|cause| {
            let file = file.display();
            Error::invalid(format!("{file} is damaged ({cause}): delete it, and write the notes again"))
                .caused_by(cause)
        })?;
        if manifest.space != space {
            let message =
                format!("{} holds the notes of another space: give each its own folder", folder.display());
            return Err(Error::coded(ErrorCode::OthersNotes, message));
        }
        if manifest.store.is_none() {
            manifest.format_1_block = manifest.files.remove(FORMAT_1_BLOCK);
            let by_path = std::mem::take(&mut manifest.files);
            by_path.into_iter().for_each(|(path, lines)| manifest.set_file(&path, lines));
        }
        Ok(manifest)
    }

    fn empty(space: Id, store: Option<Id>) -> Self {
        Self { space, store, files: BTreeMap::new(), blocks: BTreeMap::new(), format_1_block: None }
    }

    /// A manifest of the same space and store, with no file yet.
    pub fn emptied(&self) -> Self {
        Self::empty(self.space, self.store)
    }

    pub fn is_in(folder: &Path) -> bool {
        folder.join(FILE).is_file()
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        disk::write_private(&folder.join(FILE), &format!("{:#}\n", serde_json::json!(self)))
    }

    pub fn file(&self, path: &str) -> Option<&WrittenLines> {
        self.files.get(&checksum::of(path))
    }

    pub fn set_file(&mut self, path: &str, lines: WrittenLines) {
        self.files.insert(checksum::of(path), lines);
    }

    /// The claims that the files show.
    pub fn claims(&self) -> impl Iterator<Item = Id> {
        self.files.values().flat_map(WrittenLines::iter).flat_map(|(_, claims)| claims)
    }
}
