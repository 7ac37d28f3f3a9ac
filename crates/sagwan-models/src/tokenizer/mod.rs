//! Text to token ids, over a vocabulary that stays in the mapped file.
//!
//! The ids equal those of Hugging Face's `tokenizers`, which takes longer to load a vocabulary than a whole
//! recall may. One difference is meant: the name of a special token, such as `[SEP]`, is ordinary text.

mod unigram;
mod wordpiece;

use serde::{Deserialize, Serialize};

pub(crate) use unigram::Unigram;
pub(crate) use wordpiece::WordPiece;

use crate::error::Result;
use crate::file::{Mapped, Span};
use crate::table::Table;

/// A text is cut to this many bytes for each token that is wanted, which is several times what prose needs.
const BYTES_PER_TOKEN: usize = 32;

#[derive(Serialize, Deserialize)]
pub(crate) struct Tokenizer {
    pub(crate) vocabulary: Span,
    pub(crate) splitter: Splitter,
    /// The tokens before and after a text.
    pub(crate) open: u32,
    pub(crate) close: u32,
    /// The most tokens in one input, those two included.
    pub(crate) limit: usize,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Splitter {
    WordPiece(WordPiece),
    Unigram(Unigram),
}

/// One input to the model.
pub(crate) struct Tokens {
    pub(crate) ids: Vec<u32>,
    /// Where the second text of a pair starts.
    pub(crate) second_from: usize,
}

impl Tokenizer {
    pub(crate) fn single(&self, file: &Mapped, prefix: &str, text: &str) -> Result<Tokens> {
        let mut ids = vec![self.open];
        self.append(file, prefix, text, self.limit, &mut ids)?;
        Ok(Tokens { second_from: ids.len(), ids })
    }

    /// The request may take half of the room, and the text has the rest.
    pub(crate) fn pair(&self, file: &Mapped, request: &str, text: &str) -> Result<Tokens> {
        let mut ids = vec![self.open];
        self.append(file, "", request, self.limit / 2, &mut ids)?;
        let second_from = ids.len();
        self.append(file, "", text, self.limit, &mut ids)?;
        Ok(Tokens { ids, second_from })
    }

    /// Appends a text and the closing token, up to `limit` ids in all.
    fn append(
        &self,
        file: &Mapped,
        prefix: &str,
        text: &str,
        limit: usize,
        ids: &mut Vec<u32>,
    ) -> Result<()> {
        let text = text.trim_start();
        let text = [prefix, &text[..text.floor_char_boundary(limit * BYTES_PER_TOKEN)]].concat();
        let vocabulary = Table::open(file.array(self.vocabulary));
        match &self.splitter {
            Splitter::WordPiece(splitter) => splitter.encode(vocabulary, &text, limit, ids),
            Splitter::Unigram(splitter) => splitter.encode(file, vocabulary, &text, limit, ids)?,
        }
        ids.truncate(limit - 1);
        ids.push(self.close);
        Ok(())
    }
}
