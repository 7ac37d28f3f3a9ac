//! A memory in a scratch folder.

use std::path::{Path, PathBuf};

use sagwan_core::{Config, ImportOptions, LoggedErasure, Memory, NewEntry, Space};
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

    /// A copy of the store that was made when this format was the newest.
    pub fn of_format(version: u32) -> Self {
        let (scratch, root) = (Self::new(), env!("CARGO_MANIFEST_DIR"));
        std::fs::create_dir(scratch.store()).expect("a scratch folder");
        let file = format!("{root}/tests/stores/{version}/ledger.db");
        std::fs::copy(file, scratch.path("store/ledger.db")).expect("a store of that format");
        scratch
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
        let read = |file| String::from_utf8_lossy(&std::fs::read(file).expect("a file")).into_owned();
        files_under(&self.store()).into_iter().map(read).collect()
    }
}

/// The default models, which are downloaded on first use.
pub fn with_models(config: Config) -> Config {
    let default = || std::env::temp_dir().join("sagwan-test-models");
    config.model_dir(std::env::var_os("SAGWAN_MODEL_DIR").map_or_else(default, PathBuf::from))
}

/// Every file at or under `path`, in order.
pub fn files_under(path: &Path) -> Vec<PathBuf> {
    let Ok(children) = std::fs::read_dir(path) else { return vec![path.to_owned()] };
    let mut files: Vec<_> = children.flat_map(|child| files_under(&child.expect("a file").path())).collect();
    files.sort();
    files
}

/// The index files under `path`, without the empty ones that serve as locks and marks.
pub fn index_files(path: &Path) -> Vec<PathBuf> {
    files_under(path).into_iter().filter(|file| file.metadata().is_ok_and(|about| about.len() > 0)).collect()
}

/// A message said at the time `at`.
pub fn said(text: &str, at: &str) -> NewEntry {
    let mut entry = NewEntry::new(text);
    entry.at = Some(at.parse().expect("a time"));
    entry
}

/// The lines of a space's export.
pub fn exported(space: &Space) -> Vec<String> {
    space.export().collect::<Result<_, _>>().expect("an export")
}

/// A message with a key, which is also its text.
pub fn keyed(key: &str) -> NewEntry {
    let mut entry = NewEntry::new(key);
    entry.key = Some(key.to_owned());
    entry
}

/// Imports enough notes, each with `word` in it, for the space to get cache files.
pub fn fill(space: &Space, word: &str, count: usize) {
    let line = |n| format!("{{\"text\": \"{word} note {n}\", \"at\": \"2025-01-01T00:00:00Z\"}}\n");
    let lines: String = (0..count).map(line).collect();
    space.import_from("notes.jsonl", lines.as_bytes(), &again()).expect("an import");
}

/// The options that import what was said before a space was erased whole.
pub fn again() -> ImportOptions {
    let mut options = ImportOptions::default();
    options.again = true;
    options
}

/// The log of erasures of a whole store.
pub fn log_of(memory: &Memory) -> Vec<LoggedErasure> {
    let mut log = Vec::new();
    let keep = |line| {
        log.push(line);
        Ok(())
    };
    memory.erasures(keep).expect("the log");
    log
}

/// The texts of a space's entries, by the time said.
pub fn texts(space: &Space) -> Vec<String> {
    let page = space.list(&Default::default(), &Default::default()).expect("a list");
    page.entries.into_iter().map(|entry| entry.text).collect()
}

/// Imports the export of `from` into `into`.
pub fn merge(from: &Space, into: &Space) -> sagwan_core::ImportReport {
    let export = exported(from).join("\n");
    into.import_from("export.jsonl", export.as_bytes(), &Default::default()).expect("a merge")
}
