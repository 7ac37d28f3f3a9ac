//! Cuts a long entry into passages, the unit that recall ranks and shows.

use std::ops::Range;

/// A passage ends at the first sentence end past this many characters. Shorter ones lose the sentences that
/// explain a hit; longer ones blur their vector and spend the budget on what was not asked.
const SHORTEST: usize = 400;
/// With no sentence end by here, it ends at a space.
const LONGEST: usize = 640;

/// The byte ranges of the passages of `text`. They cover all of it, in order, and there is at least one.
pub(crate) fn passages(text: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut start = 0;
    while let Some(length) = first_cut(&text[start..]) {
        ranges.push(start..start + length);
        start += length;
    }
    ranges.push(start..text.len());
    ranges
}

/// Where the first passage of `text` ends, unless all of `text` is short enough to be one.
fn first_cut(text: &str) -> Option<usize> {
    let (limit, _) = text.char_indices().nth(LONGEST)?;
    let (from, _) = text.char_indices().nth(SHORTEST)?;
    let mut space = None;
    let mut previous = ' ';
    for (offset, c) in text[from..limit].char_indices() {
        let after = from + offset + c.len_utf8();
        if c == '\n' || c == '。' || (c.is_whitespace() && matches!(previous, '.' | '!' | '?' | '…')) {
            return Some(after);
        }
        if c.is_whitespace() {
            space.get_or_insert(after);
        }
        previous = c;
    }
    Some(space.unwrap_or(limit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_entry_is_one_passage() {
        assert_eq!(passages("One. Two. Three.").len(), 1);
        assert_eq!(passages("").len(), 1);
    }

    #[test]
    fn a_long_entry_is_cut_at_sentence_ends_and_loses_nothing() {
        let text = "가마를 고치는 데 사흘이 걸렸다. The kiln took three days. ".repeat(100);
        let parts: Vec<&str> = passages(&text).into_iter().map(|range| &text[range]).collect();
        assert!(parts.len() > 5);
        assert!(parts.iter().all(|part| part.ends_with(". ") && part.chars().count() <= LONGEST));
        assert_eq!(parts.concat(), text);
    }

    #[test]
    fn text_without_a_space_is_still_cut() {
        assert_eq!(passages(&"한".repeat(LONGEST * 3)).len(), 3);
    }
}
