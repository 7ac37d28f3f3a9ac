//! Lays stints on the calendar, one value to a day, and merges equal neighbours.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::cover::{Cover, day_after, day_before};
use super::statement::Statement;
use super::stint::{Stint, Stop};
use crate::dates::{Day, Period};

/// An unbroken run of one value.
pub(super) struct Span<'a> {
    /// The stint that gives its start.
    pub opener: Stint<'a>,
    /// Its first and last day; `Day::MIN` and `Day::MAX` stand for no bound. `None` if it is known to have
    /// held, but on no whole day that can be named.
    pub days: Option<(Day, Day)>,
    /// Its start, if that is known.
    pub since: Option<Period>,
    pub ending: Ending<'a>,
    /// The other claims of it.
    pub support: Vec<&'a Statement<'a>>,
}

#[derive(Clone, Copy)]
pub(super) enum Ending<'a> {
    Open,
    Stopped(Stop<'a>),
    /// Another value took over.
    Displaced(Stint<'a>),
}

impl Ending<'_> {
    /// Whether `next` would be an agent prolonging what the user has stopped. Its days stay its own.
    fn is_final_for(&self, next: &Stint<'_>) -> bool {
        matches!(self, Self::Stopped(stop) if stop.by.is_users() && !next.statement.is_users())
    }
}

/// `standing` are the stints that won their contest, and `all` includes those about the past.
pub(super) fn spans<'a>(standing: &[(Period, Stint<'a>)], all: &[Stint<'a>]) -> Vec<Span<'a>> {
    let mut chain = standing.to_vec();
    chain.sort_by_key(|(start, stint)| (start.from, stint.told));
    let successors: HashMap<usize, (Period, Stint<'a>)> =
        chain.windows(2).map(|pair| (pair[0].1.told, pair[1])).collect();
    let calendar = paint(&chain, &successors, all);

    let mut spans: Vec<Span<'a>> = Vec::new();
    for (first, last, stint) in calendar.pieces() {
        let morrow = day_after(last);
        let successor =
            successors.get(&stint.told).filter(|(start, _)| start.from == morrow).map(|(_, next)| *next);
        let taker =
            calendar.owner(morrow).or(successor).filter(|next| next.statement.value != stint.statement.value);
        let ending = match (stint.stop, taker) {
            (Some(stop), _) if stop.named.is_some() && stop.last == last => Ending::Stopped(stop),
            (_, Some(taker)) => Ending::Displaced(taker),
            (Some(stop), None) => Ending::Stopped(stop),
            (None, None) => Ending::Open,
        };
        match spans.last_mut() {
            Some(Span { opener, days: Some((_, until)), ending: merged, support, .. })
                if day_after(*until) == first
                    && opener.statement.value == stint.statement.value
                    && !merged.is_final_for(&stint) =>
            {
                (*until, *merged) = (last, ending);
                support.push(stint.statement);
            }
            _ => {
                // A value that comes back after a stay elsewhere starts again on that day.
                let resumed = stint.start.is_some_and(|start| start.from < first);
                let since = if resumed { Some(Period::day(first)) } else { stint.since() };
                spans.push(Span {
                    opener: stint,
                    days: Some((first, last)),
                    since,
                    ending,
                    support: Vec::new(),
                });
            }
        }
    }
    spans
}

/// Gives each day to the stint with the latest start that reaches it, the user's before an agent's. So the
/// past lies over a value without ending it.
fn paint<'a>(
    chain: &[(Period, Stint<'a>)],
    successors: &HashMap<usize, (Period, Stint<'a>)>,
    all: &[Stint<'a>],
) -> Cover<Stint<'a>> {
    let mut runs = Vec::new();
    for (start, stint) in chain {
        let cut = successors.get(&stint.told).map_or(Day::MAX, |(next, _)| day_before(next.from));
        runs.push((start.from, start.from, stint.last().min(cut), *stint));
    }
    let mut starts_by_trust = [BTreeSet::new(), BTreeSet::new()];
    let mut pasts = Vec::new();
    for (start, stint) in all.iter().filter_map(|stint| Some((stint.start?, *stint))) {
        // An agent's starts must not reorder the user's stints among themselves.
        let told_starts = &mut starts_by_trust[usize::from(stint.statement.is_users())];
        if stint.statement.is_past() {
            // Where starts overlap the later telling wins, so it ranks with the last start that it covers.
            let rank = told_starts.range(..=start.to).next_back().filter(|&&day| day > start.from);
            let last = if stint.lacks_end() { start.to.min(stint.last()) } else { stint.last() };
            runs.push((*rank.unwrap_or(&start.from), start.from, last, stint));
            pasts.push((start, last, stint));
        }
        told_starts.insert(start.from);
    }
    runs.sort_by_key(|&(rank, _, _, Stint { statement, told, .. })| {
        Reverse((statement.is_users(), rank, told))
    });
    let mut calendar = Cover::default();
    for (_, first, last, stint) in runs {
        calendar.take(first, last, stint);
    }

    // The past with one end unknown reaches as far that way as no other value is known.
    let owns = |calendar: &Cover<Stint<'a>>, day, stint: Stint<'a>| {
        calendar.owner(day).is_some_and(|owner| owner.told == stint.told)
    };
    for &(_, last, stint) in pasts.iter().filter(|(.., stint)| stint.lacks_end()) {
        if owns(&calendar, last, stint) {
            let free = calendar.next(last).map_or(Day::MAX, |(next, _)| day_before(next));
            calendar.take(last, free.min(stint.last()), stint);
        }
    }
    for (start, stint) in all.iter().filter_map(|stint| Some((stint.start?, *stint))) {
        if stint.since().is_none() && start.from < stint.statement.day && owns(&calendar, start.from, stint) {
            calendar.take(calendar.previous(start.from).map_or(Day::MIN, day_after), start.from, stint);
        }
    }
    calendar
}
