//! What a candidate must pass to count as a secret, beyond what a pattern can say.

use std::ops::Range;

use super::value::{Candidate, Form};
use super::word_lists::LISTS;
use super::{code, shape};

/// A named test of a candidate.
#[derive(Clone, Copy, Debug)]
pub(super) enum Check {
    Card,
    Generated,
    Literal,
    NotPlaceholder,
    NotPort,
    NotReference,
    NotWords,
    Random,
}

impl Check {
    pub const NAMES: &str =
        "card, generated, literal, not-placeholder, not-port, not-reference, not-words or random";

    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "card" => Self::Card,
            "generated" => Self::Generated,
            "literal" => Self::Literal,
            "not-placeholder" => Self::NotPlaceholder,
            "not-port" => Self::NotPort,
            "not-reference" => Self::NotReference,
            "not-words" => Self::NotWords,
            "random" => Self::Random,
            _ => return None,
        })
    }

    pub fn passes(self, text: &str, candidate: &Candidate) -> bool {
        let span = candidate.span.clone();
        let found = &text[span.clone()];
        let is_real = || !code::is_placeholder(found) && !code::is_expression(text, candidate);
        match self {
            Self::Card => is_card(found) && !is_reference_number(text, span),
            Self::Generated => is_generated_key(found) && is_real(),
            Self::Literal => is_literal(text, candidate) && is_real() && !code::repeats_its_name(text, span),
            Self::NotPlaceholder => is_real(),
            Self::NotPort => !starts_with_port(found),
            Self::NotReference => !is_reference_number(text, span),
            Self::NotWords => !shape::is_phrase(found),
            Self::Random => is_random(found, candidate.form) && is_real(),
        }
    }
}

/// Whether the way it is written shows it to be the value itself. A number cannot be a variable.
fn is_literal(text: &str, candidate: &Candidate) -> bool {
    let (found, after) = (&text[candidate.span.clone()], &text.as_bytes()[candidate.span.end..]);
    let has_unit = matches!(after, [b' ', b'a'..=b'z', ..]) || matches!(after, [b' ', b'*' | b'+', ..]);
    match candidate.form {
        Form::Literal => found.chars().nth(2).is_some(),
        Form::Assigned => found.len() >= 4 && found.bytes().all(|b| b.is_ascii_digit()) && !has_unit,
        Form::Nearby => false,
    }
}

/// Whether it looks like a password or a key, and not like a word or a measure such as "256-bit".
fn is_random(found: &str, form: Form) -> bool {
    if form == Form::Nearby {
        return shape::has_generated_run(found, 8) && !shape::is_term(found);
    }
    let has = |test: fn(&u8) -> bool| found.as_bytes().iter().any(test);
    let has_both_cases = has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase);
    let has_symbol = found.trim_matches(|c: char| !c.is_alphanumeric()).contains(['@', '#', '!', '$']);
    let is_mixed = has(u8::is_ascii_alphabetic) && (has(u8::is_ascii_digit) || has_symbol);
    let is_measure = found.split_once(['-', '*']).is_some_and(|(number, unit)| {
        number.parse::<u16>().is_ok() && unit.bytes().all(|b| b.is_ascii_alphabetic())
    });
    found.len() >= 6
        && !found.contains(' ')
        && (is_mixed
            || shape::has_generated_run(found, 10)
            || (has_both_cases && found.len() >= 10 && shape::is_generated(found)))
        && !is_measure
        && !shape::is_term(found)
}

/// Whether a machine made it up, and not as a UUID or as a commit's or a file's hash.
fn is_generated_key(found: &str) -> bool {
    let is_hex = found.bytes().all(|b| b.is_ascii_hexdigit() || b == b'-');
    let is_id = is_hex && matches!(found.len(), 36 | 40 | 64);
    found.len() >= 20 && !found.contains(' ') && !is_id && shape::has_generated_run(found, 14)
}

/// As in `host:3000?mail=a@b.com` and `-p3306:3306`.
fn starts_with_port(found: &str) -> bool {
    let digits = found.bytes().take_while(u8::is_ascii_digit).count();
    (2..=5).contains(&digits) && found[digits..].starts_with(['?', '#', ':', ','])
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
fn is_reference_number(text: &str, span: Range<usize>) -> bool {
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
    LISTS.numbered.iter().any(|word| lead.ends_with(word))
}
