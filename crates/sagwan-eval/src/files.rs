//! Reading data sets and task files, gzipped or not.

use std::io::Read;
use std::path::{Path, PathBuf};

use sagwan_core::Result;
use serde::de::DeserializeOwned;

use crate::fault::{cannot, invalid};

/// The text of a file, in UTF-8 or whatever its byte order mark says.
pub(crate) fn text(file: &Path) -> Result<String> {
    let unreadable = |cause| cannot("read", file, cause);
    let mut bytes = std::fs::read(file).map_err(unreadable)?;
    if bytes.starts_with(&[0x1f, 0x8b]) {
        let packed = std::mem::take(&mut bytes);
        flate2::read::MultiGzDecoder::new(&packed[..]).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(invalid(format!("{} is not Unicode text: save it as UTF-8", file.display()))),
    }
}

pub(crate) fn json<T: DeserializeOwned>(file: &Path) -> Result<T> {
    serde_json::from_str(&text(file)?).map_err(|cause| cannot("read", file, cause))
}

pub(crate) fn yaml<T: DeserializeOwned>(file: &Path) -> Result<T> {
    serde_norway::from_str(&text(file)?).map_err(|cause| cannot("read", file, cause))
}

/// What a folder holds, in the order of the names, shorter ones first so that numbers sort as numbers.
pub(crate) fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder).map_err(|cause| cannot("read", folder, cause))?;
    let mut paths = Vec::from_iter(entries.flatten().map(|entry| entry.path()));
    paths.sort_by_key(|path| (path.as_os_str().len(), path.clone()));
    Ok(paths)
}

pub(crate) fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The file of this name, with or without `.gz`, in `folder` or one folder down.
pub(crate) fn find(folder: &Path, name: &str) -> Result<PathBuf> {
    let folders = [folder.to_owned()].into_iter().chain(children(folder)?);
    let mut files = folders.flat_map(|folder| [folder.join(name), folder.join(format!("{name}.gz"))]);
    files.find(|file| file.is_file()).ok_or_else(|| invalid(format!("{} holds no {name}", folder.display())))
}
