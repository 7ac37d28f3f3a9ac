//! This user's folders, and Sagwan's places in them.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use directories::{BaseDirs, ProjectDirs};

const NO_HOME: &str = "this user has no home folder: set HOME";

pub fn home() -> Result<PathBuf> {
    Ok(BaseDirs::new().context(NO_HOME)?.home_dir().to_owned())
}

fn own() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "sagwan")
}

/// For the default store.
pub fn data() -> Option<PathBuf> {
    Some(own()?.data_local_dir().to_owned())
}

/// For files of one kind that can be fetched or computed again.
pub fn cache(kind: &str) -> Option<PathBuf> {
    Some(own()?.cache_dir().join(kind))
}

/// For files that the user edits.
pub fn config() -> Result<PathBuf> {
    Ok(own().context(NO_HOME)?.config_dir().to_owned())
}

/// For files that Sagwan keeps for itself, and can do without.
pub fn state() -> Result<PathBuf> {
    let folders = own().context(NO_HOME)?;
    Ok(folders.state_dir().map_or_else(|| folders.data_local_dir().join("state"), Path::to_owned))
}

/// `path` with a leading `~` read as a shell reads it.
pub fn expanded(path: &Path) -> Result<PathBuf> {
    path.strip_prefix("~").map_or_else(|_| Ok(path.to_owned()), |rest| Ok(home()?.join(rest)))
}

/// Creates a folder and its missing parents, for this user alone.
pub fn create(folder: &Path) -> Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).with_context(|| format!("cannot create {}", folder.display()))
}

/// A short name for any bytes, fit for a file.
pub fn digest(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..32].to_owned()
}
