//! A memory in a scratch folder.

use std::path::{Path, PathBuf};

use sagwan_core::{Config, Memory, NewEntry, Space};
use tempfile::TempDir;

pub struct Scratch {
    pub memory: Memory,
    folder: TempDir,
}

impl Scratch {
    /// A new store, read in UTC, with keywords alone.
    pub fn new() -> Self {
        Self::with(|config| config)
    }

    /// The same, with changes to its configuration.
    pub fn with(change: impl FnOnce(Config) -> Config) -> Self {
        let folder = TempDir::new().expect("a scratch folder");
        let config = change(Config::new(folder.path().join("store").to_string_lossy()));
        Self { memory: Memory::open(config).expect("the store opens"), folder }
    }

    /// A path in the scratch folder, beside the store.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn store(&self) -> PathBuf {
        self.path("store")
    }

    /// The same store opened again, as another process would see it.
    pub fn reopen(&self) -> Memory {
        Memory::open(Config::new(self.store().to_string_lossy())).expect("the store opens")
    }

    pub fn space(&self) -> Space {
        self.memory.space("default")
    }

    /// The bytes of every file of the store, as text.
    pub fn on_disk(&self) -> String {
        fn read(path: &Path) -> String {
            match std::fs::read_dir(path) {
                Ok(children) => children.map(|child| read(&child.expect("a file").path())).collect(),
                Err(_) => String::from_utf8_lossy(&std::fs::read(path).expect("a file")).into_owned(),
            }
        }
        read(&self.store())
    }
}

/// A message said at the time `at`.
pub fn said(text: &str, at: &str) -> NewEntry {
    let mut entry = NewEntry::new(text);
    entry.at = Some(at.parse().expect("a time"));
    entry
}
