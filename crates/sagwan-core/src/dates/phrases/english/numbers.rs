//! English counts, ordinals, years and lengths of time, in digits or words.

use crate::dates::calendar::Unit;
use crate::dates::phrases::cursor::Cursor;
use crate::dates::phrases::lexicon::Word;
use crate::dates::phrases::numeric::LIKELY_YEARS;
use crate::dates::phrases::step::Length;

/// "Seven", "twenty-one".
fn below_hundred(c: &mut Cursor) -> Option<i32> {
    let Word::Count(tens @ ..100) = c.take()? else { return None };
    let ones = c.attempt(|c| {
        c.eat(Word::Mark('-'));
        let Word::Count(ones @ 1..=9) = c.take()? else { return None };
        (tens >= 20).then_some(ones)
    });
    Some((tens + ones.unwrap_or(0)).into())
}

/// "Twelve", "a hundred", "two thousand and five".
fn spelled(c: &mut Cursor) -> Option<i32> {
    let mut total = 0;
    for power in [1000, 100] {
        let multiple = |c: &mut Cursor| {
            let count = if c.eat(Word::Article) { 1 } else { below_hundred(c)? };
            c.expect(Word::Count(power)).map(|()| count * i32::from(power))
        };
        total += c.attempt(multiple).unwrap_or(0);
    }
    let rest = c.attempt(|c| {
        if total > 0 {
            c.eat(Word::And);
        }
        below_hundred(c)
    });
    Some(total + rest.unwrap_or(0)).filter(|total| *total > 0)
}

pub(super) fn count(c: &mut Cursor) -> Option<i32> {
    c.attempt(spelled).or_else(|| match c.take()? {
        Word::Digits(value, _) => Some(value),
        Word::Article => c.attempt(below_hundred).or(Some(1)),
        _ => None,
    })
}

/// "3rd", "third", "twenty-third".
pub(super) fn ordinal(c: &mut Cursor) -> Option<i32> {
    match c.take()? {
        Word::Digits(value, 1 | 2) => c.expect(Word::OrdinalSuffix).map(|()| value),
        Word::Ordinal(value) => Some(value.into()),
        Word::Count(tens @ (20 | 30)) => {
            c.eat(Word::Mark('-'));
            let Word::Ordinal(ones @ 1..=9) = c.take()? else { return None };
            Some(i32::from(tens) + i32::from(ones))
        }
        _ => None,
    }
}

/// "2019", "'19", "twenty nineteen".
pub(super) fn year(c: &mut Cursor) -> Option<i32> {
    let in_pairs = |c: &mut Cursor| {
        let Word::Count(century @ 15..=20) = c.take()? else { return None };
        let ones = c.eat(Word::Count(0));
        Some(100 * i32::from(century) + below_hundred(c).filter(|rest| (*rest < 10) == ones)?)
    };
    let year = match (c.word(0), c.word(1)) {
        (Word::Digits(year, 4), _) => c.take().map(|_| year),
        (Word::Mark('\''), Word::Digits(year, 2)) if c.joined(1) => {
            c.take().and(c.take()).map(|_| c.full_year(year))
        }
        _ => c.attempt(in_pairs).or_else(|| spelled(c)),
    }?;
    (LIKELY_YEARS.contains(&year) || c.expected && year >= 1000).then_some(year)
}

/// "Three days", "half a year", "a year and a half", "1 month, 21 days".
pub(super) fn length(c: &mut Cursor) -> Option<Length> {
    let mut total = one_length(c)?;
    let mut first = true;
    while let Some(sum) = c.attempt(|c| {
        let parted = c.eat_any(&[Word::Mark(','), Word::And]);
        let next = one_length(c)?;
        // With nothing between them, two lengths can only be one, in whichever order.
        total.plus(next).or_else(|| next.plus(total).filter(|_| !parted && first))
    }) {
        (total, first) = (sum, false);
    }
    Some(total)
}

pub(super) fn one_length(c: &mut Cursor) -> Option<Length> {
    let and_a_half = |c: &mut Cursor| {
        let spelled =
            |c: &mut Cursor| (c.eat(Word::And) && c.eat(Word::Article) && c.eat(Word::Half)).then_some(());
        let decimal = |c: &mut Cursor| (c.eat(Word::Mark('.')) && c.eat(Word::Digits(5, 1))).then_some(());
        c.attempt(spelled).or_else(|| c.attempt(decimal)).is_some()
    };
    if c.eat(Word::Half) {
        c.eat(Word::Article);
        let Word::Units(unit, 1) = c.take()? else { return None };
        return Length::half(unit);
    }
    let count = count(c)?;
    let half = and_a_half(c);
    let (unit, size): (Unit, _) = match c.take()? {
        Word::Units(unit, size) => (unit, size),
        Word::WorkingDays => return Some(Length::working_days(count)),
        _ => return None,
    };
    let whole = Length::of(count.saturating_mul(size.into()), unit);
    if half || and_a_half(c) { whole.plus(Length::half(unit)?) } else { Some(whole) }
}
