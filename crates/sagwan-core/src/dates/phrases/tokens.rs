//! Cuts text into English words, Korean morphemes, numbers and marks.

use unicode_normalization::char::compose;

use super::lexicon::{Word, look_up};
use crate::dates::is_hangul;

/// A line is cut after about this many tokens, so that memory does not grow with the text.
const LINE_TOKENS: usize = 4096;

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) word: Word,
    pub(super) start: usize,
    pub(super) end: usize,
    /// No space parts it from the token before.
    pub(super) joined: bool,
    pub(super) korean: bool,
}

pub(super) struct Tokenizer<'t> {
    text: &'t str,
    at: usize,
    /// The spelling being looked up, kept to spare an allocation for each word.
    key: String,
}

impl<'t> Tokenizer<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self { text, at: 0, key: String::new() }
    }

    /// Replaces `tokens` with those of the next line. False at the end of the text.
    pub(super) fn next_line(&mut self, tokens: &mut Vec<Token>) -> bool {
        tokens.clear();
        let more = self.at < self.text.len();
        while let Some((first, after)) = self.letter(self.at) {
            let start = self.at;
            let previous = tokens.last().filter(|token| token.end == start);
            if first.is_whitespace() || matches!(first, '\u{200b}'..='\u{200f}' | '\u{feff}') {
                self.at = after;
                let between_phrases = tokens.last().is_some_and(|token| token.word == Word::Other);
                if first == '\n' || tokens.len() >= LINE_TOKENS && between_phrases {
                    break;
                }
                continue;
            }
            let clitic = first == '\''
                && previous.is_some_and(|token| !matches!(token.word, Word::Mark(_)))
                && self.text.as_bytes().get(after).is_some_and(u8::is_ascii_alphabetic);
            let (word, end) = match first {
                '0'..='9' => self.digits(),
                _ if first.is_ascii_alphabetic() || clitic => self.english(),
                _ if is_hangul(first) => self.korean(),
                _ if first.is_alphabetic() => {
                    (Word::Other, self.end_of_run(after, |c| c.is_alphabetic() && !is_hangul(c)))
                }
                _ => (Word::Mark(first), after),
            };
            tokens.push(Token { word, start, end, joined: previous.is_some(), korean: is_hangul(first) });
            self.at = end;
            if tokens.len() >= 2 * LINE_TOKENS {
                break;
            }
        }
        more
    }

    /// The character at `at` in its plain form, and where it ends. Decomposed Hangul comes back composed.
    #[inline]
    fn letter(&self, at: usize) -> Option<(char, usize)> {
        let byte = *self.text.as_bytes().get(at)?;
        if byte.is_ascii() { Some((byte.into(), at + 1)) } else { self.wide_letter(at) }
    }

    fn wide_letter(&self, at: usize) -> Option<(char, usize)> {
        let mut rest = self.text[at..].chars();
        let mut letter = rest.next()?;
        let mut end = at + letter.len_utf8();
        if ('\u{1100}'..='\u{1112}').contains(&letter) {
            while let Some(syllable) = rest.next().and_then(|jamo| compose(letter, jamo)) {
                (letter, end) = (syllable, end + '\u{1161}'.len_utf8());
            }
        }
        let plain = match letter {
            '’' | '‘' => '\'',
            '‐'..='―' | '−' => '-',
            '〜' | '∼' | '～' => '~',
            '０'..='９' => char::from(b'0' + (letter as u32 - '０' as u32) as u8),
            _ => letter,
        };
        Some((plain, end))
    }

    fn end_of_run(&self, mut at: usize, belongs: impl Fn(char) -> bool) -> usize {
        while let Some((_, after)) = self.letter(at).filter(|(c, _)| belongs(*c)) {
            at = after;
        }
        at
    }

    fn digits(&self) -> (Word, usize) {
        let (mut value, mut count, mut at) = (0i32, 0u8, self.at);
        while let Some((digit, after)) = self.letter(at).and_then(|(c, after)| Some((c.to_digit(10)?, after)))
        {
            (value, count, at) =
                (value.saturating_mul(10).saturating_add(digit as i32), count.saturating_add(1), after);
        }
        (Word::Digits(value, count), at)
    }

    /// The longest listed run of words that starts here, else one word.
    fn english(&mut self) -> (Word, usize) {
        self.key.clear();
        let mut at = self.at;
        if let Some(('\'', after)) = self.letter(at) {
            self.key.push('\'');
            at = after;
        }
        at = self.push_word(at);
        let mut best = (Word::Other, at);
        // "Oct2" is a month and a day, and "CY18" a calendar year.
        if let Some(letters) = self.key.bytes().position(|b| b.is_ascii_digit())
            && let Some(word @ (Word::Month(_) | Word::DoubtfulMonth(_) | Word::YearName)) =
                look_up(&self.key[..letters]).word
        {
            return (word, at - (self.key.len() - letters));
        }
        loop {
            let listing = look_up(&self.key);
            best = listing.word.map_or(best, |word| (word, at));
            let before = self.key.len();
            while let Some((gap @ (' ' | '-' | '\'' | '.' | '/'), after)) = self.letter(at)
                && listing.continues
                && self.key.len() < before + 2
            {
                self.key.push(if matches!(gap, ' ' | '-') { '_' } else { gap });
                at = after;
            }
            let word_start = at;
            at = self.push_word(at);
            if self.key.len() == before || at == word_start {
                return best;
            }
        }
    }

    /// Adds the word at `at` to the key. Digits inside it stay with it, so that "Q3" and "v2" are one word each.
    fn push_word(&mut self, at: usize) -> usize {
        let rest = &self.text.as_bytes()[at..];
        // The T of 2025-03-04T10:00 stands alone.
        let clock = matches!(rest, [b'T', b'0'..=b'9', ..]);
        let length = if clock { 1 } else { rest.iter().take_while(|b| b.is_ascii_alphanumeric()).count() };
        let from = self.key.len();
        self.key.push_str(&self.text[at..at + length]);
        self.key[from..].make_ascii_lowercase();
        at + length
    }

    /// The longest listed morpheme that starts here, else the rest of the word.
    fn korean(&mut self) -> (Word, usize) {
        self.key.clear();
        let (mut at, mut best) = (self.at, None);
        while let Some((letter, after)) = self.letter(at) {
            self.key.push(if letter == ' ' { '_' } else { letter });
            at = after;
            let listing = look_up(&self.key);
            best = listing.word.map(|word| (word, at)).or(best);
            if !listing.continues {
                break;
            }
        }
        best.unwrap_or_else(|| (Word::Other, self.end_of_run(self.at, is_hangul)))
    }
}
