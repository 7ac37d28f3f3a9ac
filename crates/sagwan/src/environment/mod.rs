//! The environment's variables, and the part of the configuration that they set.

pub mod models;
mod store;

use std::env::{self, VarError};

use anyhow::{Result, bail};
use sagwan_core::Config;

/// Adds what the environment says of the store and the models.
pub fn configure(config: Config) -> Result<Config> {
    models::configure(store::configure(config)?)
}

/// An environment variable. An empty one counts as unset.
pub fn variable(name: &str) -> Result<Option<String>> {
    match env::var(name) {
        Ok(value) => Ok(Some(value).filter(|value| !value.is_empty())),
        Err(VarError::NotPresent) => Ok(None),
        Err(VarError::NotUnicode(_)) => bail!("{name} is not valid UTF-8"),
    }
}
