//! What really happened to a customer, and the 24 messages that tell of it.

use fastrand::Rng;
use jiff::ToSpan;
use jiff::civil::{Date, date};

use super::telling::Telling;
use super::{CORE_MESSAGES, Draft};
use crate::wording::Wording;

pub(super) const YEAR: i16 = 2025;
/// The day on which the questions are asked.
pub(super) const TODAY: Date = date(YEAR, 12, 31);

/// A customer's year. Each list holds an attribute's values in the order in which they held.
pub(super) struct Life {
    /// An old home, this year's first and second, one that was only planned, and a relative's.
    pub homes: [&'static str; 5],
    pub employers: [&'static str; 2],
    pub medications: [&'static str; 2],
    pub plans: [&'static str; 3],
    pub hobbies: [&'static str; 2],
    pub allergy: &'static str,
    pub car: &'static str,
    /// The first year at the old home, which lasted two years more.
    pub old_home_since: i16,
    pub moved: Telling,
    pub planned_move: Telling,
    /// The last day at work as it was announced, a month before the real one.
    pub planned_last_day: Telling,
    pub left_job: Telling,
    pub new_job: Telling,
    pub new_medication: Telling,
    pub second_plan: Telling,
    pub third_plan: Telling,
    pub dropped_hobby: Telling,
    pub new_hobby: Telling,
    pub bought_car: Telling,
}

/// Any of the first 28 days of one of these months.
pub(super) fn day_in(months: std::ops::RangeInclusive<i8>, rng: &mut Rng) -> Date {
    date(YEAR, rng.i8(months), rng.i8(1..=28))
}

impl Life {
    pub fn draw(wording: &Wording, rng: &mut Rng) -> Self {
        fn values<const N: usize>(list: &str, wording: &Wording, rng: &mut Rng) -> [&'static str; N] {
            let items = wording.shuffled(list, rng);
            std::array::from_fn(|index| items[index])
        }
        let told = |months, rng: &mut Rng| Telling::later(day_in(months, rng), wording, rng);
        let planned_last_day = date(YEAR, rng.i8(5..=7), 1).last_of_month();
        let last_day = planned_last_day + rng.i8(20..=30).days();
        let announced = planned_last_day - rng.i8(15..=40).days();
        Self {
            homes: values("city", wording, rng),
            employers: values("employer", wording, rng),
            medications: values("medication", wording, rng),
            plans: values("plan", wording, rng),
            hobbies: values("hobby", wording, rng),
            allergy: wording.any("allergen", rng),
            car: wording.any("car", rng),
            old_home_since: rng.i16(2017..=2021),
            moved: told(5..=8, rng),
            planned_move: Telling::by_name(day_in(12..=12, rng), day_in(11..=11, rng), wording),
            planned_last_day: Telling::by_name(planned_last_day, announced, wording),
            left_job: Telling::later(last_day, wording, rng),
            new_job: Telling::later(last_day + rng.i8(3..=25).days(), wording, rng),
            new_medication: told(4..=9, rng),
            second_plan: told(4..=5, rng),
            third_plan: told(8..=10, rng),
            dropped_hobby: told(6..=8, rng),
            new_hobby: told(10..=11, rng),
            bought_car: told(2..=10, rng),
        }
    }

    /// Each message's key is the name of the list that it is worded from.
    pub fn messages(&self, wording: &Wording, rng: &mut Rng) -> Vec<Draft> {
        let years = [self.old_home_since, self.old_home_since + 2].map(|year| year.to_string());
        let undated = [
            ("home-first", 1..=1, self.homes[1]),
            ("job-first", 1..=2, self.employers[0]),
            ("plan-first", 1..=1, self.plans[0]),
            ("medication-first", 1..=2, self.medications[0]),
            ("hobby-first", 2..=2, self.hobbies[0]),
            ("allergy-told", 1..=11, self.allergy),
            ("home-old", 9..=11, self.homes[0]),
            ("home-of-relative", 9..=12, self.homes[4]),
        ];
        let dated = [
            ("home-moved", &self.moved, self.homes[2]),
            ("home-planned", &self.planned_move, self.homes[3]),
            ("job-leaving", &self.planned_last_day, self.employers[0]),
            ("job-left", &self.left_job, self.employers[0]),
            ("job-new", &self.new_job, self.employers[1]),
            ("medication-new", &self.new_medication, self.medications[1]),
            ("plan-second", &self.second_plan, self.plans[1]),
            ("plan-third", &self.third_plan, self.plans[2]),
            ("hobby-dropped", &self.dropped_hobby, self.hobbies[0]),
            ("hobby-new", &self.new_hobby, self.hobbies[1]),
            ("car-bought", &self.bought_car, self.car),
        ];
        let mut drafts = Vec::new();
        for (key, months, value) in undated {
            let text = wording.say(key, &[("value", value), ("from", &years[0]), ("to", &years[1])], rng);
            drafts.push(Draft { key: key.to_owned(), day: day_in(months, rng), text });
        }
        for (key, Telling { said, when, on, .. }, value) in dated {
            let text = wording.say(key, &[("value", value), ("when", when), ("on", on)], rng);
            drafts.push(Draft { key: key.to_owned(), day: *said, text });
        }
        for text in wording.shuffled("small-talk", rng).into_iter().take(CORE_MESSAGES - drafts.len()) {
            let key = format!("small-talk-{}", drafts.len());
            drafts.push(Draft { key, day: day_in(1..=12, rng), text: text.to_owned() });
        }
        drafts
    }
}
