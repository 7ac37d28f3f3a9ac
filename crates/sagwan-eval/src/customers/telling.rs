//! A day, as it is put some time later. The phrase is made from the day, never the other way round.

use fastrand::Rng;
use jiff::ToSpan;
use jiff::civil::Date;

use crate::wording::Wording;

/// A day and the message that tells of it.
pub(super) struct Telling {
    pub day: Date,
    pub said: Date,
    /// As a noun: "the 15th of last month".
    pub when: String,
    /// As an adverb: "on the 15th of last month".
    pub on: String,
}

impl Telling {
    /// Tells of `day` up to six weeks later, in a way that has one reading only.
    pub fn later(day: Date, wording: &Wording, rng: &mut Rng) -> Self {
        let weekday = day.weekday().to_monday_zero_offset();
        let (form, said) = match rng.u8(..7) {
            0 => ("yesterday", day + 1.day()),
            1 => ("days-ago", day + rng.i8(2..=6).days()),
            2 | 3 => ("last-week", day + (7 - weekday + rng.i8(0..=weekday)).days()),
            4 | 5 => ("last-month", day.last_of_month() + rng.i8(1..=12).days()),
            _ => ("by-name", day + rng.i8(3..=20).days()),
        };
        Self::as_form(form, day, said, wording)
    }

    /// Tells of `day` by its month and number.
    pub fn by_name(day: Date, said: Date, wording: &Wording) -> Self {
        Self::as_form("by-name", day, said, wording)
    }

    fn as_form(form: &str, day: Date, said: Date, wording: &Wording) -> Self {
        let nth = |list, index: i8| wording.list(list).get(index as usize).copied().unwrap_or_default();
        let suffix = match day.day() {
            1 | 21 | 31 => "st",
            2 | 22 => "nd",
            3 | 23 => "rd",
            _ => "th",
        };
        let [when, on] = [0, 1].map(|index| {
            nth(form, index)
                .replace("{gap}", &(said - day).get_days().to_string())
                .replace("{weekday}", nth("weekday", day.weekday().to_monday_zero_offset()))
                .replace("{month}", nth("month", day.month() - 1))
                .replace("{day}", &day.day().to_string())
                .replace("{th}", suffix)
        });
        Self { day, said, when, on }
    }
}
