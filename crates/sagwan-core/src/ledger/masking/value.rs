//! Reading one value, quoted or bare.

use std::ops::Range;

use super::shape;
use super::word_lists::{LISTS, has};

/// Opening and closing quotes. `\"` is a quote inside a JSON string.
const QUOTES: [(&str, &str); 8] = [
    ("\"\"\"", "\"\"\""),
    ("\\\"", "\\\""),
    ("\\'", "\\'"),
    ("\"", "\""),
    ("'", "'"),
    ("`", "`"),
    ("“", "”"),
    ("‘", "’"),
];
/// What languages put in front of a string's quote.
const STRING_PREFIXES: [&str; 10] = ["r#", "rb", "u8", "b", "r", "u", "f", "L", "N", "@"];

/// How surely the text says that a value is a secret itself.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Form {
    /// It only stands next to the name.
    Nearby,
    /// It is given to the name, but may be a variable or a word.
    Assigned,
    /// It is given to the name in a way that only a value can be.
    Literal,
}

/// What may be a secret.
pub(super) struct Candidate {
    pub span: Range<usize>,
    pub form: Form,
    pub is_quoted: bool,
}

impl Candidate {
    pub fn bare(span: Range<usize>, form: Form) -> Self {
        Self { span, form, is_quoted: false }
    }
}

/// The value that starts at `start`, with the form that it has if it is quoted, or if it is bare.
pub(super) fn at(text: &str, start: usize, if_quoted: Form, if_bare: Form) -> Option<Candidate> {
    let rest = unwrapped(&text[start..]);
    let rest = rest.strip_prefix('[').unwrap_or(rest);
    let rests = STRING_PREFIXES.iter().filter_map(|prefix| rest.strip_prefix(prefix)).chain([rest]);
    let opened =
        |rest| QUOTES.iter().find_map(|(open, close)| Some((str::strip_prefix(rest, open)?, *close)));
    let Some((inside, close)) = rests.filter_map(opened).next() else { return bare(text, start, if_bare) };
    let start = text.len() - inside.len();
    if ends_a_string(text, start, close) {
        return None;
    }
    match quoted_length(inside, close) {
        // A shell runs it.
        Some(length) if close == "`" && inside[..length].contains(' ') => None,
        Some(length) => Some(Candidate { span: start..start + length, form: if_quoted, is_quoted: true }),
        None => bare(text, start, if if_quoted == Form::Literal { Form::Assigned } else { if_quoted }),
    }
}

/// The whole span of a candidate that was read from the first `judged` bytes of `text` alone.
pub(super) fn whole(text: &str, judged: usize, Candidate { span, is_quoted, .. }: Candidate) -> Range<usize> {
    let is_cut =
        !is_quoted && judged < text.len() && span.start + run_length(&text[span.start..judged]) == judged;
    if is_cut { span.start..span.start + run_length(&text[span.start..]) } else { span }
}

/// What is inside a call such as `String::from(` or `[]byte(`, or else `text`.
fn unwrapped(text: &str) -> &str {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphabetic() || ":.[]".contains(c));
    let callee = text[..text.len() - rest.len()].rsplit([':', '.', ']']).next().unwrap_or_default();
    let is_wrapper = callee.is_empty() || has(&LISTS.wrappers, callee);
    let inside = rest.strip_prefix('(').filter(|_| is_wrapper);
    inside.or(text.strip_prefix("ConvertTo-SecureString ")).unwrap_or(text)
}

/// Whether the quote before `inside` closes a string and opens none, as in `input("Password: ")`.
fn ends_a_string(text: &str, inside: usize, quote: &str) -> bool {
    let line = shape::before(text, inside, 200).rsplit('\n').next().unwrap_or_default();
    let goes_on_as_code = text[inside..].starts_with(|c: char| c.is_whitespace() || "),;+.%]}:".contains(c));
    goes_on_as_code && quote.is_ascii() && line.matches(quote).count().is_multiple_of(2)
}

fn quoted_length(inside: &str, close: &str) -> Option<usize> {
    let mut chars = inside.char_indices();
    while let Some((at, c)) = chars.next() {
        match c {
            // YAML and SQL double a quote to escape it.
            '\'' if at > 0 && inside[at + 1..].starts_with('\'') && close == "'" => drop(chars.next()),
            _ if inside[at..].starts_with(close) => return Some(at),
            '\n' | '\r' => break,
            '\\' => drop(chars.next()),
            _ => {}
        }
    }
    None
}

fn bare(text: &str, start: usize, form: Form) -> Option<Candidate> {
    let rest = &text[start..];
    let run = &rest[..run_length(rest)];
    let ends = |&(at, separator): &(usize, &str)| match separator {
        "<" => rest[at + 1..].starts_with('/') || rest[at + 1..].starts_with("br"),
        _ => starts_with_field(&rest[at + 1..]),
    };
    let run = &run[..run.match_indices(['&', ';', ',', '<']).find(ends).map_or(run.len(), |(at, _)| at)];
    let mut run = run.trim_end_matches([',', ';', '.', ':', '?']);
    run = run.strip_suffix("**").unwrap_or(run);
    for (open, close) in [('(', ')'), ('[', ']'), ('{', '}'), ('(', ')')] {
        if !run.contains(open) {
            run = run.trim_end_matches(close);
        }
    }
    (!run.is_empty()).then(|| Candidate::bare(start..start + run.len(), form))
}

/// The length up to a space, a quote or an escape. A Korean particle may follow an ASCII value directly.
fn run_length(text: &str) -> usize {
    let is_ascii = text.starts_with(|c: char| c.is_ascii());
    let ends = |&(at, c): &(usize, char)| match c {
        '"' | '\'' | '`' => true,
        '\\' => text[at + 1..].starts_with(['n', 'r', 't', '"', '\'', '\\', '\n']),
        _ => c.is_whitespace() || c.is_control() || (is_ascii && !c.is_ascii() && c > 'ɏ'),
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

/// Whether the next field of a query or a connection string starts here.
fn starts_with_field(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphabetic() || "_-. ".contains(c));
    rest.len() < text.len() && rest.starts_with(['=', ':'])
}
