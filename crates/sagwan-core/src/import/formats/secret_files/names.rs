//! Which files hold secrets, going by their paths.

use std::sync::LazyLock;

use regex::Regex;

use crate::dates::word_list;

const NAMES: &str = include_str!("names.txt");
/// The files that a shell's pattern is tried on. With every name, `auth*` would count as well.
const COMMON: &str = ".env .env.local .env.production .envrc .dev.vars .netrc .pgpass .npmrc .pypirc .secrets \
    secrets.json secrets.yaml secrets.yml secrets.toml secrets.txt credentials.json id_rsa id_ed25519";
const WILDCARDS: [char; 3] = ['*', '?', '['];

/// Whether `path` is that of a file of secrets, or of its backup. It may be a shell's pattern, as `.env*` is.
pub(super) fn is_secret(path: &str) -> bool {
    static SECRET: LazyLock<Regex> =
        LazyLock::new(|| any_of(word_list::words(NAMES).filter(|name| !name.starts_with('!'))));
    static EXCEPTED: LazyLock<Regex> =
        LazyLock::new(|| any_of(word_list::words(NAMES).filter_map(|name| name.strip_prefix('!'))));
    static BACKUP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("(?:~|[._-](?:bak|backup|bkp|old|orig|save|swp|tmp|copy|[0-9]+))+$")
            .expect("a valid pattern")
    });
    // A path in JSON has its backslashes doubled.
    let path = path.trim_end_matches(['.', '*', '\\']).to_ascii_lowercase().replace("\\\\", "/");
    let path = path.replace('\\', "/");
    [&path, &*BACKUP.replace(&path, "")]
        .into_iter()
        .any(|path| SECRET.is_match(path) && !EXCEPTED.is_match(path))
}

/// The first file of secrets that a path, a command or a sentence names.
pub(super) fn named_in(text: &str) -> Option<String> {
    // Code and JSON write a line break as an escape, which is no part of the word before it.
    let parts = || text.split("\\n");
    let mut words = parts().flat_map(|part| part.split(|c| !is_in_path(c)));
    let mut patterns = parts().flat_map(|part| part.split(|c| !is_in_path(c) && !"?[]".contains(c)));
    let named = words.find(|word| !word.is_empty() && is_secret(word));
    named.or_else(|| patterns.find(|word| is_pattern_of_secret(word))).map(str::to_owned)
}

/// Whether `path` is a shell's pattern that fits a common file of secrets and spells the start of its name, as
/// `.e*` does. `*.json` does not.
fn is_pattern_of_secret(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let least = if name.starts_with('.') { 2 } else { 3 };
    let Some(start) = name.find(WILDCARDS).filter(|&end| end >= least).map(|end| &name[..end]) else {
        return false;
    };
    let mut candidates = COMMON.split_whitespace().filter(|common| common.starts_with(start)).peekable();
    let pattern = || name.replace('.', r"\.").replace('+', r"\+").replace('?', ".").replace('*', ".*");
    candidates.peek().is_some()
        && Regex::new(&format!("^{}$", pattern()))
            .is_ok_and(|pattern| candidates.any(|common| pattern.is_match(common)))
}

pub(super) fn is_in_path(c: char) -> bool {
    c.is_alphanumeric() || "._-/\\*~+".contains(c)
}

fn any_of(patterns: impl Iterator<Item = &'static str>) -> Regex {
    let patterns: Vec<_> = patterns.map(|pattern| regex::escape(pattern).replace(r"\*", "[^/]*")).collect();
    Regex::new(&format!("(?:^|/)(?:{})$", patterns.join("|"))).expect("escaped names are a valid pattern")
}
