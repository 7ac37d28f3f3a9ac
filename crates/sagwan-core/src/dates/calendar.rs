//! Calendar arithmetic that fails, rather than wraps or panics, at the limits of the calendar.

use super::Day;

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
