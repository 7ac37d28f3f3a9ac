//! Masking of secrets: the one exception to keeping text word for word.
//!
//! One pass over a text finds the words that any rule waits for. A rule then proposes candidates, by a regular
//! expression, by a vendor's prefix, or as the value that is given to a name (`names`, `assignment`, `value`).
//! Its checks (`check`, `code`, `shape`) decide which of them are secrets.

mod assignment;
mod check;
mod code;
mod escapes;
mod fields;
mod names;
mod rules;
mod shape;
mod value;
mod word_lists;

use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use self::escapes::Escapes;
use self::rules::{Judged, Rule, Trigger};
use crate::{Error, Result};

const DEFAULT_RULES: &str = include_str!("default.rules");
const MARK: &str = "[masked:";

/// The names of the rules that masked something.
pub(crate) type Masked = BTreeSet<String>;

/// Where a secret is, and the name of the rule that found it.
type Secret<'a> = (Range<usize>, &'a str);

/// A set of rules, ready for use.
pub(crate) struct Masker {
    rules: Vec<Rule>,
    trigger_words: AhoCorasick,
    /// For each of those words, its rule's index and what it is to that rule.
    triggers: Vec<(usize, Trigger)>,
}

impl Masker {
    /// The default rules, changed by `custom`: its rules replace those of the same name, and `[*]` drops all.
    pub fn new(custom: &str) -> Result<Self> {
        let (mut rules, custom) = (rules::parse(DEFAULT_RULES)?, rules::parse(custom)?);
        for rule in &custom {
            rule.compile()?;
            rules.retain(|default| default.name != rule.name && rule.name != "*");
        }
        rules.extend(custom);
        let of_rule = |index: usize| rules[index].triggers().map(move |(word, kind)| (word, (index, kind)));
        let (words, triggers): (Vec<&str>, _) = (0..rules.len()).flat_map(of_rule).unzip();
        let trigger_words = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .build(words)
            .map_err(|cause| Error::invalid(format!("too many hints: {cause}")).caused_by(cause))?;
        Ok(Self { rules, trigger_words, triggers })
    }

    /// Masks a text. Masking the result again changes nothing, so an export imports as it is.
    pub fn text(&self, text: &mut String, masked: &mut Masked) -> Result<()> {
        let secrets = self.find(text)?;
        replace(text, 0, &secrets, masked);
        Ok(())
    }

    /// The secrets in `text` by their start. They may overlap.
    fn find(&self, text: &str) -> Result<Vec<Secret<'_>>> {
        let escapes = Escapes::of(text);
        let mut secrets = if escapes.is_empty() {
            self.find_in_plain(text)?
        } else {
            // A colour code may lie inside a secret, or be all that parts it from the word before.
            let joined = self.find_in_plain(&escapes.removed(text))?.into_iter();
            let joined = joined.map(|(span, rule)| (escapes.span_in_original(span), rule));
            let parted = self.find_in_plain(&escapes.blanked(text))?.into_iter();
            joined.chain(parted.filter(|(span, _)| escapes.one_ends_at(span.start))).collect()
        };
        secrets.sort_by_key(|(span, _)| span.start);
        Ok(secrets)
    }

    fn find_in_plain(&self, text: &str) -> Result<Vec<Secret<'_>>> {
        let mut hinted = vec![false; self.rules.len()];
        let mut spans = vec![Vec::new(); self.rules.len()];
        let mut last: Vec<Option<Judged>> = vec![None; self.rules.len()];
        let digits = longest_number(text);
        for word in self.trigger_words.find_overlapping_iter(text) {
            let (index, trigger) = self.triggers[word.pattern().as_usize()];
            let (rule, word) = (&self.rules[index], word.range());
            let judged = match trigger {
                Trigger::Hint => {
                    hinted[index] = true;
                    None
                }
                _ if last[index].as_ref().is_some_and(|last| last.settles(word.start)) => None,
                Trigger::Prefix => rule.token_at(text, word),
                Trigger::Name => rule.value_named_at(text, word),
            };
            if let Some(judged) = judged {
                spans[index].extend(judged.is_secret.then(|| judged.span.clone()));
                last[index] = Some(judged);
            }
        }
        let mut secrets = Vec::new();
        for ((rule, hinted), mut spans) in self.rules.iter().zip(hinted).zip(spans) {
            if (hinted || rule.hints.is_empty()) && digits >= rule.digits {
                spans.extend(rule.matches(text)?);
                let spans = spans.into_iter().filter(|span| !touches_mark(text, span));
                secrets.extend(spans.map(|span| (span, rule.name.as_str())));
            }
        }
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
fn replace(text: &mut String, shift: usize, secrets: &[Secret<'_>], masked: &mut Masked) {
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
