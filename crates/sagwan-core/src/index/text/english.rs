//! Terms for English, and for any other script that puts spaces between words.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use frostem::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

use super::Role;
use crate::dates::word_list;

/// Each listed form with the word that it stands for; a function word stands for none.
static FORMS: LazyLock<HashMap<&str, Option<&str>>> = LazyLock::new(|| {
    let mut forms = HashMap::new();
    for line in word_list::lines(include_str!("english_forms.txt")).flat_map(|line| line.split(';')) {
        let mut words = line.split_whitespace();
        let base = words.next();
        forms.extend(words.map(|form| (form, base)));
    }
    forms.extend(word_list::words(include_str!("english_function_words.txt")).map(|w| (w, None)));
    forms
});

pub(super) fn stem(word: &str) -> Cow<'_, str> {
    if word.len() <= 32 && word.bytes().all(|b| b.is_ascii_lowercase()) {
        Stemmer::new(Algorithm::English).stem(word)
    } else {
        Cow::Borrowed(word)
    }
}

/// Whether `word`, where a verb is due, is in the past tense.
pub(super) fn is_past(word: &str) -> bool {
    (word.ends_with("ed") && !word.ends_with("eed"))
        || matches!(word, "had" | "been")
        || FORMS.get(word).is_some_and(Option::is_some)
}

/// Emits the terms of one run of letters and digits: itself and, for `loadConfig` or `250ms`, its parts.
pub(super) fn terms(run: &str, buffer: &mut String, emit: &mut impl FnMut(&str, Role)) {
    let run = run.trim_matches(['\'', '’']);
    let run = run.strip_suffix("'s").or_else(|| run.strip_suffix("’s")).unwrap_or(run);
    let role = if run.starts_with(char::is_uppercase) { Role::Name } else { Role::Word };
    let bytes = run.as_bytes();
    let starts_part = |&at: &usize| {
        let (before, here) = (bytes[at - 1], bytes[at]);
        (before.is_ascii_lowercase() && here.is_ascii_uppercase())
            || (before.is_ascii_digit() && here.is_ascii_alphabetic())
            || (before.is_ascii_alphabetic() && here.is_ascii_digit())
    };
    // More parts than this is a hash, whose pieces mean nothing.
    const MOST_PARTS: usize = 6;
    let cuts = (1..bytes.len()).filter(starts_part);
    if !(1..MOST_PARTS).contains(&cuts.clone().count()) {
        return word(run, role, buffer, emit);
    }
    word(run, Role::Compound, buffer, emit);
    let mut start = 0;
    for end in cuts.chain([run.len()]) {
        word(&run[start..end], role, buffer, emit);
        start = end;
    }
}

fn word(word: &str, role: Role, buffer: &mut String, emit: &mut impl FnMut(&str, Role)) {
    fold(word, buffer);
    match FORMS.get(buffer.as_str()) {
        Some(Some(base)) => emit(&stem(base), role),
        // "US", "IT" and "NOT" are not the function words that they are spelt like.
        Some(None) if word.len() < 2 || !word.bytes().all(|b| b.is_ascii_uppercase()) => {}
        _ if buffer.is_empty() => {}
        _ => emit(&stem(buffer), role),
    }
}

/// Lower case, without accents and apostrophes, and with a drawn-out letter cut to two.
fn fold(word: &str, folded: &mut String) {
    folded.clear();
    let mut last_two = ['\0'; 2];
    let mut push = |c: char| {
        let drawn_out = c.is_alphabetic() && last_two == [c, c];
        if !drawn_out && !matches!(c, '\'' | '’' | '\u{300}'..='\u{36f}') {
            folded.push(c);
            last_two = [last_two[1], c];
        }
    };
    if word.is_ascii() {
        word.chars().for_each(|c| push(c.to_ascii_lowercase()));
    } else {
        word.nfd().flat_map(char::to_lowercase).for_each(push);
    }
}
