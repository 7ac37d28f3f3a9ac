//! Telling words and identifiers from what a machine made up. The thresholds were tuned on the tuning part of
//! `benchmarks/masking`.

use super::word_lists::LISTS;

/// Identifiers seldom change this often between letters and digits.
const GENERATED_SWITCHES: usize = 5;
/// No word is this long.
const UNBROKEN_BYTES: usize = 20;

/// The last `bytes` or so before `at`.
pub(super) fn before(text: &str, at: usize, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(at.saturating_sub(bytes))..at]
}

/// Whether no ASCII word runs on into `at`. An escape such as `\n` or `%3D` is no word.
pub(super) fn is_word_start(text: &str, at: usize) -> bool {
    match &text.as_bytes()[..at] {
        [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', b'0'..=b'7', _] | [] => true,
        [.., last] => !last.is_ascii_alphanumeric() && *last != b'_',
    }
}

/// The runs of letters in `text`, split as `parseHTTPReply` is into `parse`, `HTTP` and `Reply`.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphabetic());
        let bytes = rest.as_bytes();
        let is_lower = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_lowercase);
        let ends = |&(at, c): &(usize, char)| {
            !c.is_alphabetic() || (c.is_ascii_uppercase() && (is_lower(at - 1) || is_lower(at + 1)))
        };
        let word;
        (word, rest) = rest.split_at(rest.char_indices().skip(1).find(ends).map_or(rest.len(), |(at, _)| at));
        Some(word).filter(|word| !word.is_empty())
    })
}

fn is_pronounceable(word: &str) -> bool {
    let is_vowel = |c: char| "aeiouy".contains(c.to_ascii_lowercase());
    word.len() >= 3 && word.contains(is_vowel) && word.split(is_vowel).all(|consonants| consonants.len() < 5)
}

/// Whether letters and digits look drawn by chance.
pub(super) fn is_generated(run: &str) -> bool {
    let switches =
        run.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit());
    let (mut count, mut letters, mut in_words) = (0, 0, 0);
    for word in words(run) {
        count += 1;
        letters += word.len();
        in_words += if is_pronounceable(word) { word.len() } else { 0 };
    }
    let has_short_words = letters * 2 < count * 7;
    switches.count() >= GENERATED_SWITCHES || in_words * 10 < letters * if has_short_words { 8 } else { 4 }
}

/// Whether `text` has at least `length` letters and digits in a row that look drawn by chance.
pub(super) fn has_generated_run(text: &str, length: usize) -> bool {
    text.split(|c: char| !c.is_ascii_alphanumeric()).any(|run| run.len() >= length && is_generated(run))
}

/// Whether `text` is words and numbers joined by dashes or underscores, as a branch's name is.
pub(super) fn is_phrase(text: &str) -> bool {
    let has = |test: fn(&u8) -> bool| text.as_bytes().iter().any(test);
    let parts = || text.split(['-', '_']);
    let has_both_cases = has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase);
    let is_plain = !has(u8::is_ascii_digit) && !has_both_cases;
    let is_word = |part: &&str| part.bytes().all(|b| b.is_ascii_alphabetic()) && is_pronounceable(part);
    let longest = parts().map(str::len).max().unwrap_or(0);
    // The first part is a vendor's prefix.
    let has_words = match parts().skip(1).filter(is_word).count() {
        0 => false,
        1 => longest <= 10,
        _ => longest <= 15,
    };
    (is_plain && longest < UNBROKEN_BYTES) || (has_words && !has_generated_run(text, 9))
}

/// Whether `text` is named after a format or an algorithm, as `Ed25519PrivateKey` is, or is a short hex number or a date.
pub(super) fn is_term(text: &str) -> bool {
    let text = text.trim_start_matches(['&', '*', '[', '(']);
    let rest =
        |term: &&str| text.split_at_checked(term.len()).filter(|(start, _)| start.eq_ignore_ascii_case(term));
    let is_hex = text.strip_prefix("0x").is_some_and(|digits| u64::from_str_radix(digits, 16).is_ok());
    let is_date = matches!(text.as_bytes(), [b'1' | b'2', b'0' | b'9', _, _, b'-', b'0' | b'1', _, b'-', ..]);
    is_hex || is_date || LISTS.terms.iter().filter_map(rest).any(|(_, rest)| !has_generated_run(rest, 12))
}
