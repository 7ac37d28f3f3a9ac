//! The o200k_base pattern written out, since compiling its regular expression takes longer than a recall.

use super::class::{BLOCK, BLOCKS, LEAD, LOWER, NUMBER, SPACE, SYMBOL, UPPER};

static CLASSES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/o200k.classes"));

/// The pieces of `text` that are encoded one by one.
pub(super) fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let rest = word(text, first)
            .or_else(|| number(text))
            .or_else(|| symbols(text))
            .unwrap_or_else(|| white_space(text, first));
        let piece = &text[..text.len() - rest.len()];
        text = rest;
        Some(piece)
    })
}

#[inline]
fn is(class: u8) -> impl Fn(char) -> bool + Copy {
    move |c| {
        let block = usize::from(CLASSES[c as usize / BLOCK]);
        CLASSES[BLOCKS + block * BLOCK + c as usize % BLOCK] & class != 0
    }
}

// Each function below is an alternative of the pattern, and returns what is left after its match.

fn word(text: &str, first: char) -> Option<&str> {
    let led = is(LEAD)(first).then(|| &text[first.len_utf8()..]);
    let rest = led
        .and_then(ending_in_lower_case)
        .or_else(|| ending_in_lower_case(text))
        .or_else(|| led.and_then(upper_case))
        .or_else(|| upper_case(text))?;
    Some(contraction(rest).unwrap_or(rest))
}

fn ending_in_lower_case(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(is(UPPER));
    if rest.starts_with(is(LOWER)) {
        return Some(rest.trim_start_matches(is(LOWER)));
    }
    let kept = text[..text.len() - rest.len()].trim_end_matches(|c| !is(LOWER)(c));
    (!kept.is_empty()).then(|| &text[kept.len()..])
}

fn upper_case(text: &str) -> Option<&str> {
    Some(text.strip_prefix(is(UPPER))?.trim_start_matches(is(UPPER)))
}

fn contraction(text: &str) -> Option<&str> {
    let text = text.strip_prefix('\'')?;
    // Unicode folds the long s to s.
    ["s", "ſ", "t", "re", "ve", "m", "ll", "d"].iter().find_map(|ending| {
        let (start, rest) = text.split_at_checked(ending.len())?;
        start.eq_ignore_ascii_case(ending).then_some(rest)
    })
}

fn number(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(is(NUMBER))?;
    Some((0..2).fold(rest, |rest, _| rest.strip_prefix(is(NUMBER)).unwrap_or(rest)))
}

fn symbols(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(' ').unwrap_or(text).strip_prefix(is(SYMBOL))?;
    Some(rest.trim_start_matches(is(SYMBOL)).trim_start_matches(['\r', '\n', '/']))
}

fn white_space(text: &str, first: char) -> &str {
    let rest = text[first.len_utf8()..].trim_start_matches(is(SPACE));
    let run = &text[..text.len() - rest.len()];
    match (run.rfind(['\r', '\n']), run.char_indices().next_back()) {
        (Some(line_end), _) => &text[line_end + 1..],
        // The last space goes with what follows.
        (None, Some((last, _))) if last > 0 && !rest.is_empty() => &text[last..],
        _ => rest,
    }
}
