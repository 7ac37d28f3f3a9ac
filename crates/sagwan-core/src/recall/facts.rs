//! The facts, plans, conflicts and pending claims that bear on a request, as lines of a context.

use std::collections::HashSet;
use std::fmt::Write;

use super::page::FactLine;
use super::query::{Query, share_of_word};
use super::render::inline;
use super::view::Passage;
use crate::dates::{Day, Period};
use crate::facts::{Attribute, ClaimReport, Fact, Timeline};
use crate::index::{Cues, each_term};
use crate::ledger::{Id, Source};
use crate::words::Words;

const LONGEST_NAME: usize = 60;
const LONGEST_VALUE: usize = 240;
/// How many earlier values follow the one that holds.
const MOST_EARLIER: usize = 4;
/// A subject's name alone is less than this; its attribute, its value or its topic is enough.
const BEARS: f32 = 1.5;

/// The lines about one attribute or pending claim.
pub(super) struct Topic {
    pub lines: Vec<FactLine>,
    /// Whether the request is about it, and not merely about its subject or nobody else.
    pub bears: bool,
}

/// What the request, and the best passages for it, are about.
struct Interest<'a> {
    terms: HashSet<&'a str>,
    cues: Cues,
    entries: HashSet<Id>,
    passages: Words,
}

impl Interest<'_> {
    /// The greatest share of any one of `names` that the request holds.
    fn names<'n>(&self, names: impl IntoIterator<Item = &'n String>) -> f32 {
        let share = |name: &String| {
            let (mut held, mut all) = (0.0, 0.0);
            each_term(&name[..name.floor_char_boundary(LONGEST_VALUE)], |term| {
                all += share_of_word(term.role);
                held += if self.terms.contains(term.text) { share_of_word(term.role) } else { 0.0 };
            });
            held / f32::max(all, f32::EPSILON)
        };
        names.into_iter().map(share).fold(0.0, f32::max)
    }

    /// How much is said for showing the values of an attribute, whoever its subject is.
    fn in_values(&self, attribute_names: &[String], values: &[(&String, &[Id])]) -> f32 {
        let on_topic =
            attribute_names.iter().any(|name| Cues::of(&name.replace('_', " ")).shares_topic(self.cues));
        let found = |(value, cited): &(&String, &[Id])| {
            cited.iter().any(|id| self.entries.contains(id)) || (value.len() > 3 && self.passages.hold(value))
        };
        let value_named = self.names(values.iter().map(|(value, _)| *value));
        3.0 * self.names(attribute_names)
            + 2.0 * value_named
            + BEARS * f32::from(on_topic)
            + BEARS * f32::from(values.iter().any(found))
    }
}

/// All that the timeline has to say, what bears most on the request first. `leaders` are its best passages.
pub(super) fn topics(
    timeline: &Timeline,
    query: &Query<'_>,
    leaders: &[Passage<'_>],
    today: Day,
    most: usize,
) -> Vec<Topic> {
    let trusted = || leaders.iter().filter(|passage| passage.row.source().is_trusted());
    let interest = Interest {
        terms: query.words.iter().map(String::as_str).collect(),
        cues: query.cues,
        entries: leaders.iter().map(|passage| passage.entry.id).collect(),
        passages: Words::of(&trusted().map(Passage::text).collect::<Vec<_>>().join("\n")),
    };
    enum About<'a> {
        Attribute(&'a Attribute),
        Pending(&'a ClaimReport),
    }
    let mut all = Vec::new();
    for attribute in &timeline.attributes {
        let facts = attribute.facts.iter().map(|fact| (&fact.value, fact.entries.as_slice()));
        let values: Vec<_> =
            facts.chain(attribute.plans.iter().map(|plan| (&plan.value, plan.entries.as_slice()))).collect();
        let interests = (
            interest.names(&*attribute.subject_names),
            interest.in_values(&attribute.attribute_names, &values),
        );
        all.push((interests, About::Attribute(attribute)));
    }
    for claim in timeline.pending() {
        let in_value =
            interest.in_values(std::slice::from_ref(&claim.attribute), &[(&claim.value, &claim.entries)]);
        all.push(((interest.names([&claim.subject]), in_value), About::Pending(claim)));
    }

    // A request that names a subject is not about the same attribute of every other.
    let best_subject = all.iter().map(|((subject, _), _)| *subject).fold(0.0, f32::max);
    let mut ranked: Vec<(f32, About)> = all
        .into_iter()
        .map(|((subject, values), about)| {
            (
                if best_subject > 0.6 && subject < best_subject { values - 4.0 } else { values + subject },
                about,
            )
        })
        .collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let topic = |(score, about): (f32, About)| Topic {
        bears: score >= BEARS,
        lines: match about {
            About::Attribute(attribute) => attribute_lines(attribute, &query.periods, today),
            About::Pending(claim) => vec![claim_line("pending, not accepted", claim, false)],
        },
    };
    ranked.into_iter().take(most).map(topic).collect()
}

fn heading(subject: &str, attribute: &str) -> String {
    format!("- {} / {}", inline(subject, LONGEST_NAME), inline(attribute, LONGEST_NAME))
}

pub(super) fn valued(value: &str, dates: &str, source: Source) -> String {
    let mut text = inline(value, LONGEST_VALUE);
    if !dates.is_empty() {
        let _ = write!(text, ", {dates}");
    }
    if source == Source::Agent {
        text.push_str(" (the agent's word)");
    }
    text
}

fn listed(facts: &[&Fact]) -> String {
    facts.iter().map(|fact| valued(&fact.value, &fact.dates, fact.source)).collect::<Vec<_>>().join("; ")
}

/// The values at the time that the request speaks of, then the others, the plans and the conflicts.
fn attribute_lines(attribute: &Attribute, periods: &[Period], today: Day) -> Vec<FactLine> {
    let heading = heading(attribute.subject(), attribute.name());
    let asked = periods.iter().find(|period| period.to < today);
    let when = asked.copied().unwrap_or(Period::day(today));
    let (held, others): (Vec<&Fact>, Vec<&Fact>) =
        attribute.facts.iter().partition(|fact| fact.holds_during(when));
    let (mut before, mut after): (Vec<&Fact>, Vec<&Fact>) =
        others.into_iter().partition(|fact| fact.from.or(fact.as_of).is_none_or(|start| start <= when.to));
    before.reverse();
    before.truncate(MOST_EARLIER);
    // Of the later values, the one that holds now matters most.
    after.drain(..after.len().saturating_sub(MOST_EARLIER));

    let mut lines = Vec::new();
    if !attribute.facts.is_empty() {
        let mut text = heading.clone();
        if let Some(period) = asked {
            let _ = write!(text, " in {period}");
        }
        let _ = write!(text, ": {}", if held.is_empty() { "none known".to_owned() } else { listed(&held) });
        for (label, facts) in
            [("before", &before), ("later", &after)].into_iter().filter(|(_, facts)| !facts.is_empty())
        {
            let _ = write!(text, " ({label}: {})", listed(facts));
        }
        text.push('\n');
        lines.push(FactLine {
            text,
            trusted: true,
            facts: held.iter().map(|fact| fact.seen_on(today)).collect(),
        });
    }
    for plan in &attribute.plans {
        let value = valued(&plan.value, &plan.dates, plan.source);
        let text = format!("{heading}, a plan and not a fact: {value} (said {})\n", plan.said_at.day());
        lines.push(FactLine { text, trusted: true, facts: Vec::new() });
    }
    lines.extend(attribute.conflicts.iter().map(|claim| claim_line("an unsettled conflict", claim, true)));
    lines
}

fn claim_line(standing: &str, claim: &ClaimReport, trusted: bool) -> FactLine {
    let (heading, value) =
        (heading(&claim.subject, &claim.attribute), valued(&claim.value, &claim.dates, Source::User));
    let text = format!("{heading}, {standing}: {value} ({}, {})\n", claim.source, claim.said_at.day());
    FactLine { text, trusted, facts: Vec::new() }
}
