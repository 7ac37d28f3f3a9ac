//! The gate: which claims of one attribute must wait for the user's review.

use std::collections::HashMap;

use jiff::Timestamp;

use super::mentions::Mentions;
use super::rule::{Rule, Verdict};
use super::span::Span;
use super::statement::Statement;
use super::stint::start_of;
use crate::dates::Day;
use crate::ledger::{Id, Source, Verb};

/// For each statement, the reason to hold it back, if there is one.
pub(super) fn hold(
    statements: &[Statement<'_>],
    mentions: &Mentions,
    known_at: Timestamp,
) -> Vec<Option<Verdict>> {
    let users_sets = || statements.iter().filter(|s| s.source() == Source::User && s.verb == Verb::Set);
    let first_set = users_sets().next();
    let mut users_starts: HashMap<&str, (Day, Id)> = HashMap::new();
    for set in users_sets().filter(|set| set.claim.since.is_some()) {
        let this = (start_of(set).to, set.id());
        let earliest = users_starts.entry(&set.value).or_insert(this);
        *earliest = this.min(*earliest);
    }
    let judge = |statement: &Statement<'_>| {
        if statement.is_users() {
            return None;
        }
        if statement.source() != Source::Agent {
            return Some(Rule::OutsideSource.alone());
        }
        if let Some(entry) = mentions.relayed(&statement.claim.value, statement.said(), known_at) {
            return Some(Rule::Relayed.by(entry));
        }
        // A tie goes to the user, since times given as bare days cannot tell who spoke first.
        if let Some(set) = first_set.filter(|set| set.said() <= statement.said()) {
            return Some(Rule::UsersAttribute.by(set.id()));
        }
        // An end reaches claims that are told after it, if they start before it.
        let &(start, set) = users_starts.get(statement.value.as_str())?;
        let end = statement.claim.until.as_ref().map_or(statement.day, |until| until.period.from);
        (statement.verb == Verb::End && start < end).then(|| Rule::UsersAttribute.by(set))
    };
    statements.iter().map(judge).collect()
}

/// The fact that a held `set` only repeats. Such a claim would change nothing, so it passes; and it takes
/// no part in the timeline, so it cannot keep a value alive that the user ends later.
///
/// `holding` finds the fact that has the statement's value on a day, and `over` one that has ended.
pub(super) fn repeated<'s, 'a: 's>(
    statement: &Statement<'_>,
    holding: impl Fn(Day) -> Option<&'s Span<'a>>,
    over: Option<&'s Span<'a>>,
) -> Option<&'s Span<'a>> {
    let [since, until] = statement.claim.periods();
    if statement.verb != Verb::Set {
        return None;
    }
    let witness = match (statement.is_past(), until, since) {
        (false, ..) => statement.day,
        (true, Some(until), _) => until.from,
        (true, None, Some(since)) => since.to,
        (true, None, None) => return over,
    };
    let span = holding(witness)?;
    let (first, last) = span.days?;
    let same_start = since.is_none_or(|since| since.to >= first);
    let same_end = until
        .map_or(!statement.is_past() || last < statement.day, |until| last <= until.to && until.from <= last);
    (same_start && same_end).then_some(span)
}
