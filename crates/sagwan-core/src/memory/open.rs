//! Opening a memory.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::residents::{Residents, Shares};
use super::{Config, Memory, Shared};
use crate::index::DiskBound;
use crate::models::Models;
use crate::store::{Postgres, Sqlite, Store};
use crate::{Error, ErrorKind, Result};

/// Where a store is.
#[derive(PartialEq)]
pub(super) enum Home {
    Folder(PathBuf),
    Database,
    Nowhere,
}

impl Memory {
    /// Opens the store that `config` names. If there is none, it reads as empty and the first write creates it.
    /// A database is not connected to before it is needed.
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
        if Postgres::is_named_by(&config.store) {
            let store = Postgres::at(&config.store, &config.store_defaults)?;
            return Ok(Self::on(Arc::new(store), Home::Database, config));
        }
        let folder = folder(&config.store)?;
        let store = Sqlite::in_folder(&folder, Shares::of(config.cache_bytes).pages);
        Ok(Self::on(Arc::new(store), Home::Folder(folder), config))
    }

    /// A memory that writes no file and ends with its last clone. The store in `config` is not opened.
    pub fn ephemeral(config: Config) -> Result<Self> {
        Ok(Self::on(Arc::new(Sqlite::in_memory()), Home::Nowhere, config))
    }

    /// Loads the models now instead of at their first use, downloading those that are missing, and returns
    /// their names. Of the two default embedders, the multilingual one is loaded only if asked for.
    pub fn load_models(&self, multilingual: bool) -> Result<Vec<String>> {
        self.0.models.load(multilingual)
    }

    fn on(store: Arc<dyn Store>, home: Home, config: Config) -> Self {
        let models = Models::new(config.models.clone(), config.on_event.clone());
        Self(Arc::new(Shared {
            residents: Residents::new(Shares::of(config.cache_bytes).spaces),
            warned_of_vectors: Default::default(),
            disk: DiskBound::new(config.cache_disk_bytes),
            config,
            store,
            home,
            masker: OnceLock::new(),
            models,
        }))
    }

    /// The folder of this store's caches, or `None` to keep them in memory.
    pub(super) fn cache_dir(&self) -> Option<PathBuf> {
        match &self.0.home {
            Home::Folder(folder) => Some(folder.join("cache")),
            // The name is known once any call has reached the database, and no cache is used before that.
            Home::Database => Some(self.0.config.cache_dir.as_ref()?.join(self.0.store.shared_name().ok()??)),
            Home::Nowhere => None,
        }
    }
}

fn folder(store: &str) -> Result<PathBuf> {
    const EXPECTED: &str = "give a folder or a postgres:// URL";
    if let Some((scheme, _)) = store.split_once("://") {
        // The rest of the address may hold a password.
        return Err(Error::invalid(format!("a store at {scheme:.20}:// is not supported: {EXPECTED}")));
    }
    if ["host=", "dbname=", "password="].iter().any(|key| store.split(' ').any(|word| word.starts_with(key)))
    {
        return Err(Error::invalid(format!("a store cannot be named by keywords and values: {EXPECTED}")));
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
