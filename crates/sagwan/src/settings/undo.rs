//! What a file loses when Sagwan's settings are put in and taken out again, such as an empty `"hooks": {}`
//! that it had before. Only that difference is kept, since the file may hold secrets.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::folders;

#[derive(Serialize, Deserialize)]
pub(super) struct UndoPatch {
    /// The digest of the text that it applies to.
    undone: String,
    start: usize,
    end: usize,
    original: String,
}

impl UndoPatch {
    /// Notes how to get from `undone` to `original`.
    pub fn keep(file: &Path, undone: Option<&str>, original: Option<&str>) -> Result<()> {
        let Some(original) = original.filter(|_| undone != original) else {
            let _ = fs::remove_file(place(file)?);
            return Ok(());
        };
        let undone = undone.unwrap_or_default();
        let start = common_bytes(undone.chars(), original.chars());
        let tail = common_bytes(undone[start..].chars().rev(), original[start..].chars().rev());
        let patch = Self {
            undone: folders::digest(undone.as_bytes()),
            start,
            end: undone.len() - tail,
            original: original[start..original.len() - tail].to_owned(),
        };
        super::replace(&place(file)?, &serde_json::to_string(&patch)?)
    }

    /// The original, if nothing else has changed the file since; else `undone`.
    pub fn restore(file: &Path, undone: Option<String>) -> Option<String> {
        let text = undone.as_deref().unwrap_or_default();
        let original = || {
            let patch: Self = serde_json::from_slice(&fs::read(place(file).ok()?).ok()?).ok()?;
            let parts = [text.get(..patch.start)?, &patch.original, text.get(patch.end..)?];
            (patch.undone == folders::digest(text.as_bytes())).then(|| parts.concat())
        };
        original().or(undone)
    }
}

fn place(file: &Path) -> Result<PathBuf> {
    Ok(folders::state()?.join("undo").join(folders::digest(file.as_os_str().as_encoded_bytes())))
}

fn common_bytes(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}
