//! The Korean grammar. A date runs from its largest unit to its smallest, and particles follow it.

mod numbers;

use unicode_normalization::UnicodeNormalization;

use self::numbers::{I, IL, length, number};
use super::cursor::Cursor;
use super::expression::{Expression, Frame, Which};
use super::holiday::Holiday;
use super::lexicon::Word;
use super::resolve::Phrase;
use super::step::{Length, Portion, Step};
use super::{Lean, numeric, tense};
use crate::dates::calendar::Unit;

/// What must follow a piece before it counts as a date on its own.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Doubt {
    None,
    /// 15일 is also fifteen days, and 사월 is rarely written.
    Particle,
    /// 여름 is often meant in general.
    Tense,
    /// 첫째 주 is nothing without its month.
    Fragment,
}

type Piece = (Expression, Doubt);

pub(super) fn phrase(c: &mut Cursor) -> Option<Phrase> {
    let start = *c;
    let (first, doubt) = date(c)?;
    if let Some(last) = c.attempt(|c| range_end(&first, doubt, c)) {
        return Some(Phrase::Range(first, last));
    }
    let placed = matches!(c.word(0), Word::On | Word::From | Word::Until | Word::After | Word::Before)
        || c.word(0) == Word::Units(Unit::Day, 1);
    // 3일에 한 번 is a rate.
    let rate = matches!(c.word(1), Word::Measure)
        || matches!(c.word(1), Word::Digits(..) | Word::Count(_)) && c.word(2) == Word::Measure;
    let shown = match doubt {
        Doubt::None => true,
        Doubt::Fragment => matches!(first.steps[..], [Step::NthWeekday(..)]),
        _ if c.expected => true,
        Doubt::Particle => (placed || c.listed) && !rate,
        Doubt::Tense => placed && tense::around(&start, c) != Lean::Nearest,
    };
    shown.then_some(Phrase::Single(first))
}

/// What follows 부터, 에서 or ~, if the two make a range.
fn range_end(first: &Expression, doubt: Doubt, c: &mut Cursor) -> Option<Expression> {
    c.skip_clock();
    let link @ (Word::From | Word::To | Word::And | Word::Mark('~' | '-')) = c.take()? else { return None };
    // The 수 of 다음 주 월~수.
    let short = |c: &mut Cursor| {
        let weekday =
            short_weekday(c.take()?).filter(|_| matches!(first.steps.last(), Some(Step::Weekday(_))))?;
        ends_word(c).then(|| (Expression::recurring(Step::Weekday(weekday)), Doubt::None))
    };
    let (last, last_doubt) = c.attempt(date).or_else(|| short(c))?;
    let mut after = *c;
    after.skip_clock();
    let closed = after.word(0) == Word::Between || after.word(0) == Word::Until && link != Word::And;
    if closed {
        c.at = after.at + 1;
    }
    // 월요일에서 금요일로 moves an appointment.
    let moved = c.word(0) == Word::Particle && c.spelling(0).nfc().last() == Some('로');
    let alike = first.grain() == last.grain() || last_doubt == Doubt::None && link == Word::To;
    let dash = matches!(link, Word::Mark(_) | Word::To) && doubt == Doubt::None && alike && !moved;
    ((closed || dash)
        && (doubt != Doubt::Fragment || last_doubt == Doubt::None || closed && last_doubt == Doubt::Particle))
        .then_some(last)
}

fn date(c: &mut Cursor) -> Option<Piece> {
    let mut whole = match (c.attempt(counted), c.word(0)) {
        // 2주 뒤 화요일.
        (Some(day), Word::Weekday(weekday)) if day.grain() == Some(Unit::Day) => {
            c.take();
            (day.on_weekday(weekday), Doubt::None)
        }
        (Some(found), _) => (found, Doubt::None),
        (None, _) => piece(c)?,
    };
    // Each round names a smaller unit or moves the day, and people stop long before this.
    for _ in 0..6 {
        let Some(longer) = c.attempt(|c| extend(&whole, c)) else { break };
        whole = (longer, Doubt::None);
    }
    Some(whole)
}

fn extend((have, doubt): &Piece, c: &mut Cursor) -> Option<Expression> {
    if have.grain() == Some(Unit::Day) {
        if let Some(Step::Holiday(holiday)) = have.steps.last()
            && c.eat(Word::DaysOff)
        {
            return Some(days_off(have.clone(), *holiday));
        }
        if let Some(weekday) = c.attempt(weekday_note) {
            return Some(Expression { weekday: Some(weekday), ..have.clone() });
        }
        if let Some(dated) = c.attempt(|c| year_after(c)?.narrowed(have)) {
            return Some(dated);
        }
        let counted =
            *doubt == Doubt::None || have.steps.is_empty() || matches!(have.steps[..], [Step::Holiday(_)]);
        return offset(c).filter(|_| counted).map(|step| have.clone().then(step));
    }
    // A dash may stand between a month and its day: 3월-15일.
    let dashed = c.word(-1) == Word::MonthName && c.word(0) == Word::Mark('-') && c.word(2) == IL;
    c.eat(if dashed { Word::Mark('-') } else { Word::Of });
    if let Word::Portion(portion) = c.word(0) {
        c.take();
        return ends_word(c).then(|| have.clone().then(Step::Portion(portion)));
    }
    // After a week, 일 is more often work than Sunday.
    if let Some(weekday @ 1..=6) = short_weekday(c.word(0))
        && matches!(c.word(1), Word::Mark(_) | Word::On | Word::Until | Word::From)
    {
        c.take();
        return have.narrowed(&Expression::recurring(Step::Weekday(weekday)));
    }
    if c.eat(Word::Now) {
        return c.eat(Word::Until).then(|| have.clone().then(Step::Portion(Portion::Elapsed)));
    }
    if have.grain() == Some(Unit::Year) && c.eat(Word::Away(Unit::Day, 0)) {
        let month = have.clone().then(Step::Month(c.said.month().into()));
        return Some(month.then(Step::Day(c.said.day().into())));
    }
    let within_month = |c: &mut Cursor| {
        let week = number(c).filter(|week| (1..=5).contains(week))?;
        (c.eat(Word::Units(Unit::Week, 1)) && ends_word(c) && !is_length(c))
            .then(|| (Expression::recurring(Step::NthWeek(week as i8)), Doubt::Fragment))
    };
    have.narrowed(&c.attempt(piece).or_else(|| within_month(c))?.0)
}

/// 설날 and 추석 are off with the day before and the day after.
fn days_off(day: Expression, holiday: Holiday) -> Expression {
    match holiday {
        Holiday::Lunar(0 | 2, 0) => {
            day.then(Step::Offset(Length::of(1, Unit::Day), -1)).then(Step::Lasting(Length::of(3, Unit::Day)))
        }
        _ => day,
    }
}

/// 월, 화, 수 and so on.
fn short_weekday(word: Word) -> Option<i8> {
    match word {
        Word::MonthName => Some(1),
        Word::DoubtfulWeekday(weekday) => Some(weekday),
        IL => Some(7),
        _ => None,
    }
}

/// The year of 9월 10일, 2024, as text translated from English has it.
fn year_after(c: &mut Cursor) -> Option<Expression> {
    c.eat(Word::Mark(','));
    let Word::Digits(year, 4) = c.take()? else { return None };
    (numeric::LIKELY_YEARS.contains(&year) && (c.at_stop() || c.word(0) == Word::On))
        .then(|| Expression::year(year))?
}

/// The (화) or 화요일 after a day.
fn weekday_note(c: &mut Cursor) -> Option<i8> {
    let bracket = c.eat(Word::Mark('('));
    let weekday = match c.take()? {
        Word::Weekday(weekday) => weekday,
        word => short_weekday(word).filter(|_| bracket)?,
    };
    (!bracket || c.eat(Word::Mark(')'))).then_some(weekday)
}

/// 추석 이틀 전, 오늘부터 사흘 뒤, 내일부터 3일간, 설날 다음 날.
fn offset(c: &mut Cursor) -> Option<Step> {
    if c.eat(Word::Of) {
        let step = match c.take()? {
            Word::Units(Unit::Week, 1) => Step::WeekOf,
            Word::Units(Unit::Month, 1) => Step::MonthOf,
            _ => return None,
        };
        return ends_word(c).then_some(step);
    }
    let from = c.eat_any(&[Word::From, Word::After]);
    let day = Word::Units(Unit::Day, 1);
    if c.word(1) == day && !from {
        let sign = match c.word(0) {
            Word::Ago => Some(-1),
            Word::Which(Which::Next) => Some(1),
            _ => None,
        };
        if let Some(sign) = sign {
            c.at += 2;
            return Some(Step::Offset(Length::of(1, Unit::Day), sign));
        }
    }
    // In 오늘 3일 전 일을 말했다, the count starts from today anyway, and the two are separate dates.
    let separate = !from && matches!(c.word(-1), Word::Away(..));
    let length = length(c)?;
    match c.take()? {
        Word::Ago if !separate => Some(Step::Offset(length, -1)),
        Word::Hence | Word::After if !separate => Some(Step::Offset(length, 1)),
        Word::For if from => Some(Step::Lasting(length)),
        Word::Within if from => Some(Step::Within(length)),
        _ => None,
    }
}

/// 사흘 전, 2주 뒤, 일주일 이내, 지난 3개월, 최근 3일.
fn counted(c: &mut Cursor) -> Option<Expression> {
    let start = *c;
    let working = c.attempt(|c| (c.eat(Word::WorkingDays) && c.eat(Word::AsOf)).then_some(())).is_some();
    let which = c.attempt(|c| if let Word::Which(which) = c.take()? { Some(which) } else { None });
    let number_start = *c;
    let length = length(c).map(|length| if working { Length::working_days(length.days) } else { length })?;
    // 2020년 전 is "before 2020".
    if matches!(number_start.word(0), Word::Digits(year, 4) if year % 100 != 0) && length.unit == Unit::Year {
        return None;
    }
    if let Some(which) = which.filter(|_| !matches!(c.word(0), Word::Ago | Word::Hence)) {
        // 지난 3일 is the 3rd, unless 간 or 동안 follows; 지난 1분기 and 지난 19년 3월 are dates too.
        let named = length.unit == Unit::Quarter
            || number_start.word(1) == IL && length.days <= 31 && !matches!(which, Which::Past | Which::Next);
        let sign = which.distance().signum();
        let dated = length.unit == Unit::Year && c.word(1) == Word::MonthName;
        let spans = c.eat_any(&[Word::For, Word::Within]) || !named && !dated && ends_word(c);
        return (spans && sign != 0).then(|| Expression::rolling(c.said, length, sign))?;
    }
    c.eat_any(&[Word::On, Word::Roughly]);
    let direction = c.take()?;
    if !ends_word(c) {
        return None;
    }
    match direction {
        Word::Ago => Expression::distant(c.said, length, -1),
        // In a story, 사흘 뒤 counts from the last event.
        _ if tense::around(&start, c) == Lean::Past => None,
        Word::Hence => Expression::distant(c.said, length, 1),
        Word::Within => Expression::within(c.said, length),
        _ => None,
    }
}

fn piece(c: &mut Cursor) -> Option<Piece> {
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
fn is_length(c: &Cursor) -> bool {
    matches!(c.word(0), Word::For | Word::Ago | Word::Hence | Word::Within)
}

/// Whether the word ends here, or goes on only with a particle or another part of a date.
fn ends_word(c: &Cursor) -> bool {
    !(c.joined(0)
        && c.korean(0)
        && matches!(c.word(0), Word::Other | Word::Measure | Word::Label | Word::Link))
}
