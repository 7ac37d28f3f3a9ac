//! What a match must pass to count as a secret, beyond what a pattern can say.

use std::ops::Range;

use crate::dates::word_list;

/// Words that announce a number which is not a secret, although its digits could be one.
const REFERENCE_WORDS: &str = include_str!("reference_words.txt");

/// A named test of a match.
#[derive(Clone, Copy, Debug)]
pub(super) enum Check {
    Card,
    NotPlaceholder,
    NotReference,
    NotWords,
    Random,
}

impl Check {
    pub const NAMES: &str = "card, not-placeholder, not-reference, not-words or random";

    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "card" => Self::Card,
            "not-placeholder" => Self::NotPlaceholder,
            "not-reference" => Self::NotReference,
            "not-words" => Self::NotWords,
            "random" => Self::Random,
            _ => return None,
        })
    }

    pub fn passes(self, text: &str, span: Range<usize>) -> bool {
        let found = &text[span.clone()];
        let has = |test: fn(&u8) -> bool| found.as_bytes().iter().any(test);
        match self {
            Self::Card => is_card(found) && !is_reference(text, span),
            Self::NotPlaceholder => !is_placeholder(found),
            Self::NotReference => !is_reference(text, span),
            Self::NotWords => {
                has(u8::is_ascii_digit)
                    || found.split(['-', '_']).any(|part| part.len() >= 20)
                    || (has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase))
            }
            Self::Random => {
                has(u8::is_ascii_digit)
                    && has(u8::is_ascii_alphabetic)
                    && !found.contains(['(', '['])
                    && !is_placeholder(found)
            }
        }
    }
}

/// Whether a value only stands for a secret: a variable, a template, a call or a blank to fill in.
fn is_placeholder(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let is_variable = |name: &str| name.bytes().all(|b| b.is_ascii_uppercase() || b == b'_');
    value.strip_prefix('$').is_some_and(is_variable)
        || ["${", "$(", "{", "<", "%(", "your_", "your-", "os.", "process.env"]
            .iter()
            .any(|p| lower.starts_with(p))
        || ["true", "false", "null", "none", "string", "password"].contains(&lower.as_str())
        || lower.bytes().all(|b| b"*x.".contains(&b))
}

/// Whether the digits have an issuer's prefix and length, and a right Luhn digit.
fn is_card(number: &str) -> bool {
    let digits: Vec<u32> = number.chars().filter_map(|c| c.to_digit(10)).collect();
    let issued = matches!(
        (digits.len(), digits.as_slice()),
        (16, [3, 5, ..] | [4..=6 | 9, ..] | [2, 2..=7, ..]) | (15, [3, 4 | 7, ..]) | (14, [3, 0 | 6 | 8, ..])
    );
    let weighted =
        |(place, digit): (usize, &u32)| if place % 2 == 1 { digit * 2 % 10 + digit / 5 } else { *digit };
    issued && digits.iter().rev().enumerate().map(weighted).sum::<u32>() % 10 == 0
}

/// Whether a number is part of a longer one, such as a UUID or a fraction, or is named as an order's.
fn is_reference(text: &str, span: Range<usize>) -> bool {
    let (before, after) = (&text[..span.start], &text[span.end..]);
    let joined = match before.as_bytes() {
        [.., b'0'..=b'9', b'.' | b'-'] => true,
        [rest @ .., b'-'] => {
            rest.last_chunk::<4>().is_some_and(|group| group.iter().all(u8::is_ascii_hexdigit))
        }
        _ => false,
    };
    if joined || matches!(after.as_bytes(), [b'-' | b'.', b'0'..=b'9', ..]) {
        return true;
    }
    let mut lead = &before[before.floor_char_boundary(before.len().saturating_sub(40))..].to_lowercase()[..];
    for filler in ["is", "는", "은", "number", "번호", "no", "id", ""] {
        lead = lead.trim_end_matches(|c: char| !c.is_alphanumeric());
        lead = lead.strip_suffix(filler).unwrap_or(lead);
    }
    word_list::lines(REFERENCE_WORDS).any(|word| lead.ends_with(word))
}
