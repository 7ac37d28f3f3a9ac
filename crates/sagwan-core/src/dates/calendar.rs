//! Calendar arithmetic that fails, rather than wraps or panics, at the limits of the calendar.

use jiff::Span;

use super::{Day, Period, Precision};

/// The day with these numbers, or why there is none.
pub(super) fn checked_day(year: i32, month: i32, day: i32) -> Result<Day, String> {
    if !(1..=9999).contains(&year) {
        return Err(format!("there is no year {year}"));
    }
    let first = i8::try_from(month).ok().and_then(|month| Day::new(year as i16, month, 1).ok());
    let first = first.ok_or_else(|| format!("there is no month {month}"))?;
    i8::try_from(day).ok().and_then(|day| Day::new(first.year(), first.month(), day).ok()).ok_or_else(|| {
        format!(
            "there is no day {day} in {}, which has {} days",
            first.strftime("%B %Y"),
            first.days_in_month()
        )
    })
}

/// The year that two digits stand for, as POSIX has it: 69 to 99 are of the twentieth century.
pub(super) fn full_year(two_digits: i32) -> i32 {
    two_digits + if two_digits >= 69 { 1900 } else { 2000 }
}

/// A unit of the calendar, from the finest to the coarsest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Unit {
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

/// The day `count` units later. A day that the month lacks becomes its last.
pub(super) fn shift(day: Day, unit: Unit, count: i32) -> Option<Day> {
    let count = i64::from(count);
    let span = match unit {
        Unit::Day => Span::new().try_days(count),
        Unit::Week => Span::new().try_weeks(count),
        Unit::Month => Span::new().try_months(count),
        Unit::Quarter => Span::new().try_months(3 * count),
        Unit::Year => Span::new().try_years(count),
    };
    day.checked_add(span.ok()?).ok().filter(|day| day.year() >= 1)
}

/// The day `count` days from Monday to Friday later. Holidays count as working days.
pub(super) fn shift_working_days(day: Day, count: i32) -> Option<Day> {
    let weekday = i32::from(day.weekday().to_monday_zero_offset());
    let target = count.checked_add(weekday.min(if count > 0 { 4 } else { 5 }))?;
    shift(shift(day, Unit::Week, target.div_euclid(5))?, Unit::Day, target.rem_euclid(5) - weekday)
}

/// The day, week, month, quarter or year that holds `day`.
pub(super) fn enclosing(day: Day, unit: Unit) -> Option<Period> {
    let (from, precision) = match unit {
        Unit::Day => return Some(Period::day(day)),
        Unit::Week => {
            (shift(day, Unit::Day, (-day.weekday().to_monday_zero_offset()).into())?, Precision::Week)
        }
        Unit::Month => (day.first_of_month(), Precision::Month),
        Unit::Quarter => return months(day.year(), (day.month() - 1) / 3 * 3 + 1, 3, Precision::Quarter),
        Unit::Year => return months(day.year(), 1, 12, Precision::Year),
    };
    let to = if unit == Unit::Week { shift(from, Unit::Day, 6)? } else { day.last_of_month() };
    Some(Period { from, to, precision })
}

/// `count` whole months, from month `first` of `year`.
pub(super) fn months(year: i16, first: i8, count: i32, precision: Precision) -> Option<Period> {
    let from = Day::new(year, first, 1).ok()?;
    Some(Period { from, to: shift(from, Unit::Month, count - 1)?.last_of_month(), precision })
}

/// The days from `from` to `to`, if they are in that order.
pub(super) fn between(from: Day, to: Day) -> Option<Period> {
    let precision = if from == to { Precision::Day } else { Precision::Range };
    (from <= to).then_some(Period { from, to, precision })
}
