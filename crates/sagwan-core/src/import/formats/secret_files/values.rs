//! What in a file of secrets can be told again when an agent quotes it. Ordinary values, such as a port or
//! `localhost`, are known only in their whole lines, since the conversation has other uses for them.

use std::sync::LazyLock;

use regex::Regex;

use super::excerpts::{lines, without_number};

/// Anything shorter occurs by chance.
const LEAST_CHARS: usize = 6;

/// Each has one group, which is the value.
const PATTERNS: [&str; 6] = [
    // A whole line of an environment.
    r#"(?:^[+-]?|export |["'])([A-Z][A-Z0-9_]*=[^\s"']+)"#,
    // A setting whose name says that it is secret, with and without quotes.
    r#"(?i:pass|pwd|secret|token|key|auth|credential|salt)[\w.-]*["']?\s*[=:]\s*["']([^"'$][^"']*)["']"#,
    r#"(?i:pass|pwd|secret|token|key|auth|credential|salt)[\w.-]*\s*[=:]\s*([^\s"'$(][^\s"'(]*)(?:[\s"']|$)"#,
    // A password in .netrc or in a URL.
    r"(?:^|\s)password\s+(\S+)$|://[^\s:/@]*:([^\s@]+)@",
    // The last field of .pgpass.
    r"^[^\s:]+:(?:\d+|\*):[^\s:]+:[^\s:]+:(\S+)$",
    // A line of a key, or a file that is one token.
    r"^([A-Za-z0-9+/]{60,}=*)$|^([\w-]*\d[\w-]{15,})$",
];

/// The values in `contents`.
pub(super) fn of(contents: &str) -> Vec<String> {
    static COMPILED: LazyLock<[Regex; 6]> = LazyLock::new(|| {
        // Unicode's classes would take a hook milliseconds to compile.
        let ascii = |pattern: &str| pattern.replace(r"[\w", "[0-9A-Za-z_").replace(r"\d", "[0-9]");
        PATTERNS.map(|pattern| Regex::new(&ascii(pattern)).expect("a valid pattern"))
    });
    let contents = contents.replace("\\\"", "\"");
    let mut values = Vec::new();
    for line in lines(&contents) {
        let line = without_number(line).trim_end_matches("\\n").trim();
        for found in COMPILED.iter().flat_map(|pattern| pattern.captures_iter(line)) {
            let Some(value) = found.iter().skip(1).flatten().next() else { continue };
            // As in POSTGRES_PASSWORD=postgres.
            let is_a_name = || {
                let name = &line[line.floor_char_boundary(value.start().saturating_sub(64))..value.start()];
                name.to_lowercase().contains(&value.as_str().to_lowercase())
            };
            if value.as_str().chars().count() >= LEAST_CHARS && !is_a_name() {
                values.push(value.as_str().to_owned());
            }
        }
    }
    values
}
