//! BERT's tokenizer: clean the text, split it at spaces and punctuation, and take the longest pieces first.

use serde::{Deserialize, Serialize};
use unicode_categories::UnicodeCategories;
use unicode_normalization::char::decompose_canonical;

use crate::table::Table;

#[derive(Serialize, Deserialize)]
pub(crate) struct WordPiece {
    pub(crate) lowercase: bool,
    pub(crate) strip_accents: bool,
    /// Whether each Chinese character is a word.
    pub(crate) split_chinese: bool,
    /// The mark on a piece that continues a word.
    pub(crate) continuation: String,
    /// A word of more characters is unknown.
    pub(crate) longest_word: usize,
    pub(crate) unknown: u32,
}

impl WordPiece {
    /// Appends the tokens of `text`, stopping after the word that takes `ids` to `limit`.
    pub(super) fn encode(&self, vocabulary: Table<'_>, text: &str, limit: usize, ids: &mut Vec<u32>) {
        let mut key = Vec::new();
        for word in self.normalize(text).split(' ') {
            if ids.len() >= limit {
                return;
            }
            let before = ids.len();
            if self.split(vocabulary, word, &mut key, ids).is_none() {
                ids.truncate(before);
                ids.push(self.unknown);
            }
        }
    }

    /// The text as the model knows it, with spaces between all words.
    fn normalize(&self, text: &str) -> String {
        let mut out = String::with_capacity(text.len() * 2);
        for c in text.chars() {
            match c {
                'a'..='z' | '0'..='9' => out.push(c),
                ' ' | '\t' | '\n' | '\r' => out.push(' '),
                _ if c == char::REPLACEMENT_CHARACTER || c.is_other() => {}
                _ if c.is_whitespace() => out.push(' '),
                _ if self.strip_accents => decompose_canonical(c, |part| {
                    if !part.is_mark_nonspacing() {
                        self.push(part, &mut out);
                    }
                }),
                _ => self.push(c, &mut out),
            }
        }
        out
    }

    fn push(&self, c: char, out: &mut String) {
        if c.is_ascii_punctuation()
            || !c.is_ascii() && (c.is_punctuation() || self.split_chinese && is_chinese(c))
        {
            out.extend([' ', c, ' ']);
        } else if self.lowercase {
            out.extend(c.to_lowercase());
        } else {
            out.push(c);
        }
    }

    fn split(
        &self,
        vocabulary: Table<'_>,
        mut word: &str,
        key: &mut Vec<u8>,
        ids: &mut Vec<u32>,
    ) -> Option<()> {
        if word.chars().count() > self.longest_word {
            return None;
        }
        let mut mark = "";
        while !word.is_empty() {
            key.clear();
            key.extend(mark.bytes().chain(word.bytes()));
            let mut ends = (1..=word.len()).rev().filter(|&end| word.is_char_boundary(end));
            let (end, id) = ends.find_map(|end| Some((end, vocabulary.get(&key[..mark.len() + end])?)))?;
            ids.push(id);
            (word, mark) = (&word[end..], &self.continuation);
        }
        Some(())
    }
}

/// The ranges that the reference tokenizer uses.
fn is_chinese(c: char) -> bool {
    matches!(
        u32::from(c),
        0x3400..=0x4DBF | 0x4E00..=0x9FFF | 0xF900..=0xFAFF | 0x20000..=0x2A6DF | 0x2A700..=0x2B81F | 0x2B920..=0x2CEAF | 0x2F800..=0x2FA1F
    )
}
