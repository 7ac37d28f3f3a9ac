//! What stands where a secret could, but only refers to one: a variable, a call, a type, a path or a blank.

use std::ops::Range;

use super::value::{Candidate, Form};
use super::word_lists::{LISTS, has};
use super::{MARK, shape};

/// Each starts a substitution, a URL or an omission.
const NEVER_IN_A_SECRET: [&str; 12] =
    ["${", "$(", "{{", "#{", "%(", "<%", "://", "...", "…", "****", "xxxx", MARK];

/// Whether a value, quoted or not, only stands for a secret.
pub(super) fn is_placeholder(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let has_digit = value.contains(|c: char| c.is_ascii_digit());
    let is_blank = !has_digit && shape::words(value).all(|word| has(&LISTS.blanks, word) || word.len() == 1);
    let is_prompt = !has_digit && value.contains(' ') && shape::words(value).any(is_holder);
    let is_constant = value.contains('_')
        && value.bytes().all(|b| matches!(b, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
        && (!has_digit || shape::words(value).last().is_some_and(is_holder));
    let is_made_up = || shape::has_generated_run(value, 8);
    NEVER_IN_A_SECRET.iter().any(|sign| lower.contains(sign))
        || lower.starts_with("arn:")
        || is_variable(value)
        || is_template(value)
        || is_path(value)
        || ((is_blank || is_prompt || is_constant || shape::words(&lower).next() == Some("your"))
            && !is_made_up())
}

/// Whether a bare value is a call, an index, a type or a variable's name.
pub(super) fn is_expression(text: &str, candidate: &Candidate) -> bool {
    if candidate.is_quoted {
        return false;
    }
    let (value, after) = (&text[candidate.span.clone()], &text[candidate.span.end..]);
    let value = value
        .trim_start_matches(['&', '*', '!', '@', '(', '['])
        .replace("::", ".")
        .replace("->", ".")
        .replace("?.", ".");
    let rest = value.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_.".contains(c));
    let path = &value[..value.len() - rest.len()];
    if !path.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') || shape::has_generated_run(path, 12)
    {
        return false;
    }
    if let Some(inside) = rest.trim_start_matches('!').strip_prefix(['(', '[', '<', '{']) {
        let is_name = path.len() >= 3 && !shape::has_generated_run(path, 4);
        return is_name || inside.is_empty() || inside.contains([')', ']', '>', '}']);
    }
    if !rest.is_empty() && !rest.starts_with([')', ',', ';']) {
        return false;
    }
    let last_word = shape::words(path).last().unwrap_or_default();
    let digits_at_end = path.bytes().rev().take_while(u8::is_ascii_digit).count();
    let names_a_holder = is_holder(last_word) && digits_at_end <= 1;
    let is_in_code = !rest.is_empty() || after.starts_with([',', ')', ';']);
    match path.split_once('.') {
        Some((owner, _)) => {
            let is_member = candidate.form != Form::Literal && path.contains('_');
            has(&LISTS.owners, owner) || names_a_holder || is_in_code || is_member
        }
        None if candidate.form == Form::Literal => names_a_holder && is_in_code && path.contains('_'),
        // After a colon, a variable would have a comma behind it. So this is a type, or a weak password.
        None if !is_in_code && text[..candidate.span.start].ends_with(": ") => {
            names_a_holder && !path.contains('_') && has(&LISTS.types, last_word)
        }
        None => names_a_holder || (is_in_code && path.contains('_') && !shape::has_generated_run(path, 6)),
    }
}

/// Whether the value only spells the name that it is given to, as in `CLIENT_SECRET = "client_secret"`.
pub(super) fn repeats_its_name(text: &str, span: Range<usize>) -> bool {
    let plain = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    plain(shape::before(text, span.start, 80)).ends_with(&plain(&text[span]))
}

fn is_holder(word: &str) -> bool {
    has(&LISTS.holders, word) || has(&LISTS.types, word)
}

/// `$NAME`, `$this->name`, `$1`, `%NAME%` or `%s`.
fn is_variable(value: &str) -> bool {
    let in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    if let Some(name) = value.strip_prefix('%') {
        return name.len() <= 2 || name.strip_suffix('%').is_some_and(|name| name.chars().all(in_name));
    }
    let Some(name) = value.trim_start_matches('\\').strip_prefix('$') else { return false };
    let rest = name.trim_start_matches(in_name);
    let name = &name[..name.len() - rest.len()];
    let is_name = match name.as_bytes() {
        [] | [b'0'..=b'9', _, ..] => false,
        _ => {
            !name.contains(|c: char| c.is_ascii_lowercase())
                || shape::words(name).any(is_holder)
                || !shape::has_generated_run(name, 7)
        }
    };
    is_name && (rest.is_empty() || rest.starts_with(['-', '[', '.', ':', '/', '$', '(', ')', '@', ' ']))
}

/// `<your key>`, `[secret]`, or anything with a `{name}` in it.
fn is_template(value: &str) -> bool {
    let is_name =
        |(name, _): (&str, &str)| name.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c));
    let is_enclosed = value.starts_with(['<', '{', '[', '(']) && !shape::has_generated_run(value, 6);
    is_enclosed || value.split('{').skip(1).filter_map(|rest| rest.split_once('}')).any(is_name)
}

/// A key in base64 may start with a slash too, but not with a folder's name.
fn is_path(value: &str) -> bool {
    let is_folder = |name: &str| !name.contains(['+', '=']) && !shape::has_generated_run(name, 4);
    let is_absolute = value.strip_prefix('/').is_some_and(|rest| {
        let first = rest.split('/').next().unwrap_or_default();
        first.len() >= 3 && is_folder(first) || !shape::has_generated_run(value, 7)
    });
    let has_drive = matches!(value.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'\\' | b'/', ..]);
    let is_file = value.rsplit_once('.').is_some_and(|(_, extension)| has(&LISTS.extensions, extension));
    let is_relative = value.matches('/').count() >= 2 && !shape::has_generated_run(value, 5);
    is_absolute
        || is_relative
        || has_drive
        || is_file
        || ["./", "../", "~/", ".\\"].iter().any(|start| value.starts_with(start))
}
