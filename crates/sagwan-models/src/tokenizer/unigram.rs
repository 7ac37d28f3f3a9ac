//! SentencePiece's tokenizer: map characters by the model's table, and split each word in its likeliest way.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use spm_precompiled::Precompiled;

use crate::error::{Error, Result};
use crate::file::{Mapped, Span};
use crate::table::Table;

/// What stands for the space before a word.
const WORD_START: char = '▁';

#[derive(Serialize, Deserialize)]
pub(crate) struct Unigram {
    /// Each piece's log-probability.
    pub(crate) scores: Span,
    pub(crate) character_map: Span,
    /// In characters.
    pub(crate) longest_piece: usize,
    pub(crate) unknown: u32,
    pub(crate) unknown_score: f64,
    #[serde(skip)]
    pub(crate) normalizer: OnceLock<Option<Precompiled>>,
}

/// The best split of a word up to some character: its score, and its last piece.
#[derive(Clone, Copy)]
struct Best {
    score: f64,
    start: usize,
    id: u32,
}

impl Unigram {
    /// Appends the tokens of `text`, stopping after the word that takes `ids` to `limit`.
    pub(super) fn encode(
        &self,
        file: &Mapped,
        vocabulary: Table<'_>,
        text: &str,
        limit: usize,
        ids: &mut Vec<u32>,
    ) -> Result<()> {
        let normalizer =
            self.normalizer.get_or_init(|| Precompiled::from(file.array(self.character_map)).ok());
        let text = normalizer.as_ref().ok_or(Error::Damaged)?.normalize_string(text);
        for words in text.split_whitespace() {
            for word in words.strip_prefix(WORD_START).unwrap_or(words).split(WORD_START) {
                if ids.len() >= limit {
                    return Ok(());
                }
                self.split(vocabulary, file.array(self.scores), &format!("{WORD_START}{word}"), ids);
            }
        }
        Ok(())
    }

    fn split(&self, vocabulary: Table<'_>, scores: &[f32], word: &str, ids: &mut Vec<u32>) {
        let bounds: Vec<usize> = word.char_indices().map(|(at, _)| at).chain([word.len()]).collect();
        let mut best = vec![Best { score: f64::NEG_INFINITY, start: 0, id: self.unknown }; bounds.len()];
        best[0].score = 0.0;
        for start in 0..bounds.len() - 1 {
            for end in start + 1..bounds.len().min(start + self.longest_piece + 1) {
                let (id, score) = match vocabulary.get(&word.as_bytes()[bounds[start]..bounds[end]]) {
                    Some(id) => (id, f64::from(scores[id as usize])),
                    None if end == start + 1 => (self.unknown, self.unknown_score),
                    None => continue,
                };
                let score = best[start].score + score;
                if score > best[end].score {
                    best[end] = Best { score, start, id };
                }
            }
        }
        let before = ids.len();
        let mut end = bounds.len() - 1;
        while end > 0 {
            let Best { start, id, .. } = best[end];
            // A run of unknown characters is one token.
            if id != self.unknown || ids[before..].last() != Some(&id) {
                ids.push(id);
            }
            end = start;
        }
        ids[before..].reverse();
    }
}
