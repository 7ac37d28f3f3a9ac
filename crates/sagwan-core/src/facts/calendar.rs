//! A calendar on which each day goes to whoever asks for it first.

use std::collections::BTreeMap;

use crate::dates::Day;

pub(super) fn day_before(day: Day) -> Day {
    day.yesterday().unwrap_or(day)
}

pub(super) fn day_after(day: Day) -> Day {
    day.tomorrow().unwrap_or(day)
}

/// Disjoint runs of days, each with its owner. All ranges are inclusive.
pub(super) struct Calendar<T> {
    pieces: BTreeMap<Day, (Day, T)>,
    /// The pieces run together, so that no piece is stepped over twice.
    taken: BTreeMap<Day, Day>,
}

impl<T> Default for Calendar<T> {
    fn default() -> Self {
        Self { pieces: BTreeMap::new(), taken: BTreeMap::new() }
    }
}

impl<T: Copy> Calendar<T> {
    /// Gives `owner` those of the days that are still free.
    pub fn take(&mut self, first: Day, last: Day, owner: T) {
        if first > last {
            return;
        }
        let mut whole = (first, last);
        let mut free_until = Some(last);
        while let Some((&from, &to)) = self.taken.range(..=last).next_back().filter(|&(_, &to)| to >= first) {
            if let Some(until) = free_until.filter(|&until| until > to) {
                self.pieces.insert(day_after(to), (until, owner));
            }
            free_until = (from > first).then(|| day_before(from));
            whole = (whole.0.min(from), whole.1.max(to));
            self.taken.remove(&from);
        }
        if let Some(until) = free_until {
            self.pieces.insert(first, (until, owner));
        }
        self.taken.insert(whole.0, whole.1);
    }

    pub fn owner(&self, day: Day) -> Option<T> {
        self.pieces.range(..=day).next_back().filter(|(_, (to, _))| *to >= day).map(|(_, (_, owner))| *owner)
    }

    /// The first day of the first piece that starts after `day`, and its owner.
    pub fn next(&self, day: Day) -> Option<(Day, T)> {
        self.pieces.range(day_after(day)..).next().map(|(from, (_, owner))| (*from, *owner))
    }

    /// The last day of the last piece that starts before `day`.
    pub fn previous(&self, day: Day) -> Option<Day> {
        self.pieces.range(..day).next_back().map(|(_, (to, _))| *to)
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Day, Day, T)> {
        self.pieces.iter().map(|(from, (to, owner))| (*from, *to, *owner))
    }
}
