//! Moves from a period to a part of it, or to days near it.

use jiff::civil::Weekday;

use super::holiday::Holiday;
use crate::dates::calendar::{Unit, between, enclosing, months, shift, shift_working_days};
use crate::dates::{Day, Period, Precision};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Portion {
    Start,
    Early,
    Middle,
    Late,
    End,
    /// Up to the day on which it was said.
    Elapsed,
    /// From the day on which it was said.
    Remaining,
}

/// A length of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Length {
    pub(super) months: i32,
    pub(super) days: i32,
    pub(super) working_days: i32,
    /// The finest unit that was named.
    pub(super) unit: Unit,
}

impl Length {
    /// So many days are past the end of the calendar, and sums of such counts cannot overflow.
    const MAX_COUNT: i32 = 10_000_000;

    pub(super) fn of(count: i32, unit: Unit) -> Self {
        let count = count.min(Self::MAX_COUNT);
        let (months, days) = match unit {
            Unit::Day => (0, count),
            Unit::Week => (0, 7 * count),
            Unit::Month => (count, 0),
            Unit::Quarter => (3 * count, 0),
            Unit::Year => (12 * count, 0),
        };
        Self { months, days, working_days: 0, unit }
    }

    pub(super) fn working_days(count: i32) -> Self {
        Self { working_days: count, ..Self::of(0, Unit::Day) }
    }

    pub(super) fn half(unit: Unit) -> Option<Self> {
        match unit {
            Unit::Year => Some(Self::of(6, Unit::Month)),
            Unit::Month => Some(Self::of(15, Unit::Day)),
            _ => None,
        }
    }

    /// The sum, if `finer` is in a smaller unit, as in "a year and two months".
    pub(super) fn plus(self, finer: Self) -> Option<Self> {
        let (months, days) = (self.months + finer.months, self.days + finer.days);
        (finer.unit < self.unit).then_some(Self { months, days, ..finer })
    }

    /// The day this long after `day`, or before it if `sign` is -1.
    pub(super) fn past(self, day: Day, sign: i32) -> Option<Day> {
        let day = shift(shift(day, Unit::Month, sign * self.months)?, Unit::Day, sign * self.days)?;
        if self.working_days == 0 { Some(day) } else { shift_working_days(day, sign * self.working_days) }
    }
}

/// A move from a period to a part of it, or to days near it. Where an index may be -1, that is the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    HalfYear(i8),
    Quarter(i8),
    Season(i8),
    Month(i32),
    Holiday(Holiday),
    NthMonth(i8),
    NthWeek(i8),
    NthWeekend(i8),
    NthWeekday(i8, i8),
    Day(i32),
    LastDay,
    Weekday(i8),
    Weekend,
    WorkWeek,
    /// So many units at the start, or at the end if the count is negative.
    Edge(Unit, i8),
    /// The weekend nearest to a day, with that day.
    LongWeekend,
    Portion(Portion),
    /// The week that holds a day.
    WeekOf,
    /// The month that holds a day.
    MonthOf,
    Offset(Length, i32),
    /// So long, starting here.
    Lasting(Length),
    /// From here until so long after.
    Within(Length),
    /// The nearest such weekday after (1) or before (-1).
    WeekdayBeyond(i8, i32),
}

impl Step {
    pub(super) fn apply(self, period: Period, said: Day) -> Option<Period> {
        let Period { from, to, .. } = period;
        let year = from.year();
        let days_on = |day, count| shift(day, Unit::Day, count);
        match self {
            Self::HalfYear(half @ 1..=2) => months(year, 6 * half - 5, 6, Precision::Range),
            Self::Quarter(quarter @ 1..=4) => months(year, 3 * quarter - 2, 3, Precision::Quarter),
            Self::HalfYear(_) | Self::Quarter(_) => None,
            Self::Season(first) => months(year, first, 3, Precision::Season),
            Self::Month(month) => months(year, month.try_into().ok()?, 1, Precision::Month),
            Self::Holiday(holiday) => holiday.in_year(year).map(Period::day),
            Self::NthMonth(-1) => enclosing(to, Unit::Month),
            Self::NthMonth(n) => {
                enclosing(shift(from, Unit::Month, i32::from(n) - 1).filter(|day| *day <= to)?, Unit::Month)
            }
            // As in ISO 8601, a week belongs to the month or year that has its Thursday.
            Self::NthWeek(n) => enclosing(nth_weekday(period, n, 4)?, Unit::Week),
            Self::NthWeekend(n) => nth_weekday(period, n, 6).and_then(|day| between(day, days_on(day, 1)?)),
            Self::NthWeekday(n, weekday) => nth_weekday(period, n, weekday).map(Period::day),
            Self::Day(day) => Day::new(year, from.month(), day.try_into().ok()?).ok().map(Period::day),
            Self::LastDay => Some(Period::day(to)),
            Self::Weekday(weekday) => days_on(from, i32::from(weekday) - 1).map(Period::day),
            Self::Weekend => between(days_on(to, -1)?, to),
            Self::Portion(portion) => portion.of(period, said),
            Self::WorkWeek => between(from, days_on(from, 4)?),
            Self::Edge(unit, count) => {
                let nth = |n: i8| match unit {
                    Unit::Week => Self::NthWeek(n).apply(period, said),
                    _ if n > 0 => enclosing(shift(from, unit, i32::from(n) - 1)?, unit),
                    _ => enclosing(shift(to, unit, i32::from(n) + 1)?, unit),
                };
                between(nth(count.min(1))?.from, nth(count.max(-1))?.to)
            }
            Self::LongWeekend => {
                let weekend = Self::Weekend.apply(enclosing(days_on(from, -2)?, Unit::Week)?, said)?;
                between(weekend.from.min(from), weekend.to.max(from))
            }
            Self::Within(length) => between(from, length.past(to, 1)?),
            Self::WeekOf => enclosing(from, Unit::Week),
            Self::MonthOf => enclosing(from, Unit::Month),
            Self::Offset(length, sign) => {
                length.past(if sign < 0 { from } else { to }, sign).map(Period::day)
            }
            Self::Lasting(length) => between(from, days_on(length.past(from, 1)?, -1)?),
            Self::WeekdayBeyond(weekday, sign) => {
                let weekday = Weekday::from_monday_one_offset(weekday).ok()?;
                (if sign < 0 { from } else { to }).nth_weekday(sign, weekday).ok().map(Period::day)
            }
        }
    }
}

fn nth_weekday(period: Period, n: i8, weekday: i8) -> Option<Day> {
    let outside = if n < 0 { period.to.tomorrow() } else { period.from.yesterday() };
    let day = outside.ok()?.nth_weekday(n.into(), Weekday::from_monday_one_offset(weekday).ok()?).ok()?;
    (period.from..=period.to).contains(&day).then_some(day)
}

impl Portion {
    fn of(self, period: Period, said: Day) -> Option<Period> {
        let Period { from, to, precision } = period;
        let holds_today = (from..=to).contains(&said);
        let third = match self {
            _ if from == to => return Some(period),
            Self::Elapsed => return if holds_today { between(from, said) } else { Some(period) },
            Self::Remaining => return if holds_today { between(said, to) } else { Some(period) },
            Self::Start if precision == Precision::Year => {
                return months(from.year(), 1, 2, Precision::Range);
            }
            Self::End if precision == Precision::Year => return months(from.year(), 11, 2, Precision::Range),
            Self::Start | Self::Early => 0,
            Self::Middle => 1,
            Self::Late | Self::End => 2,
        };
        let month_count = 12 * i32::from(to.year() - from.year()) + i32::from(to.month() - from.month()) + 1;
        let (unit, starts, ends) = match precision {
            Precision::Week => (Unit::Day, [0, 1, 3], [3, 4, 7]),
            Precision::Month => (Unit::Day, [0, 10, 20], [10, 20, to.day().into()]),
            _ if month_count >= 3 => {
                // A decade is cut between years.
                let edge = if month_count >= 36 { month_count / 36 * 12 } else { month_count / 3 };
                (Unit::Month, [0, edge, month_count - edge], [edge, month_count - edge, month_count])
            }
            _ => return Some(period),
        };
        between(shift(from, unit, starts[third])?, shift(from, unit, ends[third])?.yesterday().ok()?)
    }
}
