//! Plain vector search: one vector for each message, by the model that Sagwan uses.

use sagwan_core::Memory;
use sagwan_core::llm::Failure;

use super::log::Log;
use super::{Contender, Provisions, Query, broken};
use crate::model::Cost;
use crate::task::Message;

/// Whether a history calls for the multilingual model, at about the share at which Sagwan turns to it.
pub(crate) fn is_multilingual(messages: &[Message]) -> bool {
    const LAST_LATIN: char = '\u{24f}';
    let is_foreign =
        |message: &&Message| message.text.contains(|c: char| c.is_alphabetic() && c > LAST_LATIN);
    messages.iter().filter(is_foreign).count() * 25 >= messages.len().max(1)
}

pub(super) struct Embeddings {
    models: Memory,
    /// Settled by the first messages, since vectors of two models cannot be compared.
    multilingual: Option<bool>,
    vectors: Vec<Vec<f32>>,
    log: Log,
    budget: usize,
}

impl Embeddings {
    pub fn new(given: &Provisions) -> Self {
        let (models, budget) = (given.store.clone(), given.budget);
        Self { models, multilingual: None, vectors: Vec::new(), log: Log::default(), budget }
    }
}

impl Contender for Embeddings {
    fn hear(&mut self, messages: &[Message], _: &mut Cost) -> Result<(), Failure> {
        let multilingual = *self.multilingual.get_or_insert_with(|| is_multilingual(messages));
        let texts = Vec::from_iter(messages.iter().map(Message::searchable));
        let texts = Vec::from_iter(texts.iter().map(String::as_str));
        self.vectors.extend(self.models.embed(&texts, multilingual).map_err(broken)?);
        self.log.extend(messages);
        Ok(())
    }

    fn retrieve(&mut self, query: &Query<'_>, _: &mut Cost) -> Result<String, Failure> {
        let Some(multilingual) = self.multilingual else { return Ok(String::new()) };
        let request = self.models.embed_request(query.request, multilingual).map_err(broken)?;
        let cosine = |vector: &Vec<f32>| vector.iter().zip(&request).map(|(a, b)| a * b).sum::<f32>();
        let mut ranked = Vec::from_iter(self.vectors.iter().map(cosine).enumerate());
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(self.log.pack(ranked.into_iter().map(|(number, _)| number), self.budget))
    }
}
