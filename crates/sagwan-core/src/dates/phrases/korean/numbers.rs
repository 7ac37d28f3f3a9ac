//! Korean numbers and lengths of time, in digits, native words or Sino-Korean numerals.

use crate::dates::calendar::Unit;
use crate::dates::phrases::cursor::Cursor;
use crate::dates::phrases::lexicon::Word;
use crate::dates::phrases::step::Length;

/// 일: "one", "day" or "Sunday".
pub(super) const IL: Word = Word::Numeral(1);
/// 이: "two", "this" or a particle.
pub(super) const I: Word = Word::Numeral(2);

/// 사흘, 두 달, 1년 반, 1년 2개월, 반년.
pub(super) fn length(c: &mut Cursor) -> Option<Length> {
    let mut total = one_length(c)?;
    while let Some(sum) = c.attempt(|c| {
        c.eat_any(&[Word::Mark(','), Word::Particle, Word::And]);
        total.plus(c.attempt(one_length).or_else(|| c.expect(Word::Half).and(Length::half(total.unit)))?)
    }) {
        total = sum;
    }
    Some(total)
}

fn one_length(c: &mut Cursor) -> Option<Length> {
    match (c.word(0), c.word(1)) {
        (Word::DayCount(days), _) => return c.take().map(|_| Length::of(days.into(), Unit::Day)),
        (Word::Count(tens @ (10 | 20)), Word::DayCount(days)) => {
            c.at += 2;
            return Some(Length::of(i32::from(tens) + i32::from(days), Unit::Day));
        }
        (Word::Half, Word::Units(unit, _)) => {
            c.at += 2;
            return Length::half(unit);
        }
        // 이 일 is "this matter".
        (I, IL) if !c.joined(1) => return None,
        _ => {}
    }
    let count = number(c)?;
    match c.take()? {
        IL => Some(Length::of(count, Unit::Day)),
        Word::WorkingDays => Some(Length::working_days(count)),
        Word::Units(unit, _) if unit != Unit::Day => Some(Length::of(count, unit)),
        _ => None,
    }
}

/// Digits, a native count or a Sino-Korean numeral.
pub(super) fn number(c: &mut Cursor) -> Option<i32> {
    match c.word(0) {
        Word::Digits(value, _) => c.take().map(|_| value),
        Word::Count(tens) => {
            c.take();
            let ones = c.attempt(|c| {
                if let Word::Count(ones @ 1..=9) = c.take()? { (tens >= 10).then_some(ones) } else { None }
            });
            Some((tens + ones.unwrap_or(0)).into())
        }
        _ => sino_korean(c),
    }
}

fn sino_korean(c: &mut Cursor) -> Option<i32> {
    let (mut total, mut digit, mut ceiling) = (0, 0, 10_000);
    while let Word::Numeral(value) = c.word(0) {
        let value = i32::from(value);
        // The last 일 of 이십일 is the unit, unless another unit follows.
        let unit_follows = matches!(c.word(1), IL | Word::MonthName | Word::YearName | Word::Units(..));
        match value {
            1 if total + digit > 0 && !unit_follows => break,
            1..=9 if digit == 0 => digit = value,
            10.. if value < ceiling => (total, digit, ceiling) = (total + digit.max(1) * value, 0, value),
            _ => break,
        }
        c.take();
    }
    Some(total + digit).filter(|value| *value > 0)
}
