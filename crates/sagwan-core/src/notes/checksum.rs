//! The last line of what Sagwan writes: a checksum of the rest, which shows whether it was edited since.
//!
//! What an editor or git changes unasked does not count: line endings, blank lines and trailing spaces.

pub(super) const OPENING: &str = "<!-- sagwan:end ";

pub(super) fn appended(body: &str) -> String {
    format!("{body}\n{OPENING}{} -->\n", of(body))
}

pub(super) fn is_present(text: &str) -> bool {
    text.lines().any(|line| line.starts_with(OPENING))
}

pub(super) fn is_intact(text: &str) -> bool {
    let last_line = format!("{OPENING}{} -->", of(text));
    text.lines().any(|line| line.trim_end() == last_line)
}

/// The lines of `text` that a person could have meant to change.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim_end).filter(|line| !line.is_empty() && !line.starts_with(OPENING))
}

pub(super) fn of(text: &str) -> String {
    blake3::hash(Vec::from_iter(lines(text)).join("\n").as_bytes()).to_hex()[..12].to_owned()
}
