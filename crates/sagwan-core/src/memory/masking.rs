//! A store's own masking rules: a file in its folder, or a setting in its database.

use std::path::Path;

use super::Memory;
use super::open::Home;
use crate::ledger::Masker;
use crate::{Error, Result};

const FILE: &str = "masking.rules";
pub(super) const SETTING: &str = "masking";

impl Memory {
    /// The store's changes to the default masking rules.
    pub fn masking_rules(&self) -> Result<String> {
        match &self.0.home {
            Home::Folder(folder) => read(&folder.join(FILE)),
            Home::Database | Home::Nowhere => Ok(self.0.store.setting(None, SETTING)?.unwrap_or_default()),
        }
    }

    /// Checks and replaces those changes. A memory that has written already keeps the rules that it had.
    pub fn set_masking_rules(&self, rules: &str) -> Result<()> {
        Masker::new(rules).map_err(|error| error.at("the masking rules"))?;
        let Home::Folder(folder) = &self.0.home else { return self.0.store.set(None, SETTING, Some(rules)) };
        // Any write creates the folder, with the modes that a store has.
        self.0.store.set(None, SETTING, None)?;
        let file = folder.join(FILE);
        let save = || {
            let mut draft = tempfile::NamedTempFile::new_in(folder)?;
            std::io::Write::write_all(&mut draft, rules.as_bytes())?;
            draft.as_file().sync_all()?;
            draft.persist(&file).map(drop).map_err(|failure| failure.error)
        };
        save().map_err(|cause| Error::io("write", &file, &cause))
    }

    /// The masking rules, read at the first write. Faulty ones stop every write, lest a secret get through.
    pub(super) fn masker(&self) -> Result<&Masker> {
        if let Some(masker) = self.0.masker.get() {
            return Ok(masker);
        }
        let rules = self.0.config.masking.clone().map_or_else(|| self.masking_rules(), Ok)?;
        let masker = Masker::new(&rules).map_err(|error| match (&self.0.config.masking, &self.0.home) {
            (None, Home::Folder(folder)) => error.at(folder.join(FILE).display()),
            _ => error.at("the masking rules"),
        })?;
        Ok(self.0.masker.get_or_init(|| masker))
    }
}

fn read(file: &Path) -> Result<String> {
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
