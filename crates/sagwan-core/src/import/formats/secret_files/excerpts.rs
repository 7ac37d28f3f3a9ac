//! The lines of a file of secrets in output that covers many files, such as a search or a diff.

use std::sync::LazyLock;

use regex::Regex;

use super::names::{is_in_path, is_secret, named_in};

/// How the lines begin under which `git diff`, `diff -u` and `head` print a file.
const HEADINGS: [&str; 3] = ["diff -", "+++ ", "==> "];
/// The file's name comes within this many bytes of a line's start.
const NAME_BYTES: usize = 512;

/// Output without its excerpts of files of secrets, and those excerpts.
pub(super) fn split(output: &str) -> (String, String) {
    let lines = lines(output);
    let mut found: Vec<&str> = lines.iter().filter_map(|line| Some(hit(line)?.0)).collect();
    found.dedup();
    let (mut kept, mut excerpts) = (String::new(), String::new());
    let (mut under_heading, mut under_name, mut follows_cut) = (false, false, false);
    for line in lines {
        let body = without_number(line);
        let is_heading = HEADINGS.iter().any(|heading| body.starts_with(heading));
        let cut = if is_heading {
            under_heading = named_in(start_of(body)).is_some();
            None
        } else if under_heading || under_name && is_setting(line) {
            Some(0)
        } else {
            // A search prints the lines around a hit with a dash in place of the colon.
            let around = || found.iter().take(64).find_map(|path| after(line, path, '-'));
            hit(line).map(|(_, cut)| cut).or_else(around)
        };
        under_name = is_only_a_name(body) || under_name && cut.is_some();
        match cut {
            None => kept.push_str(line),
            Some(cut) => {
                excerpts.extend([without_number(&line[cut..]), "\n"]);
                if !follows_cut || cut > 0 {
                    kept.extend([&line[..cut], super::LEFT_OUT, "\n"]);
                }
            }
        }
        follows_cut = cut.is_some();
    }
    (kept, excerpts)
}

/// Lines with their endings. Output that is wrapped in JSON has its line breaks as escapes.
pub(super) fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').flat_map(|line| line.split_inclusive("\\n")).collect()
}

/// A line without the number that a viewer or a search put before it.
pub(super) fn without_number(line: &str) -> &str {
    let start = line.trim_start();
    let rest = start.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix([':', '-', '\t', '→', '|']).filter(|_| rest.len() < start.len()).unwrap_or(line)
}

/// If `line` is a search's hit in a file of secrets: the file's path, and where its text starts.
fn hit(line: &str) -> Option<(&str, usize)> {
    let head = start_of(line);
    for (colon, _) in head.match_indices(':') {
        let before = head[..colon].trim_end_matches(is_in_path);
        let (path, rest) = (&head[before.len()..colon], &line[colon + 1..]);
        if !path.is_empty() && is_secret(path) {
            // Neither a sentence that mentions the file, nor a volume that mounts it.
            let opens_line = without_number(before).is_empty();
            let is_hit = opens_line || !rest.starts_with([' ', '/']);
            return (is_hit && !rest.trim().is_empty()).then_some((path, colon + 1));
        }
        if path.contains(['.', '/']) {
            return None;
        }
    }
    None
}

/// Where the text starts that follows `path` and `mark` at the head of `line`.
fn after(line: &str, path: &str, mark: char) -> Option<usize> {
    let end = start_of(line).find(path)? + path.len();
    line[end..].starts_with(mark).then_some(end + 1)
}

/// As `rg --heading` prints a name, or a loop that echoes each before its file.
fn is_only_a_name(line: &str) -> bool {
    let name = line.trim_end_matches("\\n").rsplit('"').next().unwrap_or_default();
    let name = name.trim_matches(|c: char| c.is_whitespace() || "-=#>[]:".contains(c));
    name.len() < NAME_BYTES && !name.is_empty() && name.chars().all(is_in_path) && is_secret(name)
}

/// Whether a line under a bare name is from that file, and is not the next name of a listing.
fn is_setting(line: &str) -> bool {
    static SETTING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)^\s*(?:\d+[:-]|#|$|(?:export\s+)?[\w.-]+\s*=)").expect("a valid pattern")
    });
    SETTING.is_match(line.trim_end_matches("\\n"))
}

fn start_of(line: &str) -> &str {
    &line[..line.floor_char_boundary(NAME_BYTES)]
}
