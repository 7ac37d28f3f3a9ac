//! A store's own masking rules: a file in its folder, or a setting in its database.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use super::{Location, MemoryHandle};
use crate::ledger::Masker;
use crate::store::setting::MASKING_RULES;
use crate::sync::lock;
use crate::{Error, Result};

const FILE: &str = "masking.rules";

impl MemoryHandle {
    /// The store's changes to the default masking rules.
    pub fn masking_rules(&self) -> Result<String> {
        match &self.location {
            Location::Folder(folder) => read(&folder.join(FILE)),
            Location::Database | Location::Nowhere => {
                Ok(self.store.setting(None, MASKING_RULES)?.unwrap_or_default())
            }
        }
    }

    /// Checks and replaces those changes. Every process obeys them from its next write.
    pub fn set_masking_rules(&self, rules: &str) -> Result<()> {
        Masker::new(rules).map_err(|error| error.at("the masking rules"))?;
        let Location::Folder(folder) = &self.location else {
            return self.store.set(None, MASKING_RULES, Some(rules));
        };
        // Any write creates the folder, with the modes that a store has.
        self.store.set(None, MASKING_RULES, None)?;
        let file = folder.join(FILE);
        crate::replace_file(&file, |draft| draft.write_all(rules.as_bytes()).and_then(|()| draft.sync_all()))
            .map_err(|cause| Error::io("write", &file, cause))
    }

    /// The masking rules as they are now. Faulty ones stop every write, lest a secret get through.
    pub fn masker(&self) -> Result<Arc<Masker>> {
        if let Some(masker) = &self.fixed_masker {
            return Ok(Arc::clone(masker));
        }
        let rules = self.config.masking.clone().map_or_else(|| self.masking_rules(), Ok)?;
        let mut last = lock(&self.masker);
        if let Some((_, masker)) = last.as_ref().filter(|(known, _)| *known == rules) {
            return Ok(Arc::clone(masker));
        }
        let masker = Masker::new(&rules).map_err(|error| match (&self.config.masking, &self.location) {
            (None, Location::Folder(folder)) => error.at(folder.join(FILE).display()),
            _ => error.at("the masking rules"),
        })?;
        Ok(Arc::clone(&last.insert((rules, Arc::new(masker))).1))
    }

    /// A handle that keeps the masking rules as they are now, for one job with many records.
    pub fn with_fixed_masking(&self) -> Result<Self> {
        Ok(Self { fixed_masker: Some(self.masker()?), ..self.clone() })
    }
}

fn read(file: &Path) -> Result<String> {
    let bytes = match std::fs::read(file) {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => return Ok(String::new()),
        bytes => bytes.map_err(|cause| Error::io("read", file, cause))?,
    };
    // A byte order mark overrides the encoding named here.
    match encoding_rs::UTF_8.decode(&bytes) {
        (rules, _, false) => Ok(rules.into_owned()),
        _ => Err(Error::invalid(format!("{} is not Unicode text: save it as UTF-8", file.display()))),
    }
}
