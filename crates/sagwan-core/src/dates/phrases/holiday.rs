//! The day on which a holiday falls in a given year.

use jiff::civil::Weekday;

use crate::dates::Day;
use crate::dates::calendar::{Unit, checked_day, shift};

/// The rule that places a holiday. words/holidays.txt explains the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holiday {
    Fixed(i16),
    WeekdayFrom(i16),
    Easter(i16),
    /// A column of words/lunar.txt, and the days after it.
    Lunar(u8, i16),
}

impl Holiday {
    pub(super) fn in_year(self, year: i16) -> Option<Day> {
        let on = |month_day: i16| {
            checked_day(year.into(), (month_day / 100).into(), (month_day % 100).into()).ok()
        };
        match self {
            Self::Fixed(month_day) => on(month_day),
            Self::WeekdayFrom(rule) => {
                let weekday = Weekday::from_monday_one_offset((rule % 10) as i8).ok()?;
                on(rule / 10)?.yesterday().ok()?.nth_weekday(1, weekday).ok()
            }
            Self::Easter(days) => {
                shift(on(322)?, Unit::Day, easter_after_march_22(year.into()) + i32::from(days))
            }
            Self::Lunar(column, days) => {
                let year = format!("{year} ");
                let row =
                    include_str!("words/lunar.txt").lines().find_map(|line| line.strip_prefix(&year))?;
                shift(on(row.split(' ').nth(column.into())?.parse().ok()?)?, Unit::Day, days.into())
            }
        }
    }
}

/// The anonymous Gregorian computus.
fn easter_after_march_22(year: i32) -> i32 {
    let (golden, century, rest) = (year % 19, year / 100, year % 100);
    let moon = (19 * golden + century - century / 4 - (century - (century + 8) / 25 + 1) / 3 + 15) % 30;
    let sunday = (32 + 2 * (century % 4) + 2 * (rest / 4) - moon - rest % 4) % 7;
    moon + sunday - 7 * ((golden + 11 * moon + 22 * sunday) / 451)
}
