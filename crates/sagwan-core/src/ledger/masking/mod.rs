//! Masking of secrets: the one exception to keeping text word for word.

mod check;
mod rules;

use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use serde_json::{Map, Value};

use self::rules::Rule;
use super::{Body, Channel, Record};
use crate::{Error, Result};

const DEFAULT_RULES: &str = include_str!("default.rules");
const MARK: &str = "[masked:";

/// The names of the rules that masked something.
pub(crate) type Masked = BTreeSet<String>;

/// A set of rules, ready for use.
pub(crate) struct Masker {
    rules: Vec<Rule>,
    hints: AhoCorasick,
    rule_of_hint: Vec<usize>,
}

impl Masker {
    /// The default rules, changed by `custom`: its rules replace those of the same name, and `[*]` drops all.
    pub fn new(custom: &str) -> Result<Self> {
        let mut rules = rules::parse(DEFAULT_RULES)?;
        for rule in rules::parse(custom)? {
            rule.compile()?;
            rules.retain(|earlier| earlier.name != rule.name && rule.name != "*");
            rules.extend((!rule.is_off()).then_some(rule));
        }
        let (rule_of_hint, hints): (Vec<usize>, Vec<&String>) = rules
            .iter()
            .enumerate()
            .flat_map(|(index, rule)| rule.hints.iter().map(move |hint| (index, hint)))
            .unzip();
        let hints = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .build(hints)
            .map_err(|cause| Error::invalid(format!("too many hints: {cause}")))?;
        Ok(Self { rules, hints, rule_of_hint })
    }

    /// Masks every field of a record. Its id stays.
    pub fn record(&self, record: &mut Record) -> Result<Masked> {
        let mut masked = Masked::new();
        let mut channel = record.channel.as_str().to_owned();
        let mut texts = vec![&mut channel];
        texts.extend(&mut record.batch);
        match &mut record.body {
            Body::Entry(entry) => {
                if let Some(meta) = &mut entry.meta {
                    self.value(meta, &mut masked)?;
                }
                texts.push(&mut entry.text);
                let labels = [&mut entry.speaker, &mut entry.session, &mut entry.scope, &mut entry.key];
                texts.extend(labels.into_iter().flatten());
            }
            Body::Claim(claim) => {
                self.named_text(&claim.attribute, &mut claim.value, &mut masked)?;
                texts.extend([&mut claim.subject, &mut claim.attribute]);
                texts.extend(&mut claim.quote);
                texts.extend(
                    [&mut claim.since, &mut claim.until].into_iter().flatten().map(|date| &mut date.phrase),
                );
            }
            Body::Alias(alias) => texts.extend([&mut alias.name, &mut alias.same_as]),
            Body::Decision(_) | Body::Retraction(_) | Body::Erasure(_) => {}
        }
        texts.into_iter().try_for_each(|text| self.text(text, &mut masked))?;
        self.object(&mut record.unknown, &mut masked)?;
        record.channel = Channel::new(channel);
        Ok(masked)
    }

    /// Masks a text. Masking the result again changes nothing, so an export imports as it is.
    pub fn text(&self, text: &mut String, masked: &mut Masked) -> Result<()> {
        let secrets = self.find(text)?;
        replace(text, 0, &secrets, masked);
        Ok(())
    }

    /// Masks the value of a field, whose name may be what gives it away, as in `{"password": ...}`.
    fn named_text(&self, name: &str, text: &mut String, masked: &mut Masked) -> Result<()> {
        self.text(text, masked)?;
        let lead = format!("{}: \"", &name[name.floor_char_boundary(name.len().saturating_sub(64))..]);
        let mut secrets = self.find(&format!("{lead}{text}\""))?;
        secrets.retain(|(span, _)| span.start == lead.len() && span.end <= lead.len() + text.len());
        replace(text, lead.len(), &secrets, masked);
        Ok(())
    }

    fn value(&self, value: &mut Value, masked: &mut Masked) -> Result<()> {
        match value {
            Value::String(text) => self.text(text, masked)?,
            Value::Array(items) => items.iter_mut().try_for_each(|item| self.value(item, masked))?,
            Value::Object(fields) => self.object(fields, masked)?,
            Value::Number(number) => {
                let mut digits = number.to_string();
                self.text(&mut digits, masked)?;
                if digits.contains(MARK) {
                    *value = digits.into();
                }
            }
            Value::Null | Value::Bool(_) => {}
        }
        Ok(())
    }

    fn object(&self, fields: &mut Map<String, Value>, masked: &mut Masked) -> Result<()> {
        for (index, (mut name, mut value)) in std::mem::take(fields).into_iter().enumerate() {
            match &mut value {
                Value::String(text) => self.named_text(&name, text, masked)?,
                other => self.value(other, masked)?,
            }
            self.text(&mut name, masked)?;
            // Two names that were different secrets must not become one field.
            while fields.contains_key(&name) {
                name = format!("{name} {index}");
            }
            fields.insert(name, value);
        }
        Ok(())
    }

    /// The secrets in `text` by their start, each with its rule's name. They may overlap.
    fn find(&self, text: &str) -> Result<Vec<(Range<usize>, &str)>> {
        let mut hinted = vec![false; self.rules.len()];
        for hint in self.hints.find_overlapping_iter(text) {
            hinted[self.rule_of_hint[hint.pattern().as_usize()]] = true;
        }
        let digits = longest_number(text);
        let mut secrets = Vec::new();
        for (rule, hinted) in self.rules.iter().zip(hinted) {
            if (hinted || rule.hints.is_empty()) && digits >= rule.digits {
                let spans = rule.find(text)?.into_iter().filter(|span| !touches_mark(text, span));
                secrets.extend(spans.map(|span| (span, rule.name.as_str())));
            }
        }
        secrets.sort_by_key(|(span, _)| span.start);
        Ok(secrets)
    }
}

/// Whether `span` starts at, or inside, the mark that an earlier masking left.
fn touches_mark(text: &str, span: &Range<usize>) -> bool {
    let from = text.floor_char_boundary(span.start.saturating_sub(64));
    let near = &text[from..text.floor_char_boundary(span.start + MARK.len())];
    near.rfind(MARK).is_some_and(|mark| !text[from + mark..span.start].contains([']', ' ']))
}

/// Puts marks in place of `secrets`, whose spans count from `shift` bytes before `text`.
fn replace(text: &mut String, shift: usize, secrets: &[(Range<usize>, &str)], masked: &mut Masked) {
    if secrets.is_empty() {
        return;
    }
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for (span, name) in secrets {
        if span.start - shift >= done {
            result.extend([&text[done..span.start - shift], MARK, name, "]"]);
            masked.insert((*name).to_owned());
        }
        done = done.max(span.end - shift);
    }
    *text = result + &text[done..];
}

/// The most digits in a row, with spaces and dashes between them allowed.
fn longest_number(text: &str) -> usize {
    let (mut longest, mut run) = (0, 0);
    for c in text.chars() {
        match c {
            '0'..='9' => run += 1,
            ' ' | '-' | '–' => {}
            _ => run = 0,
        }
        longest = longest.max(run);
    }
    longest
}
