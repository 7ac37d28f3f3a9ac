//! The part of a passage that answers best, for a budget that cannot hold all of it.

use std::ops::Range;

use crate::index::each_term;
use crate::recall::query::Query;
use crate::recall::render::Page;
use crate::recall::view::Passage;

/// Adds as much of a passage as fits, around the words that answer the request best.
pub(super) fn add_part(page: &mut Page<'_>, passage: &Passage<'_>, query: &Query<'_>) -> bool {
    const FEWEST_BYTES: usize = 24;
    let text = passage.text();
    let mut offset = 0;
    let mut weigh = |word: &str| {
        let mut weight = 0.0;
        each_term(word, |term| {
            weight += query
                .keywords
                .terms
                .iter()
                .find(|asked| asked.text == term.text)
                .map_or(0.0, |asked| asked.weight)
        });
        offset += word.len();
        (offset - word.len()..offset, weight)
    };
    let words: Vec<(Range<usize>, f32)> = text.split_inclusive(char::is_whitespace).map(&mut weigh).collect();
    let mut bytes = text.len();
    while bytes >= FEWEST_BYTES {
        bytes = bytes * 7 / 8;
        let window = |first: usize| {
            let inside =
                words[first..].iter().take_while(|(word, _)| word.end - words[first].0.start <= bytes);
            let (end, weight) = inside.fold((0, 0.0), |(_, sum), (word, weight)| (word.end, sum + weight));
            let start = words[first].0.start;
            (start..if end == 0 { text.floor_char_boundary(start + bytes) } else { end }, weight)
        };
        let windows: Vec<_> = (0..words.len()).map(window).collect();
        let most = windows.iter().map(|(_, weight)| *weight).fold(0.0, f32::max);
        let best: Vec<_> = windows.into_iter().filter(|(_, weight)| *weight == most).collect();
        // Of the windows that hold as much, the middle one leaves some words on each side.
        let Some((range, _)) = best.get(if most > 0.0 { best.len() / 2 } else { 0 }) else { return false };
        let start = passage.row.range().start;
        if page.add_range(passage, start + range.start..start + range.end) {
            return true;
        }
    }
    false
}
