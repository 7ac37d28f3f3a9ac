//! A masking rule, and the file format of rules.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

use regex::Regex;

use super::check::Check;
use super::value::{self, Candidate, Form};
use super::{assignment, names, shape, touches_mark};
use crate::{Error, Result};

/// A match that fails its check may overlap one that passes, as in "2029 4111 1111 1111 1111". Only short ones
/// are searched again, which keeps the time linear.
const RETRY_BYTES: usize = 24;
/// How much of the text after a trigger is read to judge it. The bound keeps the time linear.
const JUDGED_BYTES: usize = 320;
/// The fewest characters that follow a vendor's prefix in a token.
const SHORTEST_TOKEN: usize = 16;

/// What a word in a text is to the rule that waits for it.
#[derive(Clone, Copy)]
pub(super) enum Trigger {
    Hint,
    Prefix,
    /// The last word of a name.
    Name,
}

/// A candidate, and what the checks made of it.
#[derive(Clone)]
pub(super) struct Judged {
    pub span: Range<usize>,
    pub is_secret: bool,
}

impl Judged {
    /// Whether triggers inside it can be passed over. Reading a long value again for each would be slow.
    pub fn settles(&self, at: usize) -> bool {
        let is_endless = self.span.len() > JUDGED_BYTES - SHORTEST_TOKEN;
        (self.is_secret || is_endless) && self.span.contains(&at)
    }
}

/// One way to find a kind of secret. Several rules may have one name.
#[derive(Debug, Default)]
pub(super) struct Rule {
    pub name: String,
    /// The rule is tried only on text that has one of these, in any letter case.
    pub hints: Vec<String>,
    /// The rule is tried only on text that has a number of at least this many digits.
    pub digits: usize,
    patterns: Vec<String>,
    /// Patterns that end where a value starts.
    after: Vec<String>,
    prefixes: Vec<String>,
    names: Vec<String>,
    checks: Vec<Check>,
    /// `patterns` and then `after`. Compiling takes longer than a whole `add`, so it waits for a text that needs it.
    compiled: OnceLock<Result<Vec<Regex>>>,
}

impl Rule {
    pub fn compile(&self) -> Result<&[Regex]> {
        let failed = |cause| Error::invalid(format!("the rule [{}]: {cause}", self.name)).caused_by(cause);
        let compile = |pattern: &String| Regex::new(pattern).map_err(failed);
        self.compiled
            .get_or_init(|| self.patterns.iter().chain(&self.after).map(compile).collect())
            .as_deref()
            .map_err(Error::clone)
    }

    pub fn triggers(&self) -> impl Iterator<Item = (&str, Trigger)> {
        let last_words = BTreeSet::from_iter(self.names.iter().filter_map(|name| name.rsplit('_').next()));
        let hints = self.hints.iter().map(|hint| (hint.as_str(), Trigger::Hint));
        let prefixes = self.prefixes.iter().map(|prefix| (prefix.as_str(), Trigger::Prefix));
        hints.chain(prefixes).chain(last_words.into_iter().map(|word| (word, Trigger::Name)))
    }

    /// The token that starts with `prefix`.
    pub fn token_at(&self, text: &str, prefix: Range<usize>) -> Option<Judged> {
        if !shape::is_word_start(text, prefix.start)
            || !self.prefixes.iter().any(|p| *p == text[prefix.clone()])
        {
            return None;
        }
        let in_token = |b: &u8| b.is_ascii_alphanumeric() || b"_-".contains(b);
        let end = |text: &str| prefix.end + text[prefix.end..].bytes().take_while(in_token).count();
        let found = Candidate::bare(prefix.start..end(judged_part(text, prefix.end)), Form::Literal);
        let is_secret = found.span.end - prefix.end >= SHORTEST_TOKEN && self.accepts(text, &found);
        Some(Judged { span: if is_secret { prefix.start..end(text) } else { found.span }, is_secret })
    }

    /// The value that is given to the name which ends in `word`.
    pub fn value_named_at(&self, text: &str, word: Range<usize>) -> Option<Judged> {
        let mention = names::mention(text, word.end, &self.names).filter(|_| !touches_mark(text, &word))?;
        let part = judged_part(text, word.end);
        let found = assignment::value_given(part, &mention)?;
        let is_secret = self.accepts(part, &found);
        Some(Judged {
            span: if is_secret { value::whole(text, part.len(), found) } else { found.span },
            is_secret,
        })
    }

    /// The secrets that the patterns find: in a match's named group if one took part, else in the whole match.
    pub fn matches(&self, text: &str) -> Result<Vec<Range<usize>>> {
        let (patterns, after) = self.compile()?.split_at(self.patterns.len());
        let mut spans = Vec::new();
        for regex in patterns {
            let mut from = 0;
            while from < text.len()
                && let Some(groups) = regex.captures_at(text, from)
            {
                let whole = groups.get_match();
                let named = regex.capture_names().flatten().find_map(|name| groups.name(name));
                let found = Candidate::bare(named.unwrap_or(whole).range(), Form::Literal);
                let passes = self.accepts(text, &found);
                let retry = !passes && whole.len() <= RETRY_BYTES;
                from = if retry { text.ceil_char_boundary(whole.start() + 1) } else { whole.end() };
                spans.extend(passes.then_some(found.span));
            }
        }
        for lead in after.iter().flat_map(|regex| regex.find_iter(text)) {
            let judged = judged_part(text, lead.end());
            if !spans.last().is_some_and(|last| last.contains(&lead.end()))
                && let Some(found) = value::at(judged, lead.end(), Form::Literal, Form::Literal)
                && self.accepts(judged, &found)
            {
                spans.push(value::whole(text, judged.len(), found));
            }
        }
        Ok(spans)
    }

    fn accepts(&self, text: &str, candidate: &Candidate) -> bool {
        !candidate.span.is_empty() && self.checks.iter().all(|check| check.passes(text, candidate))
    }
}

fn judged_part(text: &str, from: usize) -> &str {
    &text[..text.floor_char_boundary(from + JUDGED_BYTES)]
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
    let words = value.split_whitespace().map(str::to_owned);
    match field.trim().to_ascii_lowercase().as_str() {
        "pattern" => rule.patterns.push(value.to_owned()),
        "after" => rule.after.push(value.to_owned()),
        "hints" => rule.hints.extend(words),
        "prefixes" => rule.prefixes.extend(words),
        "names" if words.clone().any(|name| name.ends_with('_')) => {
            return Err(Error::invalid("a name may not end in _"));
        }
        "names" => rule.names.extend(words),
        "digits" => {
            rule.digits = value.parse().map_err(|_| Error::invalid("digits must be a whole number"))?
        }
        "check" => {
            let unknown = || Error::invalid(format!("check must be {}", Check::NAMES));
            rule.checks = words.map(|name| Check::named(&name).ok_or_else(unknown)).collect::<Result<_>>()?;
        }
        other => {
            return Err(Error::invalid(format!(
                "\"{other:.40}\" is not a field: use pattern, after, prefixes, names, hints, digits or check"
            )));
        }
    }
    Ok(())
}
