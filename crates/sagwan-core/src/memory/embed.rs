//! The embedding model on its own, so that a plain vector search can be compared with recall.

use std::sync::Arc;

use super::Memory;
use crate::models::{Embedder, Language};
use crate::{Error, ErrorKind, Result};

impl Memory {
    /// A vector of unit length for each text. `multilingual` chooses between the two default models.
    pub fn embed(&self, texts: &[&str], multilingual: bool) -> Result<Vec<Vec<f32>>> {
        self.chosen_embedder(multilingual)?.embed(texts)
    }

    /// The vector with which to search those of [`embed`](Self::embed).
    pub fn embed_request(&self, text: &str, multilingual: bool) -> Result<Vec<f32>> {
        self.chosen_embedder(multilingual)?.embed_request(text)
    }

    fn chosen_embedder(&self, multilingual: bool) -> Result<Arc<dyn Embedder>> {
        let language = if multilingual { Language::Multilingual } else { Language::English };
        let missing = || Error::new(ErrorKind::Unavailable, "no embedding model is in use: name one");
        self.0.models.embedder(language).ok_or_else(missing)
    }
}
