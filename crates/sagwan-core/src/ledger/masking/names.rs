//! Finding a secret's name inside an identifier: `api_key` in `OPENAI_API_KEY`, `apiKey` or "API key".

use std::ops::Range;

use super::shape;
use super::word_lists::{LISTS, has};

const LONGEST_AFFIX: usize = 48;
/// A name this short is found inside other words, as "pass" is in "bypass", and is a common word itself.
const SHORT_NAME: usize = 4;

/// A secret's name in a text.
pub(super) struct Mention {
    /// The whole identifier, with the dashes of a flag.
    pub identifier: Range<usize>,
    /// Further words follow the name, so the identifier may mean something else.
    pub goes_on: bool,
    pub is_short: bool,
}

/// The mention of one of `names` whose last word ends at `end`.
///
/// A name in capitals counts only as an environment variable, and one that starts with `_` only after another word.
pub(super) fn mention(text: &str, end: usize, names: &[String]) -> Option<Mention> {
    let bytes = text.as_bytes();
    match (bytes[end - 1], bytes.get(end)) {
        (_, Some(b'a'..=b'z')) | (b'A'..=b'Z', Some(b'A'..=b'Z')) => return None,
        _ => {}
    }
    let in_identifier = |b: &&u8| b.is_ascii_alphanumeric() || b"_-".contains(b);
    let suffix = &text[end..end + bytes[end..].iter().take(LONGEST_AFFIX).take_while(in_identifier).count()];
    let is_variable = bytes.get(end + suffix.len()) == Some(&b'=');
    let found = |name: &String| {
        let start = start_of(text, end, name.strip_prefix('_').unwrap_or(name))?;
        let is_capitals = name.bytes().all(|b| b.is_ascii_uppercase() || b == b'_');
        let fits = !is_capitals || (is_variable && text[..end].ends_with(name.as_str()));
        let is_short = name.len() <= SHORT_NAME;
        let is_joined = !name.starts_with('_') || bytes[..start].last().is_some_and(|b| in_identifier(&b));
        (fits && is_joined && (!is_short || starts_word(text, start))).then_some((start, is_short))
    };
    let (start, is_short) = names.iter().filter_map(found).min()?;
    if LISTS.harmless.iter().any(|name| start_of(text, end, name).is_some())
        || shape::words(suffix).any(|word| has(&LISTS.describing, word))
    {
        return None;
    }
    let prefix = bytes[..start].iter().rev().take(LONGEST_AFFIX).take_while(in_identifier).count();
    let goes_on = shape::words(suffix).any(|word| !has(&LISTS.variants, word));
    Some(Mention { identifier: start - prefix..end + suffix.len(), goes_on, is_short })
}

/// Where `name` starts, if the text up to `end` spells it, with or without a separator between its words.
fn start_of(text: &str, end: usize, name: &str) -> Option<usize> {
    let before = name.bytes().try_rfold(&text.as_bytes()[..end], |before, letter| match (letter, before) {
        (b'_', [rest @ .., b'_' | b'-' | b'.' | b' ']) => Some(rest),
        (b'_', _) => Some(before),
        (_, [rest @ .., last]) if last.eq_ignore_ascii_case(&letter) => Some(rest),
        _ => None,
    });
    before.map(<[u8]>::len)
}

fn starts_word(text: &str, at: usize) -> bool {
    let (last, first) =
        (text[..at].chars().next_back().unwrap_or(' '), text[at..].chars().next().unwrap_or(' '));
    if !first.is_ascii() {
        return last.is_ascii() || !last.is_alphabetic();
    }
    shape::is_word_start(text, at) || last == '_' || (last.is_ascii_lowercase() && first.is_ascii_uppercase())
}
