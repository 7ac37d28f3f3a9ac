//! The files of a folder.

use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Every regular file under `folder`, in the order of their names. Hidden files and folders are left out,
/// and a link to a folder is not followed, since it could lead in a circle.
pub(in crate::import) fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut folders = vec![folder.to_owned()];
    while let Some(folder) = folders.pop() {
        let failed = |cause| Error::io("read", &folder, &cause);
        for child in std::fs::read_dir(&folder).map_err(failed)? {
            let child = child.map_err(failed)?;
            if child.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            if child.file_type().map_err(failed)?.is_dir() {
                folders.push(child.path());
            } else if child.path().is_file() {
                files.push(child.path());
            }
        }
    }
    files.sort();
    Ok(files)
}
