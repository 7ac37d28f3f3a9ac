//! Claims and aliases in the order in which they were told, each with the user's last word on it.

use std::collections::HashMap;

use jiff::Timestamp;

use super::rule::{Rule, Verdict};
use crate::dates::Day;
use crate::ledger::{Body, Claim, Id, Record, Source, Verb};
use crate::trust::gate::Claimant;
use crate::words::fold;

/// A claim or an alias, with what the user decided.
#[derive(Clone, Copy)]
pub(super) struct Reviewed<'a> {
    pub record: &'a Record,
    /// When it was accepted in review; never before it was said.
    pub accepted: Option<Timestamp>,
    /// When it was rejected in review, if that stands.
    pub rejected: Option<Timestamp>,
    /// Why it does not count at all.
    pub void: Option<Verdict>,
}

impl Reviewed<'_> {
    /// Whether the user said it or accepted it.
    pub fn is_users(&self) -> bool {
        self.record.source == Source::User || self.accepted.is_some()
    }
}

/// The claims and aliases said by `known_at`, in an order that depends on their content alone.
pub(super) fn in_told_order(records: &[Record], known_at: Timestamp) -> Vec<Reviewed<'_>> {
    let known = || records.iter().filter(move |record| record.at.instant() <= known_at);
    let mut retractions = HashMap::new();
    let mut decisions = HashMap::new();
    // An import can carry a decision of any source, but only the user decides.
    for record in known().filter(|record| record.source == Source::User) {
        match &record.body {
            Body::Retraction(retraction) => {
                let first = retractions.entry(retraction.target).or_insert(record.id);
                *first = record.id.min(*first);
            }
            Body::Decision(decision) => {
                // The later decision wins, and on a tie the rejection.
                let this = (record.at.instant(), !decision.accept, record.id);
                let last = decisions.entry(decision.target).or_insert(this);
                *last = this.max(*last);
            }
            _ => {}
        }
    }
    let mut told: Vec<Reviewed<'_>> = known()
        .filter(|record| matches!(record.body, Body::Claim(_) | Body::Alias(_)))
        .map(|record| {
            let (accepted, void) = match (retractions.get(&record.id), decisions.get(&record.id)) {
                (Some(&id), _) => (None, Some(Rule::Retracted.by(id))),
                (None, Some(&(_, true, id))) => (None, Some(Rule::Rejected.by(id))),
                (None, Some(&(at, false, _))) => (Some(at.max(record.at.instant())), None),
                (None, None) => (None, None),
            };
            let is_rejected = void.is_some_and(|verdict| verdict.rule == Rule::Rejected);
            let rejected = decisions.get(&record.id).filter(|_| is_rejected).map(|&(at, ..)| at);
            Reviewed { record, accepted, rejected, void }
        })
        .collect();
    told.sort_by_cached_key(|Reviewed { record, accepted, .. }| {
        // Of claims made at one instant, an end follows what it ends, and a later start an earlier one.
        let (ends, start) = match &record.body {
            Body::Claim(claim) => (
                claim.verb == Verb::End,
                claim.since.as_ref().map_or(record.at.day(), |date| date.period.from),
            ),
            _ => (false, Day::MIN),
        };
        (record.at.instant(), ends, *accepted, record.source, start, record.id)
    });
    told
}

/// A claim that counts, as the rules of one attribute see it.
pub(super) struct Statement<'a> {
    pub record: &'a Record,
    pub claim: &'a Claim,
    pub accepted: Option<Timestamp>,
    /// What it amounts to, which for a date in the future is a plan.
    pub verb: Verb,
    /// Its value, folded.
    pub value: String,
    /// The day on which it was said.
    pub day: Day,
}

impl<'a> Statement<'a> {
    pub fn new(told: &Reviewed<'a>, claim: &'a Claim) -> Self {
        let (record, day) = (told.record, told.record.at.day());
        Self {
            record,
            claim,
            accepted: told.accepted,
            verb: claim.verb_on(day),
            value: fold(&claim.value),
            day,
        }
    }

    pub fn id(&self) -> Id {
        self.record.id
    }

    /// Whether it rests on an undated entry, and the user has not accepted it since. It then counts as told
    /// before all that has a date.
    pub fn is_undated(&self) -> bool {
        self.record.at.is_undated() && self.accepted.is_none()
    }

    pub fn said(&self) -> Timestamp {
        if self.is_undated() { Timestamp::MIN } else { self.record.at.instant() }
    }

    pub fn source(&self) -> Source {
        self.record.source
    }

    /// Whether the user said it or accepted it.
    pub fn is_users(&self) -> bool {
        self.source() == Source::User || self.accepted.is_some()
    }

    pub fn for_gate(&self) -> Claimant<'_> {
        let Self { record, claim, verb, accepted, .. } = *self;
        Claimant { record, claim, is_users: self.is_users(), accepted, verb, value: &self.value }
    }

    /// Whether it tells of something that was over when it was said.
    pub fn is_past(&self) -> bool {
        self.claim.past || self.claim.until.as_ref().is_some_and(|until| until.period.to < self.day)
    }
}

/// The two greatest keys seen that belong to different values, so that "the greatest of any other value"
/// takes no search.
pub(super) struct Leaders<'a, K>([Option<(K, &'a Statement<'a>)>; 2]);

impl<'a, K: Copy + Ord> Leaders<'a, K> {
    pub fn new() -> Self {
        Self([None, None])
    }

    pub fn offer(&mut self, key: K, statement: &'a Statement<'a>) {
        let [first, second] = &mut self.0;
        let same = first.is_some_and(|(_, leader)| leader.value == statement.value);
        if first.is_none_or(|(best, _)| key >= best) {
            let former = first.replace((key, statement));
            if !same {
                *second = former;
            }
        } else if !same && second.is_none_or(|(best, _)| key >= best) {
            *second = Some((key, statement));
        }
    }

    pub fn other_than(&self, value: &str) -> Option<(K, &'a Statement<'a>)> {
        self.0.into_iter().flatten().find(|(_, leader)| leader.value != value)
    }
}
