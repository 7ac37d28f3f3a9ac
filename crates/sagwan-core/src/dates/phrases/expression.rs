//! What a phrase says, in either language, before tense picks the year.
//!
//! An expression is a frame and the steps that lead from it to the days meant. "The 15th of last month" is a
//! known month and one step; "June 3" is some year and two steps.

use super::step::{Length, Step};
use crate::dates::calendar::{Unit, between, checked_day, enclosing, months, shift};
use crate::dates::{Day, Period, Precision};

/// The word that picks one of many Fridays or summers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Which {
    BeforeLast,
    Last,
    Past,
    This,
    Coming,
    Next,
    AfterNext,
}

impl Which {
    /// How many weeks, months or years it moves from the present one.
    pub(super) fn distance(self) -> i32 {
        match self {
            Self::BeforeLast => -2,
            Self::Last | Self::Past => -1,
            Self::This => 0,
            Self::Coming | Self::Next => 1,
            Self::AfterNext => 2,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Frame {
    /// Named outright, as "2025" is.
    Absolute(Period),
    /// Counted from the day on which it was said.
    Relative(Period),
    /// Some week, month or year.
    Any(Unit, Option<Which>),
    /// Digits that have the form of a date but name no single day.
    Unreadable(&'static str),
}

#[derive(Clone, Debug)]
pub(super) struct Expression {
    pub(super) frame: Frame,
    pub(super) steps: Vec<Step>,
    /// A weekday written beside a date, which helps to pick its month or year.
    pub(super) weekday: Option<i8>,
}

impl Expression {
    pub(super) fn new(frame: Frame) -> Self {
        Self { frame, steps: Vec::new(), weekday: None }
    }

    /// A step in whichever week, month or year it belongs to.
    pub(super) fn recurring(step: Step) -> Self {
        let unit = match step {
            Step::Weekday(_) | Step::Weekend | Step::WorkWeek => Unit::Week,
            Step::Edge(Unit::Day | Unit::Week, _) => Unit::Month,
            Step::NthWeek(_) | Step::NthWeekend(_) | Step::NthWeekday(..) | Step::Day(_) | Step::LastDay => {
                Unit::Month
            }
            _ => Unit::Year,
        };
        Self::new(Frame::Any(unit, None)).then(step)
    }

    pub(super) fn year(year: i32) -> Option<Self> {
        Some(Self::new(Frame::Absolute(enclosing(checked_day(year, 1, 1).ok()?, Unit::Year)?)))
    }

    /// A decade or a century.
    pub(super) fn years(first: i32, count: i32) -> Option<Self> {
        let first = checked_day(first, 1, 1).ok()?.year();
        Some(Self::new(Frame::Absolute(months(first, 1, 12 * count, Precision::Range)?)))
    }

    /// The whole day, week, month, quarter or year that is `count` from the present one.
    pub(super) fn away(said: Day, unit: Unit, count: i32) -> Option<Self> {
        Some(Self::new(Frame::Relative(enclosing(shift(said, unit, count)?, unit)?)))
    }

    /// "Three days ago" is a day, but "three years ago" is only a year.
    pub(super) fn distant(said: Day, length: Length, sign: i32) -> Option<Self> {
        let unit = if length.unit == Unit::Week { Unit::Day } else { length.unit };
        Some(Self::new(Frame::Relative(enclosing(length.past(said, sign)?, unit)?)))
    }

    /// "The past three days" end today, and "the next three days" start tomorrow.
    pub(super) fn rolling(said: Day, length: Length, sign: i32) -> Option<Self> {
        let far = length.past(said, sign)?;
        // Quarters are the calendar's, so they are counted whole.
        let quarter = |day| enclosing(day, Unit::Quarter);
        let period = match (length.unit, sign < 0) {
            (Unit::Quarter, true) => between(quarter(far)?.from, quarter(said)?.from.yesterday().ok()?),
            (Unit::Quarter, false) => between(quarter(said)?.to.tomorrow().ok()?, quarter(far)?.to),
            (_, true) => between(far, said),
            (_, false) => between(said.tomorrow().ok()?, far),
        };
        Some(Self::new(Frame::Relative(period?)))
    }

    /// From today until `length` has passed.
    pub(super) fn within(said: Day, length: Length) -> Option<Self> {
        Some(Self::new(Frame::Relative(between(said, length.past(said, 1)?)?)))
    }

    pub(super) fn then(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }

    /// That weekday of the same week, as in "two weeks ago on Friday".
    pub(super) fn on_weekday(self, weekday: i8) -> Self {
        self.then(Step::WeekOf).then(Step::Weekday(weekday))
    }

    pub(super) fn picked(mut self, which: Which) -> Option<Self> {
        let Frame::Any(unit, None) = self.frame else { return None };
        self.frame = Frame::Any(unit, Some(which));
        Some(self)
    }

    pub(super) fn is_numbered_day(&self) -> bool {
        matches!(self.steps.last(), Some(Step::Day(_)))
    }

    /// The unit that it names, if it names a whole one.
    pub(super) fn grain(&self) -> Option<Unit> {
        match (self.steps.last(), self.frame) {
            (Some(Step::Month(_) | Step::NthMonth(_) | Step::MonthOf), _) => Some(Unit::Month),
            (Some(Step::Quarter(_)), _) => Some(Unit::Quarter),
            (Some(Step::NthWeek(_) | Step::WeekOf), _) => Some(Unit::Week),
            (Some(Step::HalfYear(_) | Step::Season(_) | Step::Portion(_) | Step::Lasting(_)), _) => None,
            (Some(Step::Weekend | Step::NthWeekend(_) | Step::LongWeekend | Step::WorkWeek), _) => None,
            (Some(Step::Edge(..) | Step::Within(_)), _) => None,
            (Some(_), _) | (None, Frame::Unreadable(_)) => Some(Unit::Day),
            (None, Frame::Any(unit, _)) => Some(unit),
            (None, Frame::Absolute(period) | Frame::Relative(period)) => match period.precision {
                Precision::Day => Some(Unit::Day),
                Precision::Week => Some(Unit::Week),
                Precision::Month => Some(Unit::Month),
                Precision::Quarter => Some(Unit::Quarter),
                Precision::Year => Some(Unit::Year),
                Precision::Season | Precision::Range => None,
            },
        }
    }

    /// `inner` as a part of this, if it fits: a day fits a month, and a month a year.
    pub(super) fn narrowed(&self, inner: &Self) -> Option<Self> {
        let Frame::Any(unit, None) = inner.frame else { return None };
        let counted = matches!(
            inner.steps.first()?,
            Step::NthMonth(_)
                | Step::NthWeek(_)
                | Step::NthWeekend(_)
                | Step::NthWeekday(..)
                | Step::LastDay
                | Step::Day(1)
                | Step::Edge(..)
        );
        let grain = self.grain()?;
        (grain == unit || counted && grain > Unit::Month).then(|| Self {
            frame: self.frame,
            steps: [&self.steps[..], &inner.steps].concat(),
            weekday: inner.weekday,
        })
    }

    /// The days meant, if the frame is `frame`.
    pub(super) fn in_frame(&self, frame: Period, said: Day) -> Option<Period> {
        self.steps.iter().try_fold(frame, |period, step| step.apply(period, said))
    }
}
