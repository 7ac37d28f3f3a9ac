//! Marks an entry whose value, by the timeline, was later changed or ended.

use std::collections::HashMap;

use super::facts::valued;
use super::render::inline;
use crate::dates::Day;
use crate::facts::{Attribute, Fact, Timeline};
use crate::ledger::{Entry, Source};
use crate::words::{Words, fold};

/// The facts that no longer hold.
pub(super) struct Outdated<'a> {
    today: Day,
    facts: Vec<(&'a Attribute, &'a Fact, Words)>,
    /// How many attributes have had each value.
    owners: HashMap<String, usize>,
}

impl<'a> Outdated<'a> {
    pub fn new(timeline: &'a Timeline, today: Day) -> Self {
        let mut outdated = Self { today, facts: Vec::new(), owners: HashMap::new() };
        for attribute in &timeline.attributes {
            let holding: Vec<String> = attribute.holds_on(today).map(|fact| fold(&fact.value)).collect();
            let mut values: Vec<String> = attribute.facts.iter().map(|fact| fold(&fact.value)).collect();
            for (fact, value) in attribute.facts.iter().zip(&values) {
                if fact.seen_on(today).ended && !holding.contains(value) {
                    outdated.facts.push((attribute, fact, Words::of(&fact.value)));
                }
            }
            values.sort_unstable();
            values.dedup();
            values.into_iter().for_each(|value| *outdated.owners.entry(value).or_default() += 1);
        }
        outdated
    }

    /// What to say after `shown`, the words of `entry` that a context holds.
    pub fn remark(&self, entry: &Entry, shown: &str) -> Option<String> {
        if self.facts.is_empty() || !entry.source.is_trusted() {
            return None;
        }
        let words = Words::of(&format!("{}\n{shown}", entry.speaker.as_deref().unwrap_or_default()));
        // An entry from after the end speaks of the past, and needs no warning.
        let said_in_time = |fact: &Fact| fact.to.or(fact.over_by).is_some_and(|last| entry.at.day() <= last);
        let states = |(attribute, fact, value): &&(&Attribute, &Fact, Words)| {
            said_in_time(fact)
                && (fact.entries.contains(&entry.id)
                    || (words.include(value) && self.is_about(&words, attribute, fact)))
        };
        let (attribute, fact, _) = self.facts.iter().rfind(states)?;
        let name = inline(attribute.name(), 60);
        Some(match attribute.holds_on(self.today).next().filter(|_| !attribute.many) {
            Some(now) => {
                format!("later changed: {name} is now {}", valued(&now.value, &now.dates, Source::User))
            }
            None => format!("later ended: {name} was {}", valued(&fact.value, &fact.dates, Source::User)),
        })
    }

    /// Whether words that hold a fact's value mean that fact. A number or a value that others share does
    /// not tell by itself.
    fn is_about(&self, words: &Words, attribute: &Attribute, fact: &Fact) -> bool {
        let named = |names: &[String]| names.iter().any(|name| words.hold(name));
        let telling = fact.value.len() > 3 && fact.value.contains(char::is_alphabetic);
        let shared = self.owners.get(&fold(&fact.value)).is_some_and(|&owners| owners > 1);
        (telling || named(&attribute.attribute_names)) && (!shared || named(&attribute.subject_names))
    }
}
