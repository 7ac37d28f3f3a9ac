//! What was last written to a folder, line by line, so that a person's edits can be told from the rest.
//! It holds checksums and ids, and no text.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::ledger::{Id, SpaceName};
use crate::notes::write::pages::Page;
use crate::notes::{checksum, disk};
use crate::{Error, ErrorKind, Result};

const FILE: &str = ".sagwan-notes.json";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::notes) struct Manifest {
    space: Id,
    /// By path: each line's checksum, followed by the ids of the claims that it shows.
    pub files: BTreeMap<String, Vec<String>>,
}

impl Manifest {
    /// The folder's manifest, which must be this space's, or an empty one.
    pub fn read(folder: &Path, space: &SpaceName) -> Result<Self> {
        let (file, space) = (folder.join(FILE), Id::derive("notes", &[space.as_str().as_bytes()]));
        let Some(found) = disk::read(&file)? else { return Ok(Self { space, files: BTreeMap::new() }) };
        let manifest: Self = serde_json::from_str(&found.text).map_err(|cause| {
            Error::invalid(format!(
                "{} is damaged ({cause}): delete it, and write the notes again",
                file.display()
            ))
        })?;
        if manifest.space != space {
            let message =
                format!("{} holds the notes of another space: give each its own folder", folder.display());
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        Ok(manifest)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        disk::write(&folder.join(FILE), &format!("{:#}\n", serde_json::json!(self)))
    }

    pub fn record(&mut self, path: &str, page: &Page) {
        let line = |(text, claims): &(String, Vec<Id>)| {
            claims.iter().fold(checksum::of(text), |line, claim| format!("{line} {claim}"))
        };
        self.files.insert(
            path.to_owned(),
            page.lines.iter().filter(|(text, _)| !text.is_empty()).map(line).collect(),
        );
    }

    /// The checksum and the claims of each line that was written to `path`.
    pub fn lines(&self, path: &str) -> Option<Vec<(&str, Vec<Id>)>> {
        let lines = self.files.get(path)?.iter().map(|line| {
            let mut words = line.split(' ');
            (words.next().unwrap_or_default(), words.filter_map(|id| id.parse().ok()).collect())
        });
        Some(lines.collect())
    }
}
