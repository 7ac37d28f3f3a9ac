//! What in a file of secrets can be told again when an agent quotes it. Ordinary values, such as a port or
//! `localhost`, are known only in their whole lines, since the conversation has other uses for them.

use std::sync::LazyLock;

use regex::Regex;

use super::excerpts::{lines, without_number};

/// Anything shorter occurs by chance, so it is known only as a whole word, and only if it has a digit.
const LEAST_CHARS: usize = 6;
const LEAST_CHARS_OF_A_PIN: usize = 4;

/// A setting of any name. Its value counts if it looks generated.
const ANY_SETTING: &str = r#"^[^=:]*[=:]\s*["']?([^\s"']+)"#;

/// Each has one group, which is the value.
const PATTERNS: [&str; 7] = [
    // A whole line of an environment.
    r#"(?:^[+-]?|export |["'])([A-Z][A-Z0-9_]*=[^\s"']+)"#,
    // A setting whose name says that it is secret, with and without quotes.
    r#"(?i:pass|pwd|secret|token|key|auth|credential|salt)[\w.-]*["']?\s*[=:]\s*["']([^"'$][^"']*)["']"#,
    r#"(?i:pass|pwd|secret|token|key|auth|credential|salt)[\w.-]*\s*[=:]\s*([^\s"'$(][^\s"'(]*)(?:[\s"']|$)"#,
    // A PIN, or a password as short as one.
    r#"(?i:(?:^|[^a-z])(?:pin|otp|cvv|cvc)(?:_?code|_?number)?|pass(?:word|wd|code)?|pwd|secret|token|key)["']?\s*[=:]\s*["']?([\w-]*\d[\w-]*)(?:[\s"',;}]|$)"#,
    // A password in .netrc or in a URL.
    r"(?:^|\s)password\s+(\S+)$|://[^\s:/@]*:([^\s@]+)@",
    // The last field of .pgpass.
    r"^[^\s:]+:(?:\d+|\*):[^\s:]+:[^\s:]+:(\S+)$",
    // A line of a key, or a file that is one token.
    r"^([A-Za-z0-9+/]{60,}=*)$|^([\w-]*\d[\w-]{15,})$",
];

/// The values in `contents`.
pub(super) fn of(contents: &str) -> Vec<String> {
    static COMPILED: LazyLock<[Regex; 7]> = LazyLock::new(|| {
        // Unicode's classes would take a hook milliseconds to compile.
        let ascii = |pattern: &str| pattern.replace(r"[\w", "[0-9A-Za-z_").replace(r"\d", "[0-9]");
        PATTERNS.map(|pattern| Regex::new(&ascii(pattern)).expect("a valid pattern"))
    });
    static SETTING: LazyLock<Regex> = LazyLock::new(|| Regex::new(ANY_SETTING).expect("a valid pattern"));
    let contents = contents.replace("\\\"", "\"");
    let mut values = Vec::new();
    for line in lines(&contents) {
        let line = without_number(line).trim_end_matches("\\n").trim();
        let generated = SETTING.captures(line).filter(|found| looks_generated(&found[1]));
        for found in COMPILED.iter().flat_map(|pattern| pattern.captures_iter(line)).chain(generated) {
            let Some(value) = found.iter().skip(1).flatten().next() else { continue };
            // As in POSTGRES_PASSWORD=postgres.
            let is_a_name = || {
                let name = &line[line.floor_char_boundary(value.start().saturating_sub(64))..value.start()];
                name.to_lowercase().contains(&value.as_str().to_lowercase())
            };
            let text = value.as_str();
            let is_a_pin = || {
                let name = line[..value.start()].trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
                text.len() >= LEAST_CHARS_OF_A_PIN
                    && text.contains(|c: char| c.is_ascii_digit())
                    && ends_as_a_secrets_name(name)
            };
            if (!is_short(text) || is_a_pin()) && !is_a_name() {
                values.push(text.to_owned());
            }
        }
    }
    values
}

pub(super) fn is_short(value: &str) -> bool {
    value.chars().count() < LEAST_CHARS
}

/// `ADMIN_PIN` does, and `TOKEN_TTL` does not.
fn ends_as_a_secrets_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let endings = "pin otp cvv cvc code number pass password passwd pwd secret token key";
    endings.split(' ').any(|ending| name.ends_with(ending))
}

/// Whether `value` has a long run of characters that is no word, as `us-east-1` and `localhost` have not.
fn looks_generated(value: &str) -> bool {
    value.split(|c: char| !c.is_ascii_alphanumeric()).any(|run| {
        let has = |kind: fn(&u8) -> bool| run.as_bytes().iter().any(kind);
        match (has(u8::is_ascii_digit), has(u8::is_ascii_alphabetic)) {
            (true, true) => run.len() >= 8,
            (true, false) => run.len() >= 12,
            _ => run.len() >= 16 && has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase),
        }
    })
}
