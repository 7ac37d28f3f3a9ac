//! A context in the making: takes facts and passages for as long as the budget has room for them.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use super::remarks::Remarks;
use super::render::{self, FACTS, HISTORY, UNVERIFIED};
use super::view::Passage;
use super::{Budget, Recall, Recalled};
use crate::dates::Day;
use crate::index::Value;
use crate::ledger::Entry;
use crate::store::Seq;

/// A line about a fact, a plan, a conflict or a pending claim.
#[derive(Clone)]
pub(super) struct FactLine<'a> {
    pub text: String,
    pub trusted: bool,
    pub facts: Vec<Value<'a>>,
}

/// Entries go by the speaker's day, then by time, then by the order in which they were stored. The undated
/// come first.
type Place = (Option<Day>, i64, Seq);

#[derive(Clone)]
struct Shown {
    entry: Rc<Entry>,
    ranges: Vec<Range<usize>>,
    line: Rc<str>,
    cost: usize,
    rejected: bool,
}

/// What has been spent. Lines end where the tokenizer splits anyway, so their costs add up.
#[derive(Clone, Copy, Default)]
struct Spent {
    facts: usize,
    history: usize,
    unverified: usize,
}

impl Spent {
    fn total(self) -> usize {
        self.facts + self.history + self.unverified
    }
}

pub(super) struct Page<'a> {
    budget: Budget,
    unverified_limit: usize,
    remarks: &'a Remarks<'a>,
    facts: Vec<FactLine<'a>>,
    entries: BTreeMap<Place, Shown>,
    days: HashSet<Option<Day>>,
    spent: Spent,
}

impl<'a> Page<'a> {
    /// A page on which unverified text may take a quarter.
    pub fn new(budget: Budget, remarks: &'a Remarks<'a>) -> Self {
        let (facts, entries, days, spent) = Default::default();
        Self { budget, unverified_limit: budget.limit() / 4, remarks, facts, entries, days, spent }
    }

    /// A page for a ledger that may fit whole, where nothing has to give way to anything.
    pub fn for_everything(budget: Budget, remarks: &'a Remarks<'a>) -> Self {
        Self { unverified_limit: budget.limit(), ..Self::new(budget, remarks) }
    }

    pub fn room(&self) -> usize {
        self.budget.limit() - self.spent.total()
    }

    pub fn has_entries(&self) -> bool {
        !self.entries.is_empty()
    }

    /// Takes on `spent` if it is within the limits.
    fn spend(&mut self, spent: Spent) -> bool {
        let fits = spent.total() <= self.budget.limit() && spent.unverified <= self.unverified_limit;
        if fits {
            self.spent = spent;
        }
        fits
    }

    /// What a section has cost so far, or else what its heading will.
    fn opened(&self, spent: usize, heading: &str) -> usize {
        if spent == 0 { self.budget.cost(heading) } else { spent }
    }

    /// Adds a line if its section then takes no more than `most`, and says whether it did.
    pub fn add_fact(&mut self, line: &FactLine<'a>, most: usize) -> bool {
        // No word is less than a token, and counting the tokens of thousands of values is slow.
        if line.text.split(' ').filter(|word| !word.is_empty()).nth(most).is_some() {
            return false;
        }
        let (cost, mut spent) = (self.budget.cost(&line.text), self.spent);
        if line.trusted {
            spent.facts = self.opened(spent.facts, FACTS) + cost;
        } else {
            spent.unverified = self.opened(spent.unverified, UNVERIFIED) + cost;
        }
        let added = (if line.trusted { spent.facts } else { spent.unverified }) <= most && self.spend(spent);
        if added {
            self.facts.push(line.clone());
        }
        added
    }

    pub fn add(&mut self, passage: &Passage<'_>) -> bool {
        self.add_range(passage, passage.row.range())
    }

    /// Adds some bytes of a passage's entry if they fit, and says whether they did.
    pub fn add_range(&mut self, passage: &Passage<'_>, range: Range<usize>) -> bool {
        let entry = &passage.entry;
        let place = (entry.at.known_day(), passage.row.at, passage.row.seq);
        let (mut ranges, paid) =
            self.entries.get(&place).map(|shown| (shown.ranges.clone(), shown.cost)).unwrap_or_default();
        if ranges.iter().any(|shown| shown.start < range.end && range.start < shown.end) {
            return true;
        }
        ranges.insert(ranges.partition_point(|shown| shown.start < range.start), range);
        let text = render::excerpt(&entry.text, &ranges);
        let rejection = self.remarks.rejection(entry, &text);
        let rejected = rejection.is_some();
        let remarks: Vec<String> = self.remarks.change(entry, &text).into_iter().chain(rejection).collect();
        let line = render::entry_line(entry, &text, &remarks);
        let (cost, mut spent) = (self.budget.cost(&line), self.spent);
        let trusted = entry.source.is_trusted();
        if trusted {
            let heading =
                if self.days.contains(&place.0) { 0 } else { self.budget.cost(&render::day_line(place.0)) };
            spent.history = self.opened(spent.history, HISTORY) + heading + cost - paid;
        } else {
            spent.unverified = self.opened(spent.unverified, UNVERIFIED) + cost - paid;
        }
        let added = self.spend(spent);
        if added {
            self.days.extend(trusted.then_some(place.0));
            self.entries
                .insert(place, Shown { entry: Rc::clone(entry), ranges, line: line.into(), cost, rejected });
        }
        added
    }

    pub fn finish(self) -> Recall {
        let (trusted, unverified): (Vec<_>, Vec<_>) =
            self.entries.into_values().partition(|shown| shown.entry.source.is_trusted());
        let (facts, pending): (Vec<_>, Vec<_>) = self.facts.into_iter().partition(|line| line.trusted);
        let mut context = String::new();
        if !facts.is_empty() {
            context.push_str(FACTS);
            context.extend(facts.iter().map(|line| line.text.as_str()));
        }
        let mut day = None;
        for shown in &trusted {
            if day.is_none() {
                context.push_str(HISTORY);
            }
            if day.replace(shown.entry.at.known_day()) != day {
                context.push_str(&render::day_line(shown.entry.at.known_day()));
            }
            context.push_str(&shown.line);
        }
        if !unverified.is_empty() || !pending.is_empty() {
            context.push_str(UNVERIFIED);
            context.extend(unverified.iter().map(|shown| &*shown.line));
            context.extend(pending.iter().map(|line| line.text.as_str()));
        }
        let entries = trusted.iter().chain(&unverified).map(Shown::recalled).collect();
        let held = facts.into_iter().flat_map(|line| line.facts);
        let facts = held.filter_map(|value| Some(value.fact()?.seen_on(self.remarks.today))).collect();
        Recall { context, entries, facts, ..Recall::default() }
    }
}

impl Shown {
    fn recalled(&self) -> Recalled {
        let partial = self.ranges.iter().map(Range::len).sum::<usize>() < self.entry.text.len();
        let text = render::excerpt(&self.entry.text, &self.ranges);
        Recalled { entry: Entry { text, ..(*self.entry).clone() }, partial, rejected: self.rejected }
    }
}
