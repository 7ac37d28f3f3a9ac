//! The names of the files.

use crate::notes::INDEX;
use crate::notes::markdown::unescape;
use crate::words::fold;

const MAX_CHARS: usize = 40;
/// Windows' devices, and the files that agents load as instructions where case does not count.
const RESERVED: [&str; 9] = ["con", "prn", "aux", "nul", "agents", "claude", "gemini", "memory", "readme"];

/// The index, the contents and the preferences: each one's name, and the stem of those that it takes if somebody
/// else's file has that.
pub(super) const FIXED: [[&str; 2]; 3] =
    [[INDEX, "sagwan-memory"], ["contents.md", "sagwan-contents"], ["preferences.md", "sagwan-preferences"]];
/// A note is not looked for under more of its names than this.
const NAMES_TRIED: usize = 8;

/// The names that one of the [`FIXED`] files may have, the best first.
pub(super) fn fixed([name, stem]: [&'static str; 2]) -> impl Iterator<Item = String> {
    [name.to_owned(), format!("{stem}.md")]
        .into_iter()
        .chain((2..u32::MAX).map(move |n| format!("{stem}-{n}.md")))
}

/// Whether `path` is where the note `text` would be written. A person's copy of it has another.
pub(super) fn is_given_to(path: &str, text: &str) -> bool {
    let title = text.lines().find_map(|line| line.strip_prefix("# ")).unwrap_or_default();
    let fixed_names = FIXED.into_iter().flat_map(|names| fixed(names).take(NAMES_TRIED));
    candidates(&unescape(title)).take(NAMES_TRIED).chain(fixed_names).any(|name| name == path)
}

/// The paths that a subject's file may have, the most readable first. They depend on no other subject, stay
/// inside the folder, and differ from every other subject's on any file system.
pub(super) fn candidates(subject: &str) -> impl Iterator<Item = String> {
    let name = fold(subject);
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem = format!("{:.MAX_CHARS$}", Vec::from_iter(words).join("-"));
    let is_port = ["com", "lpt"].iter().any(|port| stem.strip_prefix(port).is_some_and(|n| n.len() == 1));
    let is_exact = !stem.is_empty() && stem.replace('-', " ") == name;
    let plain = (is_exact && !is_port && !RESERVED.contains(&stem.as_str())).then(|| stem.clone());
    // A plain name never holds an underscore.
    let hashed = (0..u32::MAX).map(move |n| {
        format!("{stem}_{:.10}", blake3::hash(format!("{n} {name}").as_bytes()).to_hex().as_str())
    });
    plain.into_iter().chain(hashed).map(|stem| format!("subjects/{stem}.md"))
}
