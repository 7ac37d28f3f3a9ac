//! A terminal's colour codes, which hide what a text says from the rules.

use std::ops::Range;

/// The escape character, and how JSON and source code spell it.
const SPELLINGS: [&str; 7] = ["\x1b", "\\u001b", "\\u001B", "\\x1b", "\\x1B", "\\033", "\\e"];

/// The codes in a text, each with its place in the text without them.
pub(super) struct Escapes(Vec<(Range<usize>, usize)>);

impl Escapes {
    pub fn of(text: &str) -> Self {
        let (mut codes, mut removed, mut done) = (Vec::new(), 0, 0);
        for start in memchr::memchr2_iter(0x1b, b'\\', text.as_bytes()) {
            if let Some(length) = code_length(&text[start..]).filter(|_| start >= done) {
                codes.push((start..start + length, start - removed));
                (removed, done) = (removed + length, start + length);
            }
        }
        Self(codes)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn one_ends_at(&self, at: usize) -> bool {
        self.0.binary_search_by_key(&at, |(code, _)| code.end).is_ok()
    }

    pub fn removed(&self, text: &str) -> String {
        self.replaced(text, "")
    }

    /// `text` with spaces in place of the codes, so that every span stays where it is.
    pub fn blanked(&self, text: &str) -> String {
        self.replaced(text, " ")
    }

    /// Where a span of the text without its codes lies in the original. Codes at its ends stay outside.
    pub fn span_in_original(&self, span: Range<usize>) -> Range<usize> {
        let original = |at: usize| match self.0[..self.0.partition_point(|(_, place)| *place <= at)].last() {
            Some((code, place)) => code.end + at - place,
            None => at,
        };
        original(span.start)..original(span.end - 1) + 1
    }

    fn replaced(&self, text: &str, for_each_byte: &str) -> String {
        let (mut result, mut done) = (String::with_capacity(text.len()), 0);
        for (code, _) in &self.0 {
            result.push_str(&text[done..code.start]);
            result.extend(code.clone().map(|_| for_each_byte));
            done = code.end;
        }
        result + &text[done..]
    }
}

/// The length of the code that `text` starts with: `ESC [ parameters letter`, or the `ESC ( B` of `tput sgr0`.
fn code_length(text: &str) -> Option<usize> {
    let rest = SPELLINGS.iter().find_map(|spelling| text.strip_prefix(spelling))?.strip_prefix(['[', '('])?;
    let rest = rest.trim_start_matches(|c| matches!(c, '0'..='9' | ';' | ':' | '?'));
    rest.strip_prefix(|c: char| c.is_ascii_alphabetic()).map(|rest| text.len() - rest.len())
}
