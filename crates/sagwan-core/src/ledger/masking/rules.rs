//! The file format of masking rules.

use std::ops::Range;
use std::sync::OnceLock;

use regex::Regex;

use super::check::Check;
use crate::{Error, Result};

/// A match that fails its check may overlap one that passes, as in "2029 4111 1111 1111 1111". Only short ones
/// are searched again, which keeps the time linear.
const RETRY_BYTES: usize = 24;

/// One kind of secret.
#[derive(Debug, Default)]
pub(super) struct Rule {
    pub name: String,
    /// The rule is tried only on text that has one of these, in any letter case.
    pub hints: Vec<String>,
    /// The rule is tried only on text that has a number of at least this many digits.
    pub digits: usize,
    patterns: Vec<String>,
    check: Option<Check>,
    /// Compiling takes longer than a whole `add`, so it waits for a text that needs it.
    compiled: OnceLock<Result<Vec<Regex>>>,
}

impl Rule {
    pub fn compile(&self) -> Result<&[Regex]> {
        let compile = |pattern: &String| {
            Regex::new(pattern).map_err(|cause| Error::invalid(format!("the rule [{}]: {cause}", self.name)))
        };
        self.compiled
            .get_or_init(|| self.patterns.iter().map(compile).collect())
            .as_deref()
            .map_err(Error::clone)
    }

    pub fn is_off(&self) -> bool {
        self.patterns.is_empty()
    }

    /// Where this rule finds secrets: in a match's named group if one took part, else in the whole match.
    pub fn find(&self, text: &str) -> Result<Vec<Range<usize>>> {
        let mut spans = Vec::new();
        for regex in self.compile()? {
            let mut from = 0;
            while from < text.len()
                && let Some(groups) = regex.captures_at(text, from)
            {
                let whole = groups.get_match();
                let named = regex.capture_names().flatten().find_map(|name| groups.name(name));
                let span = named.unwrap_or(whole).range();
                let passes =
                    !span.is_empty() && self.check.is_none_or(|check| check.passes(text, span.clone()));
                let retry = !passes && whole.len() <= RETRY_BYTES;
                from = if retry { text.ceil_char_boundary(whole.start() + 1) } else { whole.end() };
                spans.extend(passes.then_some(span));
            }
        }
        Ok(spans)
    }
}

/// Reads `[name]` lines, each followed by its `field = value` lines.
pub(super) fn parse(file: &str) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    for (index, line) in file.trim_start_matches('\u{feff}').lines().map(str::trim).enumerate() {
        if !line.is_empty() && !line.starts_with('#') {
            read_line(line, &mut rules).map_err(|error| error.at(format_args!("line {}", index + 1)))?;
        }
    }
    Ok(rules)
}

fn read_line(line: &str, rules: &mut Vec<Rule>) -> Result<()> {
    if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).map(str::trim) {
        let plain = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        if !plain && name != "*" {
            return Err(Error::invalid("a rule's name may hold only letters, digits, - and _"));
        }
        rules.push(Rule { name: name.to_owned(), ..Rule::default() });
        return Ok(());
    }
    let (Some(rule), Some((field, value))) = (rules.last_mut(), line.split_once('=')) else {
        return Err(Error::invalid("expected [name], and under it lines such as pattern = ..."));
    };
    let value = value.trim();
    match field.trim().to_ascii_lowercase().as_str() {
        "pattern" => rule.patterns.push(value.to_owned()),
        "hints" => rule.hints.extend(value.split_whitespace().map(str::to_owned)),
        "digits" => {
            rule.digits = value.parse().map_err(|_| Error::invalid("digits must be a whole number"))?
        }
        "check" => {
            let unknown = || Error::invalid(format!("check must be {}", Check::NAMES));
            rule.check = Some(Check::named(value).ok_or_else(unknown)?);
        }
        other => {
            return Err(Error::invalid(format!(
                "\"{other:.40}\" is not a field: use pattern, hints, digits or check"
            )));
        }
    }
    Ok(())
}
