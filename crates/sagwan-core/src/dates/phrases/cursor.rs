//! A place in a line of tokens, from which the grammars read.

use super::lexicon::Word;
use super::tokens::Token;
use crate::dates::Day;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'t> {
    pub(super) text: &'t str,
    pub(super) tokens: &'t [Token],
    pub(super) at: usize,
    pub(super) said: Day,
    /// The text is known to be a date, so "May" and "2025" need no word around them to show it.
    pub(super) expected: bool,
    /// A date and an "and", an "or" or a comma come just before, which speaks for one more.
    pub(super) listed: bool,
}

impl<'t> Cursor<'t> {
    /// The token `offset` places from the next one; -1 is the one just read.
    pub(super) fn token(&self, offset: isize) -> Option<&'t Token> {
        self.tokens.get(self.at.checked_add_signed(offset)?)
    }

    /// The word `offset` places from the next one. Beyond the line it is a line break.
    pub(super) fn word(&self, offset: isize) -> Word {
        self.token(offset).map_or(Word::Mark('\n'), |token| token.word)
    }

    pub(super) fn spelling(&self, offset: isize) -> &'t str {
        self.token(offset).map_or("", |token| &self.text[token.start..token.end])
    }

    pub(super) fn joined(&self, offset: isize) -> bool {
        self.token(offset).is_some_and(|token| token.joined)
    }

    pub(super) fn korean(&self, offset: isize) -> bool {
        self.token(offset).is_some_and(|token| token.korean)
    }

    pub(super) fn capitalised(&self, offset: isize) -> bool {
        self.spelling(offset).starts_with(char::is_uppercase)
    }

    /// The word before this place, looking past "the".
    pub(super) fn preposition(&self) -> Word {
        self.word(if self.word(-1) == Word::The { -2 } else { -1 })
    }

    /// Whether the clause ends here.
    pub(super) fn at_stop(&self) -> bool {
        matches!(self.word(0), Word::Mark('.' | ',' | '!' | '?' | ';' | ')' | '\n'))
            && !(self.joined(1) && matches!(self.word(1), Word::Digits(..)))
    }

    /// The year that two digits stand for: one of the last eighty or the next twenty.
    pub(super) fn full_year(&self, two_digits: i32) -> i32 {
        let latest = i32::from(self.said.year()) + 20;
        latest - (latest - two_digits).rem_euclid(100)
    }

    /// Reads one token.
    pub(super) fn take(&mut self) -> Option<Word> {
        let word = self.token(0)?.word;
        self.at += 1;
        Some(word)
    }

    /// Reads the next token if it is `word`.
    pub(super) fn eat(&mut self, word: Word) -> bool {
        self.eat_any(&[word])
    }

    pub(super) fn eat_any(&mut self, words: &[Word]) -> bool {
        let found = self.token(0).is_some_and(|token| words.contains(&token.word));
        self.at += usize::from(found);
        found
    }

    pub(super) fn expect(&mut self, word: Word) -> Option<()> {
        self.eat(word).then_some(())
    }

    /// Applies a rule, and moves only if it matches.
    pub(super) fn attempt<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let found = rule(self);
        if found.is_none() {
            self.at = start;
        }
        found
    }

    /// Passes over a time of day, such as "at 3:30 pm" or 오후 2시.
    pub(super) fn skip_clock(&mut self) {
        const LONGEST_CLOCK: usize = 8;
        let mut ahead = *self;
        let mut seen = false;
        for _ in 0..LONGEST_CLOCK {
            match ahead.take() {
                Some(Word::Clock) => (seen, self.at) = (true, ahead.at),
                Some(Word::Mark(':')) => seen = true,
                Some(Word::Digits(_, 1 | 2) | Word::Half) if seen && ahead.word(-2) != Word::Clock => {
                    self.at = ahead.at
                }
                Some(Word::At | Word::Digits(_, 1 | 2) | Word::Count(_) | Word::Half) => {}
                _ => break,
            }
        }
    }
}
