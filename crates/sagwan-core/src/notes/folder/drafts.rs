//! The drafts that a killed writer leaves behind. They hold the text of the files that they were to become.

use std::fs;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};

use super::manifest;
use crate::folders::DRAFT_ENDING;
use crate::notes::disk;
use crate::{Error, Result};

/// The drafts of notes in `folder` itself.
pub(super) fn of_notes(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_note = |name: &str| name.ends_with(".md") || name == manifest::FILE;
    find(folder, is_note)
}

/// The drafts of one file.
pub(super) fn of_file(file: &Path) -> Result<Vec<PathBuf>> {
    find(file.parent().unwrap_or(file), |name| file.file_name() == Some(name.as_ref()))
}

/// The drafts in `folder` of the files whose names are `wanted`, and those of format 1, which name no file.
fn find(folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let failed = |cause| Error::io("read", folder, cause);
    let children = match fs::read_dir(folder) {
        Err(cause) if matches!(cause.kind(), NotFound | NotADirectory) => return Ok(Vec::new()),
        children => children.map_err(failed)?,
    };
    let mut drafts = Vec::new();
    for child in children {
        let path = child.map_err(failed)?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let becomes = || Some(name.strip_prefix('.')?.strip_suffix(DRAFT_ENDING)?.rsplit_once('.')?.0);
        if becomes().is_some_and(&wanted) || is_of_format_1(&name, &path) {
            drafts.push(path);
        }
    }
    Ok(drafts)
}

/// Those were `.sagwan-` and six random letters or digits. So is a person's `.sagwan-backup`, which must stay.
fn is_of_format_1(name: &str, path: &Path) -> bool {
    let is_random = |end: &&str| end.len() == 6 && end.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let Some(end) = name.strip_prefix(".sagwan-").filter(is_random) else { return false };
    let Ok(Some(disk::Text { text, .. })) = disk::read(path) else { return false };
    let could_be_cut_off = text.is_empty() || text.starts_with(['#', '{']);
    text.contains("<!-- sagwan:") || (could_be_cut_off && !end.bytes().all(|byte| byte.is_ascii_lowercase()))
}
