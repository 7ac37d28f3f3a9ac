//! The smallest Korean phrases: 3월, 지난주, 첫째 주, 추석.

use unicode_normalization::UnicodeNormalization;

use super::numbers::{I, IL, number};
use crate::dates::calendar::Unit;
use crate::dates::phrases::cursor::Cursor;
use crate::dates::phrases::expression::{Expression, Frame, Which};
use crate::dates::phrases::lexicon::Word;
use crate::dates::phrases::numeric;
use crate::dates::phrases::step::{Portion, Step};

/// What must follow a piece before it counts as a date on its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Doubt {
    None,
    /// 15일 is also fifteen days, and 사월 is rarely written.
    Particle,
    /// 여름 is often meant in general.
    Tense,
    /// 첫째 주 is nothing without its month.
    Fragment,
}

pub(super) type Piece = (Expression, Doubt);

pub(super) fn piece(c: &mut Cursor) -> Option<Piece> {
    let found = c
        .attempt(numeric::date)
        .or_else(|| c.attempt(picked))
        .map(|expression| (expression, Doubt::None))
        .or_else(|| c.attempt(nth))
        .or_else(|| c.attempt(numbered))
        .or_else(|| named(c))?;
    // Chat runs 어제 and 내일 into the next word; other morphemes must end theirs.
    let unmistakable = matches!(c.word(-1), Word::Away(Unit::Day | Unit::Year, _) | Word::Weekday(_));
    (unmistakable || ends_word(c)).then_some(found)
}

/// 지난주, 다음 달, 이번 여름, 오는 15일.
fn picked(c: &mut Cursor) -> Option<Expression> {
    let which = match c.take()? {
        Word::Which(which) => which,
        I if !c.joined(0) && matches!(c.word(0), Word::Units(Unit::Week, _) | Word::Weekend) => Which::This,
        // 금주 is also abstinence, so it counts only before a weekday.
        Word::DoubtfulWeekday(5)
            if c.joined(0)
                && matches!((c.word(0), c.word(1)), (Word::Units(Unit::Week, _), Word::Weekday(_))) =>
        {
            Which::This
        }
        _ => return None,
    };
    match c.word(0) {
        Word::Units(Unit::Day, _) => None,
        // 올 초 is short for 올해 초.
        Word::Portion(_) if c.spelling(-1).nfc().eq(['올']) => Expression::away(c.said, Unit::Year, 0),
        Word::Digits(10, _) if which == Which::This && c.word(1) == Word::Units(Unit::Year, 1) => {
            c.at += 2;
            Expression::years(i32::from(c.said.year()) / 10 * 10, 10)
        }
        Word::Units(unit, _) => c.take().and(Expression::away(c.said, unit, which.distance())),
        _ => {
            let (expression, _) = c.attempt(numbered).or_else(|| named(c))?;
            if matches!(expression.frame, Frame::Absolute(_)) {
                Some(expression)
            } else {
                expression.picked(which)
            }
        }
    }
}

fn named(c: &mut Cursor) -> Option<Piece> {
    let (step, doubt) = match c.take()? {
        Word::Away(unit, count) => return Some((Expression::away(c.said, unit, count.into())?, Doubt::None)),
        Word::PortionOf(unit, portion) => {
            return Some((Expression::new(Frame::Any(unit, None)).then(Step::Portion(portion)), Doubt::None));
        }
        Word::Month(month) => (Step::Month(month.into()), Doubt::None),
        Word::Weekday(weekday) => (Step::Weekday(weekday), Doubt::None),
        Word::Weekend => (Step::Weekend, Doubt::None),
        Word::Season(first) => (Step::Season(first), Doubt::Tense),
        Word::HalfYear(half) => (Step::HalfYear(half), Doubt::None),
        Word::Holiday(holiday) => (Step::Holiday(holiday), Doubt::Particle),
        Word::LastDay => (Step::LastDay, Doubt::Particle),
        Word::Now => return Some((Expression::away(c.said, Unit::Day, 0)?, Doubt::Fragment)),
        Word::Portion(Portion::Remaining) => {
            return Some((piece(c)?.0.then(Step::Portion(Portion::Remaining)), Doubt::None));
        }
        _ => return None,
    };
    // Of the holidays only 설 is also an everyday syllable; the others are dates unless they describe a noun.
    let plain_holiday = matches!(step, Step::Holiday(_))
        && c.spelling(-1).nfc().count() > 1
        && (c.joined(0) || c.word(0) != Word::Other);
    Some((Expression::recurring(step), if plain_holiday { Doubt::None } else { doubt }))
}

/// 첫째 주, 두 번째 금요일, 마지막 날, 2주차.
fn nth(c: &mut Cursor) -> Option<Piece> {
    let n = match c.word(0) {
        Word::Ordinal(n) => c.take().map(|_| n)?,
        _ => {
            let n = i8::try_from(number(c)?).ok()?;
            if c.eat(Word::WeekNumber) {
                return Some((Expression::recurring(Step::NthWeek(n)), Doubt::Fragment));
            }
            c.expect(Word::OrdinalSuffix).map(|()| n)?
        }
    };
    let step = match (c.take()?, c.word(0)) {
        // 둘째 주 토요일 is said for the second Saturday.
        (Word::Units(Unit::Week, _), Word::Weekday(weekday)) => {
            c.take().map(|_| Step::NthWeekday(n, weekday))?
        }
        (Word::Units(Unit::Week, _), _) => Step::NthWeek(n),
        (Word::Units(Unit::Month, _), _) => Step::NthMonth(n),
        (Word::Units(Unit::Quarter, _), _) => Step::Quarter(if n < 0 { 4 } else { n }),
        (Word::Units(Unit::Day, _), _) if n < 0 => Step::LastDay,
        (Word::Units(Unit::Day, _), _) => Step::Day(n.into()),
        (Word::Weekend, _) => Step::NthWeekend(n),
        (Word::Weekday(weekday), _) => Step::NthWeekday(n, weekday),
        _ => return None,
    };
    Some((Expression::recurring(step), Doubt::Fragment))
}

/// 2025년, 3월, 15일, 2분기, 90년대, 19세기.
fn numbered(c: &mut Cursor) -> Option<Piece> {
    c.eat(Word::Mark('\''));
    let written = c.word(0);
    let value = number(c).filter(|_| !matches!(written, Word::Count(_)))?;
    let in_digits = matches!(written, Word::Digits(..));
    let two_digits = matches!(written, Word::Digits(_, 2));
    let doubt = if in_digits { Doubt::None } else { Doubt::Particle };
    // The 3 of 3~5일 takes its unit from the other end.
    if matches!((c.word(0), c.word(1)), (Word::Mark('~' | '-'), Word::Digits(..))) && in_digits {
        return match c.word(2) {
            IL => Some((Expression::recurring(Step::Day(value)), Doubt::Fragment)),
            Word::MonthName => Some((Expression::recurring(Step::Month(value)), Doubt::None)),
            Word::Units(Unit::Year, _) if numeric::LIKELY_YEARS.contains(&value) => {
                Some((Expression::year(value)?, Doubt::None))
            }
            _ => None,
        };
    }
    let unit = c.take()?;
    let year_goes_on =
        c.word(1) == Word::MonthName || matches!(c.word(0), Word::Season(_) | Word::HalfYear(_));
    // 24년에 and 98년생 name a year, but 10년에 한 번 and 24년 동안 do not.
    let is_dating = ["에", "부터", "생"].iter().any(|particle| c.spelling(0).nfc().eq(particle.chars()))
        && value % 10 != 0
        && !matches!(c.word(1), Word::Measure | Word::Digits(..) | Word::Count(_));
    let found = match unit {
        Word::Units(Unit::Year, _) | Word::YearName if (1000..=2200).contains(&value) => {
            (Expression::year(value)?, Doubt::None)
        }
        Word::Units(Unit::Year, _) | Word::YearName
            if two_digits && (year_goes_on || is_dating || unit == Word::YearName) =>
        {
            (Expression::year(c.full_year(value))?, Doubt::None)
        }
        Word::Plural if value % 10 == 0 && (value >= 1000 || two_digits) => (
            Expression::years(if two_digits { c.full_year(value + 20) - 20 } else { value }, 10)?,
            Doubt::None,
        ),
        Word::Century if value <= 30 => (Expression::years(100 * (value - 1), 100)?, doubt),
        Word::MonthName => (Expression::recurring(Step::Month(value)), doubt),
        Word::Units(Unit::Quarter, _) if value <= 4 => {
            (Expression::recurring(Step::Quarter(value as i8)), doubt)
        }
        IL if value <= 39 => (
            Expression::recurring(Step::Day(value)),
            if in_digits || value > 10 { Doubt::Particle } else { Doubt::Fragment },
        ),
        _ => return None,
    };
    let is_count = c.word(0) == Word::For && unit != Word::MonthName && (unit == IL || value % 100 == 0)
        || c.word(0) == Word::OrdinalSuffix;
    (!is_count).then_some(found)
}

/// Whether the number and unit just read go on as a length of time.
pub(super) fn is_length(c: &Cursor) -> bool {
    matches!(c.word(0), Word::For | Word::Ago | Word::Hence | Word::Within)
}

/// Whether the word ends here, or goes on only with a particle or another part of a date.
pub(super) fn ends_word(c: &Cursor) -> bool {
    !(c.joined(0)
        && c.korean(0)
        && matches!(c.word(0), Word::Other | Word::Measure | Word::Label | Word::Link))
}
