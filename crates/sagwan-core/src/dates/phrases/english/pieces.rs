//! The smallest English phrases: "June", "the 3rd", "last week", "the second Tuesday".

use super::doubt::Doubt;
use super::numbers;
use crate::dates::calendar::Unit;
use crate::dates::phrases::cursor::Cursor;
use crate::dates::phrases::expression::{Expression, Frame, Which};
use crate::dates::phrases::lexicon::Word;
use crate::dates::phrases::numeric;
use crate::dates::phrases::step::{Length, Step};

pub(super) type Piece = (Expression, Doubt);

pub(super) fn piece(c: &mut Cursor) -> Option<Piece> {
    let sure = |expression| (expression, Doubt::None);
    c.attempt(numeric::date)
        .map(sure)
        .or_else(|| c.attempt(counted))
        .or_else(|| c.attempt(picked).map(sure))
        .or_else(|| c.attempt(count_first).map(sure))
        .or_else(|| c.attempt(decade).map(sure))
        .or_else(|| c.attempt(year))
        .or_else(|| c.attempt(day_of_month))
        .or_else(|| c.attempt(named))
}

/// One word that names a day or a recurring period.
pub(super) fn named(c: &mut Cursor) -> Option<Piece> {
    let (step, doubt) = match c.take()? {
        Word::Away(unit, count) => return Some((Expression::away(c.said, unit, count.into())?, Doubt::None)),
        Word::PortionOf(unit, portion) => {
            return Some((Expression::away(c.said, unit, 0)?.then(Step::Portion(portion)), Doubt::None));
        }
        Word::Month(month) => (Step::Month(month.into()), Doubt::None),
        Word::DoubtfulMonth(month) => (Step::Month(month.into()), Doubt::Month),
        Word::Weekday(weekday) => (Step::Weekday(weekday), Doubt::None),
        Word::DoubtfulWeekday(weekday) => (Step::Weekday(weekday), Doubt::Weekday),
        Word::Weekend => (Step::Weekend, Doubt::Generic),
        Word::WorkWeek => (Step::WorkWeek, Doubt::Fragment),
        Word::Now => return Some((Expression::away(c.said, Unit::Day, 0)?, Doubt::Now)),
        Word::Season(first) => (Step::Season(first), Doubt::Generic),
        // Q3 is also a third question, and H1 a heading.
        Word::Quarter(quarter) => (Step::Quarter(quarter), Doubt::Holiday),
        Word::HalfYear(half) => (Step::HalfYear(half), Doubt::Fragment),
        Word::Holiday(holiday) => (Step::Holiday(holiday), Doubt::Holiday),
        _ => return None,
    };
    Some((Expression::recurring(step), doubt))
}

/// "Second week", "last Friday of", "third quarter", "week 23", "19th century".
fn counted(c: &mut Cursor) -> Option<Piece> {
    if c.eat(Word::Units(Unit::Week, 1)) {
        let Word::Digits(week @ 1..=53, _) = c.take()? else { return None };
        let in_year = Expression::new(Frame::Any(Unit::Year, None)).then(Step::NthWeek(week as i8));
        return (!matches!(c.word(0), Word::Month(_) | Word::DoubtfulMonth(_)))
            .then_some((in_year, Doubt::Fragment));
    }
    let after_the = c.word(-1) == Word::The;
    let n = if c.eat(Word::Which(Which::Last)) { -1 } else { numbers::ordinal(c)? as i8 };
    if let Some(edge) = c.attempt(|c| edge(n, c)) {
        return Some((Expression::recurring(edge), Doubt::Fragment));
    }
    let unit = c.take()?;
    // "Last Friday" is counted from today, and "the last Friday of May" from the end of May.
    if n < 0 && !(c.word(0) == Word::Of || c.word(0) == Word::In && after_the) {
        return None;
    }
    let step = match unit {
        Word::Units(Unit::Day, 1) if n < 0 => Step::LastDay,
        Word::Units(Unit::Day, 1) => Step::Day(n.into()),
        Word::Units(Unit::Week, 1) => Step::NthWeek(n),
        Word::Units(Unit::Month, 1) => Step::NthMonth(n),
        Word::Units(Unit::Quarter, 1) => {
            return Some((Expression::recurring(Step::Quarter(if n < 0 { 4 } else { n })), Doubt::Quarter));
        }
        Word::Half => Step::HalfYear(if n < 0 { 2 } else { n }),
        Word::Weekend => Step::NthWeekend(n),
        Word::Weekday(weekday) if n <= 5 => Step::NthWeekday(n, weekday),
        Word::Century => return Some((Expression::years(100 * (i32::from(n) - 1), 100)?, Doubt::None)),
        _ => return None,
    };
    Some((Expression::recurring(step), Doubt::Fragment))
}

/// The "two weeks" of "the first two weeks of May"; `n` is 1 for "first" and -1 for "last".
fn edge(n: i8, c: &mut Cursor) -> Option<Step> {
    let count = i8::try_from(numbers::count(c)?).ok().filter(|count| *count > 0)?;
    let Word::Units(unit, 1) = c.take()? else { return None };
    (matches!(n, 1 | -1) && c.word(0) == Word::Of).then(|| Step::Edge(unit, n * count))
}

/// "The five past years".
fn count_first(c: &mut Cursor) -> Option<Expression> {
    let count = numbers::count(c).filter(|count| *count > 1)?;
    let (Word::Which(which), Word::Units(unit, 1)) = (c.take()?, c.take()?) else { return None };
    let sign = which.distance().signum();
    (sign != 0 && is_plural(c.spelling(-1)))
        .then(|| Expression::rolling(c.said, Length::of(count, unit), sign))?
}

pub(super) fn is_plural(unit: &str) -> bool {
    unit.ends_with(['s', 'S'])
}

/// "Last week", "next Friday", "the past three days", "the week before last".
fn picked(c: &mut Cursor) -> Option<Expression> {
    let start = *c;
    let Word::Which(which) = c.word(0) else { return picked_afterwards(c) };
    c.take();
    let sign = which.distance().signum();
    // In "the last three months and two days ago", the second length starts another phrase.
    let length = c.attempt(|c| numbers::length(c).filter(|_| c.word(0) != Word::Ago));
    if let Some(length) = length.or_else(|| c.attempt(numbers::one_length)) {
        // "The last two days of the trip" are not counted from today.
        return (sign != 0 && c.word(0) != Word::Of).then(|| Expression::rolling(c.said, length, sign))?;
    }
    let after_the = start.word(-1) == Word::The;
    // "My last year" and "our next weekend" are counted from something else.
    let owned = ["my", "our", "his", "their", "your", "its"].contains(&start.spelling(-1));
    if let Word::Units(unit, size) = c.word(0) {
        c.take();
        let spanning = matches!(start.preposition(), Word::In | Word::During | Word::For | Word::Within);
        return match unit {
            _ if owned || after_the && c.word(0) == Word::Of => None,
            // "In the coming weeks" is vague, but "last years" may lack an apostrophe.
            _ if is_plural(c.spelling(-1)) && (after_the || !matches!(which, Which::Last | Which::This)) => {
                None
            }
            Unit::Quarter => Expression::away(c.said, unit, which.distance()),
            Unit::Year if size == 10 && sign == 0 => {
                Expression::years(i32::from(c.said.year()) / 10 * 10, 10)
            }
            Unit::Day if !(after_the && spanning) => None,
            _ if sign != 0 && (which == Which::Past || after_the && spanning || size > 1) => {
                Expression::rolling(c.said, Length::of(size.into(), unit), sign)
            }
            _ if size > 1 => None,
            _ => Expression::away(c.said, unit, which.distance()),
        };
    }
    let (expression, doubt) = named(c)?;
    // "This may be", "when we last sat down".
    let verb = matches!(doubt, Doubt::Month | Doubt::Weekday)
        && !c.capitalised(-1)
        && which != Which::Next
        && !matches!(c.word(0), Word::Mark(_) | Word::Digits(..) | Word::At | Word::Clock | Word::Link);
    (!verb && !owned).then(|| expression.picked(which))?
}

fn picked_afterwards(c: &mut Cursor) -> Option<Expression> {
    // "On Friday last", "until Monday next".
    if let (Word::Weekday(_), Word::Which(which @ (Which::Last | Which::Next))) = (c.word(0), c.word(1))
        && matches!(c.preposition(), Word::On | Word::Until | Word::Since | Word::By | Word::Mark('\n'))
        && (Cursor { at: c.at + 2, ..*c }).at_stop()
    {
        let weekday = named(c)?.0;
        c.take();
        return weekday.picked(if which == Which::Next { Which::Coming } else { which });
    }
    let words = if c.word(2) == Word::The { 3 } else { 2 };
    let which = match (c.word(1), c.word(words)) {
        (Word::Before, Word::Which(Which::Last)) => Which::BeforeLast,
        (Word::After, Word::Which(Which::Next)) => Which::AfterNext,
        _ => return None,
    };
    let expression = match c.word(0) {
        Word::Units(unit, 1) => c.take().and(Expression::away(c.said, unit, which.distance())),
        _ => named(c)?.0.picked(which),
    };
    c.at += words as usize;
    // In "the day before last Friday", "last" belongs to what follows.
    expression.filter(|_| !matches!(c.word(0), Word::Units(..)) && named(&mut { *c }).is_none())
}

/// "The 1990s", "the '90s", "the nineties". Without "the" they may be an age.
fn decade(c: &mut Cursor) -> Option<Expression> {
    let after_the = matches!(c.word(-1), Word::The | Word::In) || c.word(-2) == Word::The || c.expected;
    let after_the = c.eat(Word::Mark('\'')) || after_the;
    let latest = |tens: i32| if 2000 + tens <= c.said.year().into() { 2000 + tens } else { 1900 + tens };
    let first = match (c.word(0), c.word(1)) {
        (Word::Digits(year, 4), Word::Plural) if numeric::LIKELY_YEARS.contains(&year) => year,
        (Word::Digits(tens, 2), Word::Plural) if after_the => latest(tens),
        (Word::Decade(tens), _) if after_the => latest(tens.into()),
        _ => return None,
    };
    c.take();
    c.eat(Word::Plural);
    // "The 1800s" are a century, but "the 2000s" a decade.
    (first % 10 == 0)
        .then(|| Expression::years(first, if first % 100 == 0 && first < 2000 { 100 } else { 10 }))?
}

fn year(c: &mut Cursor) -> Option<Piece> {
    if c.eat(Word::YearName) {
        let short = |c: &mut Cursor| {
            if let Word::Digits(year, 2) = c.take()? { Some(c.full_year(year)) } else { None }
        };
        return Some((Expression::year(c.attempt(short).or_else(|| numbers::year(c))?)?, Doubt::None));
    }
    let named = !is_plural(c.spelling(0)) && c.eat(Word::Units(Unit::Year, 1));
    if named {
        c.eat(Word::Of);
    }
    let year = numbers::year(c).filter(|_| !counts_something(c))?;
    Some((Expression::year(year)?, if named { Doubt::None } else { Doubt::Year }))
}

/// The year of "4-Mar-25" and of "April of 87".
pub(super) fn short_year(c: &mut Cursor) -> Option<Expression> {
    let (link, after_month) = (c.word(0), matches!(c.word(-1), Word::Month(_) | Word::DoubtfulMonth(_)));
    let dashed = matches!(link, Word::Mark('-' | '/'))
        && c.word(-2) == link
        && matches!(c.word(-3), Word::Digits(..))
        && c.joined(1);
    if dashed || link == Word::Of {
        c.take();
    }
    let Word::Digits(year, 2) = c.take()? else { return None };
    (dashed || after_month && year >= 40 && c.at_stop()).then(|| Expression::year(c.full_year(year)))?
}

fn day_of_month(c: &mut Cursor) -> Option<Piece> {
    let (day, doubt) = match c.attempt(numbers::ordinal) {
        Some(day) => (day, Doubt::Ordinal),
        None if matches!(c.word(0), Word::Digits(_, 1 | 2) | Word::Count(_)) => {
            (numbers::count(c)?, Doubt::Fragment)
        }
        None => return None,
    };
    let clock = c.word(0) == Word::Clock && doubt == Doubt::Fragment && !c.spelling(0).ends_with("ing");
    (!counts_something(c) && !clock && day <= 39).then(|| (Expression::recurring(Step::Day(day)), doubt))
}

/// Whether the number just read is an amount, or goes on as a decimal or a time of day.
fn counts_something(c: &Cursor) -> bool {
    match (c.word(0), c.word(1)) {
        (Word::Measure | Word::Units(..) | Word::Mark('%'), _) => true,
        (Word::Mark('.' | ':'), Word::Digits(_, 1..=3)) | (Word::Mark(','), Word::Digits(_, 3)) => {
            c.joined(1)
        }
        _ => false,
    }
}
