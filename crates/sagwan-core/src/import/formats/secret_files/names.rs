//! Which files hold secrets, going by their paths.

use std::sync::LazyLock;

use regex::Regex;

use crate::dates::word_list;

const NAMES: &str = include_str!("names.txt");

/// Whether `path` is that of a file of secrets. It may be a shell's pattern, as `.env*` is.
pub(super) fn is_secret(path: &str) -> bool {
    static SECRET: LazyLock<Regex> =
        LazyLock::new(|| any_of(word_list::words(NAMES).filter(|name| !name.starts_with('!'))));
    static EXCEPTED: LazyLock<Regex> =
        LazyLock::new(|| any_of(word_list::words(NAMES).filter_map(|name| name.strip_prefix('!'))));
    // A path in JSON has its backslashes doubled.
    let path = path.trim_end_matches(['.', '*', '\\']).to_ascii_lowercase().replace("\\\\", "/");
    let path = path.replace('\\', "/");
    SECRET.is_match(&path) && !EXCEPTED.is_match(&path)
}

/// The first file of secrets that a path, a command or a sentence names.
pub(super) fn named_in(text: &str) -> Option<String> {
    // Code and JSON write a line break as an escape, which is no part of the word before it.
    let mut words = text.split("\\n").flat_map(|part| part.split(|c| !is_in_path(c)));
    words.find(|word| !word.is_empty() && is_secret(word)).map(str::to_owned)
}

pub(super) fn is_in_path(c: char) -> bool {
    c.is_alphanumeric() || "._-/\\*~+".contains(c)
}

fn any_of(patterns: impl Iterator<Item = &'static str>) -> Regex {
    let patterns: Vec<_> = patterns.map(|pattern| regex::escape(pattern).replace(r"\*", "[^/]*")).collect();
    Regex::new(&format!("(?:^|/)(?:{})$", patterns.join("|"))).expect("escaped names are a valid pattern")
}
