//! Opening a memory.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{Config, Memory, Shared};
use crate::ledger::Masker;
use crate::models::Models;
use crate::store::{Sqlite, Store};
use crate::{Error, ErrorKind, Result};

/// The file in a store's folder that changes the masking rules.
const RULES_FILE: &str = "masking.rules";

impl Memory {
    /// Opens the store that `config` names. If there is none, it reads as empty and the first write creates it.
    ///
    /// ```
    /// use sagwan_core::{Config, Memory, NewEntry};
    ///
    /// let folder = tempfile::tempdir()?;
    /// let memory = Memory::open(Config::new(folder.path().to_string_lossy()))?;
    /// let added = memory.space("mina").add(NewEntry::new("I take oat milk."))?;
    /// assert!(added.new);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open(config: Config) -> Result<Self> {
        let folder = folder(&config.store)?;
        Ok(Self::on(Arc::new(Sqlite::in_folder(&folder)), Some(folder.join("cache")), config))
    }

    /// A memory that writes no file and ends with its last clone. The store in `config` is not opened.
    pub fn ephemeral(config: Config) -> Result<Self> {
        Ok(Self::on(Arc::new(Sqlite::in_memory()), None, config))
    }

    /// Loads the models now instead of at their first use, downloading those that are missing, and returns
    /// their names. Of the two default embedders, the multilingual one is loaded only if asked for.
    pub fn load_models(&self, multilingual: bool) -> Result<Vec<String>> {
        self.0.models.load(multilingual)
    }

    fn on(store: Arc<dyn Store>, cache_dir: Option<PathBuf>, config: Config) -> Self {
        let models = Models::new(config.models.clone(), config.on_event.clone());
        Self(Arc::new(Shared {
            caches: super::caches::Caches::new(config.cache_bytes),
            warned_of_vectors: Default::default(),
            config,
            store,
            cache_dir,
            masker: OnceLock::new(),
            timelines: Default::default(),
            models,
        }))
    }

    /// The masking rules, read at the first write. Faulty ones stop every write, lest a secret get through.
    pub(super) fn masker(&self) -> Result<&Masker> {
        if let Some(masker) = self.0.masker.get() {
            return Ok(masker);
        }
        let masker = match &self.0.config.masking {
            Some(rules) => Masker::new(rules).map_err(|error| error.at("the masking rules"))?,
            None if self.0.config.store.is_empty() => Masker::new("")?,
            None => {
                let file = Path::new(&self.0.config.store).join(RULES_FILE);
                Masker::new(&read_rules(&file)?).map_err(|error| error.at(file.display()))?
            }
        };
        Ok(self.0.masker.get_or_init(|| masker))
    }
}

fn folder(store: &str) -> Result<PathBuf> {
    if let Some((scheme, _)) = store.split_once("://") {
        // The rest of the address may hold a password.
        return Err(Error::invalid(format!("a store at {scheme:.20}:// is not supported: give a folder")));
    }
    if store.is_empty() {
        return Err(Error::invalid("the store's name is empty: give a folder"));
    }
    let folder = std::path::absolute(store).map_err(|cause| Error::io("find", Path::new(store), &cause))?;
    if folder.is_file() {
        return Err(Error::new(ErrorKind::Storage, format!("the store {store} is a file: give a folder")));
    }
    Ok(folder)
}

fn read_rules(file: &Path) -> Result<String> {
    if !file.exists() {
        return Ok(String::new());
    }
    let bytes = std::fs::read(file).map_err(|cause| Error::io("read", file, &cause))?;
    // A byte order mark overrides the encoding named here.
    match encoding_rs::UTF_8.decode(&bytes) {
        (rules, _, false) => Ok(rules.into_owned()),
        _ => Err(Error::invalid(format!("{} is not Unicode text: save it as UTF-8", file.display()))),
    }
}
