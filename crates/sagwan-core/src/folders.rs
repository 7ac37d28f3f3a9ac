//! Making and listing folders.

use std::fs::DirBuilder;
use std::io;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Makes `folder`, and any that are missing above it, for their owner alone.
pub(crate) fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Every regular file under `folder`, in the order of their names. Hidden files and folders are left out,
/// and a link to a folder is not followed, since it could lead in a circle.
///
/// The `store`'s folder and all databases are left out too: to close a file is to give up every lock that the
/// process holds on it.
pub(crate) fn files_under(folder: &Path, store: Option<&Path>) -> Result<Vec<PathBuf>> {
    let store = store.and_then(|store| store.canonicalize().ok());
    let mut files = Vec::new();
    let mut folders = vec![folder.to_owned()];
    while let Some(folder) = folders.pop() {
        let failed = |cause| Error::io("read", &folder, cause);
        for child in std::fs::read_dir(&folder).map_err(failed)? {
            let child = child.map_err(failed)?;
            let path = child.path();
            let kind = path.extension().unwrap_or_default().to_string_lossy();
            let is_database = kind.starts_with("sqlite") || kind.split('-').next() == Some("db");
            if child.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            if child.file_type().map_err(failed)?.is_dir() {
                if store.is_none() || path.canonicalize().ok() != store {
                    folders.push(path);
                }
            } else if path.is_file() && !is_database {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}
