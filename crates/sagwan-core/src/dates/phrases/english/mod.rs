//! The English grammar: joins pieces into dates, dates into ranges, and refuses what only looks like one.

mod numbers;
mod pieces;

use self::pieces::{Doubt, Piece};
use super::cursor::Cursor;
use super::expression::{Expression, Frame, Which};
use super::lexicon::Word;
use super::resolve::Phrase;
use super::step::{Length, Portion, Step};
use super::{Lean, tense};
use crate::dates::calendar::Unit;

/// How often a phrase may nest, as "two days before the end of May" does twice.
const MAX_DEPTH: u8 = 3;

pub(super) fn phrase(c: &mut Cursor) -> Option<Phrase> {
    let start = *c;
    let first = date(c, MAX_DEPTH)?;
    if let Some(range) =
        c.attempt(|c| range(&start, &first, c)).or_else(|| c.attempt(|c| range_inside(&first, c)))
    {
        return Some(range);
    }
    let (expression, doubt) = first;
    if doubt == Doubt::Fragment
        && matches!(expression.steps[..], [Step::NthWeekday(..) | Step::NthWeekend(_)])
    {
        return Some(Phrase::Single(Expression::new(Frame::Unreadable("it names no month"))));
    }
    stands_alone(doubt, &expression, &start, c).then_some(Phrase::Single(expression))
}

fn date(c: &mut Cursor, depth: u8) -> Option<Piece> {
    let depth = depth.checked_sub(1)?;
    c.attempt(|c| counted_from(c, depth))
        .or_else(|| c.attempt(ahead))
        .or_else(|| c.attempt(|c| portion(c, depth)))
        .or_else(|| c.attempt(|c| placed_by(c, depth)))
        .or_else(|| c.attempt(after_weekday))
        .map(|expression| (expression, Doubt::None))
        .or_else(|| chain(c))
}

/// A date that the words before it have shown to be one.
fn inner_date(c: &mut Cursor, depth: u8) -> Option<Expression> {
    c.eat(Word::The);
    let start = *c;
    let (expression, doubt) = date(c, depth)?;
    let shown = match doubt {
        Doubt::Fragment => false,
        Doubt::Ordinal => ends_noun_phrase(c),
        Doubt::Month | Doubt::Weekday => start.capitalised(0) || ends_noun_phrase(c),
        _ => true,
    };
    shown.then_some(expression)
}

/// "Three days ago", "a week from Friday", "the day before Christmas", "three days starting Monday".
fn counted_from(c: &mut Cursor, depth: u8) -> Option<Expression> {
    let start = *c;
    let the_day = |c: &mut Cursor| match c.take()? {
        Word::Units(unit @ Unit::Day, 1) if !start.spelling(0).ends_with('s') => Some(Length::of(1, unit)),
        _ => None,
    };
    let length = c.attempt(numbers::length).or_else(|| the_day(c))?;
    let counted = !matches!(start.word(0), Word::Units(..));
    let sign = match c.take()? {
        // "Two days back to back" and "a day back at work" are lengths.
        Word::Ago
            if c.spelling(-1).eq_ignore_ascii_case("back")
                && matches!(c.word(0), Word::To | Word::At | Word::In) =>
        {
            return None;
        }
        Word::Ago if counted => {
            let exact = c.attempt(|c| matches!(c.take()?, Word::Away(Unit::Day, 0)).then_some(())).is_some();
            return Expression::distant(
                c.said,
                if exact { Length { unit: Unit::Day, ..length } } else { length },
                -1,
            );
        }
        Word::Hence if counted => return Expression::distant(c.said, length, 1),
        Word::Since if counted && !c.spelling(-1).eq_ignore_ascii_case("since") => {
            return Some(inner_date(c, depth)?.then(Step::Lasting(length)));
        }
        Word::From if start.word(-1) == Word::For => {
            return Some(inner_date(c, depth)?.then(Step::Lasting(length)));
        }
        Word::Before => -1,
        Word::From | Word::After => 1,
        _ => return None,
    };
    let origin = inner_date(c, depth)?;
    (origin.grain() == Some(Unit::Day)).then(|| origin.then(Step::Offset(length, sign)))
}

/// "In three days", "within a week". After a past verb they say how long something took.
fn ahead(c: &mut Cursor) -> Option<Expression> {
    let start = *c;
    let opener @ (Word::In | Word::Within) = c.take()? else { return None };
    c.eat(Word::Roughly);
    let length = numbers::length(c)?;
    let lean = tense::around(&start, c);
    // "Twice in a week" is a rate, and "within a week of landing" has its own origin.
    let rate = matches!(start.word(-1), Word::Measure)
        || start.word(1) == Word::Article && length == Length::of(1, Unit::Day);
    let origin = matches!(c.word(0), Word::Of | Word::From | Word::After | Word::Before);
    c.eat(Word::Hence);
    match opener {
        _ if lean == Lean::Past || origin || rate && lean != Lean::Future => None,
        Word::In => Expression::distant(c.said, length, 1),
        _ => Expression::within(c.said, length),
    }
}

/// "Early May", "the end of the month", "later this week".
fn portion(c: &mut Cursor, depth: u8) -> Option<Expression> {
    let Word::Portion(portion) = c.take()? else { return None };
    // "We start Monday" and "classes end June 3" have verbs.
    if !c.eat_any(&[Word::Of, Word::Mark('-'), Word::In]) && matches!(portion, Portion::Start | Portion::End)
    {
        return None;
    }
    let whole = c.attempt(|c| inner_date(c, depth)).or_else(|| present_unit(c))?;
    (whole.grain() != Some(Unit::Day)).then(|| whole.then(Step::Portion(portion)))
}

/// "The month", where it can only be the present one.
fn present_unit(c: &mut Cursor) -> Option<Expression> {
    c.eat(Word::The);
    let Word::Units(unit, 1) = c.take()? else { return None };
    let one = !c.spelling(-1).ends_with('s') && unit != Unit::Day && c.word(0) != Word::Of;
    one.then(|| Expression::away(c.said, unit, 0))?
}

/// "The week of May 5", "the Friday before Christmas", "the weekend after the 3rd".
fn placed_by(c: &mut Cursor, depth: u8) -> Option<Expression> {
    let after_the = c.word(-1) == Word::The || c.expected;
    let (what, relation) = (c.take()?, c.take()?);
    let sign = match relation {
        Word::Of | Word::Since | Word::Portion(Portion::Start) => 0,
        Word::Before if after_the => -1,
        Word::After if after_the => 1,
        _ => return None,
    };
    if !matches!(what, Word::Units(Unit::Week, 1) | Word::Weekend | Word::Weekday(_)) {
        return None;
    }
    let day = inner_date(c, depth).filter(|origin| origin.grain() == Some(Unit::Day))?;
    Some(match (what, sign) {
        (Word::Weekday(_), 0) => return None,
        (Word::Weekday(weekday), _) => day.then(Step::WeekdayBeyond(weekday, sign)),
        (Word::Weekend, 0) => day.then(Step::WeekOf).then(Step::Weekend),
        (Word::Weekend, _) => day
            .then(Step::WeekdayBeyond(if sign < 0 { 7 } else { 6 }, sign))
            .then(Step::WeekOf)
            .then(Step::Weekend),
        _ => day.then(Step::Offset(Length::of(1, Unit::Week), sign)).then(Step::WeekOf),
    })
}

/// "Friday, June 3", "next Friday the 13th". The date counts; the weekday only helps to place it.
fn after_weekday(c: &mut Cursor) -> Option<Expression> {
    c.eat_any(&[Which::This, Which::Next, Which::Last, Which::Coming, Which::Past].map(Word::Which));
    let (Word::Weekday(weekday) | Word::DoubtfulWeekday(weekday)) = c.take()? else { return None };
    let sure = matches!(c.word(-1), Word::Weekday(_)) || c.capitalised(-1);
    if c.spelling(-1).len() <= "thur".len() {
        c.eat(Word::Mark('.'));
    }
    c.eat(Word::Mark(','));
    c.eat(Word::The);
    let (date, doubt) = chain(c)?;
    let numbered = matches!(date.steps.last(), Some(Step::Day(_)));
    let shown = doubt == Doubt::None || doubt == Doubt::Ordinal && ends_noun_phrase(c);
    (sure && numbered && shown).then_some(Expression { weekday: Some(weekday), ..date })
}

/// Pieces that fit into each other, in either order: "3 June 2023", "next week on Friday".
fn chain(c: &mut Cursor) -> Option<Piece> {
    let start = *c;
    let mut whole = pieces::piece(c)?;
    while let Some(longer) = c.attempt(|c| extend(&start, &whole, c)) {
        whole = (longer, Doubt::None);
    }
    Some(whole)
}

fn extend(start: &Cursor, (have, doubt): &Piece, c: &mut Cursor) -> Option<Expression> {
    if let Some(year) = c.attempt(pieces::short_year) {
        return year.narrowed(have);
    }
    let abbreviated =
        matches!(c.word(-1), Word::Month(_) | Word::DoubtfulMonth(_)) && c.spelling(-1).len() <= 4;
    let link = c.word(0);
    let linked = match link {
        Word::Mark('.') => (abbreviated || c.joined(1)) && c.eat(link),
        Word::Mark('-' | '/') => c.joined(0) && c.joined(1) && c.eat(link),
        _ => c.eat_any(&[Word::Of, Word::In, Word::On, Word::Mark(','), Word::Plural]),
    };
    let the = c.word(0) == Word::The;
    if linked
        && matches!(link, Word::Of | Word::In)
        && *doubt != Doubt::None
        && let Some(present) = c.attempt(present_unit)
    {
        return present.narrowed(have);
    }
    c.eat(Word::The);
    let next_start = *c;
    let (next, next_doubt) = pieces::piece(c)?;
    let is_number = |e: &Expression, doubt| matches!(e.steps[..], [Step::Day(_)]) && doubt == Doubt::Fragment;
    let (number_first, number_last) = (is_number(have, *doubt), is_number(&next, next_doubt));
    let month_is_verb = |month: &Cursor, doubt| {
        let introduced =
            is_preposition(start.preposition()) || matches!(start.preposition(), Word::To | Word::For);
        doubt == Doubt::Month && !month.capitalised(0) && !introduced && !ends_noun_phrase(c) && !c.expected
    };
    if month_is_verb(start, *doubt) || month_is_verb(&next_start, next_doubt) {
        return None;
    }
    if let Some(inside) = have.narrowed(&next) {
        // "In June, 3 people left" and "last month 3 broke" count things.
        let named_month = matches!(have.steps.last(), Some(Step::Month(_)));
        let fits = match next_doubt {
            _ if number_last => {
                named_month && !the && !matches!(link, Word::Mark(',') | Word::In | Word::Of | Word::On)
            }
            Doubt::Ordinal => named_month && !linked && !the || ends_noun_phrase(c),
            Doubt::Weekday => next_start.capitalised(0) || ends_noun_phrase(c),
            _ => !matches!(link, Word::Of),
        };
        return fits.then_some(inside);
    }
    // "I ran 3 last month" and "3 in June" count things too.
    let named_month = matches!(next.steps.last(), Some(Step::Month(_)));
    let fits = match *doubt {
        _ if number_first
            && start.word(1) != Word::Units(Unit::Day, 1)
            && start.word(2) != Word::Units(Unit::Day, 1) =>
        {
            link == Word::Of && (named_month || matches!(start.word(0), Word::Digits(..)))
                || named_month
                    && !matches!(link, Word::In | Word::On | Word::Mark(','))
                    && matches!(start.word(0), Word::Digits(..))
        }
        Doubt::Ordinal => link == Word::Of || start.word(-1) == Word::The || named_month && link != Word::In,
        _ => link != Word::On,
    };
    fits.then(|| next.narrowed(have))?
}

fn range(start: &Cursor, (first, first_doubt): &Piece, c: &mut Cursor) -> Option<Phrase> {
    let opener = start.preposition();
    c.skip_clock();
    let link = c.take()?;
    let opened = matches!(opener, Word::From | Word::Between | Word::Since);
    let rescheduled =
        link == Word::To && (1..=6).any(|back| start.word(-back) == Word::Moved) && opener != Word::Between;
    match link {
        Word::And if opener == Word::Between => {}
        Word::To | Word::Until | Word::Mark('-' | '~') if !rescheduled => {}
        _ => return None,
    }
    c.attempt(|c| {
        let before = c.at;
        c.skip_clock();
        c.eat(Word::On);
        (c.at > before).then_some(())
    });
    c.eat(Word::The);
    let (mut first, (last, last_doubt)) = (first.clone(), date(c, MAX_DEPTH)?);
    let numbered = |end: &Expression| matches!(end.steps.last(), Some(Step::Day(_)));
    let shown = match (*first_doubt, last_doubt) {
        (Doubt::None, Doubt::Fragment | Doubt::Ordinal) if numbered(&first) => {
            numbered(&last)
                && (ends_noun_phrase(c) || matches!(c.word(0), Word::Digits(_, 4)) || c.joined(-1))
        }
        (Doubt::Fragment, Doubt::None) => numbered(&first) && numbered(&last),
        (Doubt::Fragment, _) | (_, Doubt::Fragment) => false,
        (Doubt::Year, Doubt::Year) => {
            (opened || link != Word::To) && c.word(0) != Word::Other || is_preposition(opener)
        }
        (Doubt::Ordinal, Doubt::Ordinal) | (_, Doubt::Ordinal) => opened && ends_noun_phrase(c),
        // A dash between two sentences' dates is no range, unless they are of a kind.
        _ => opened || link == Word::Until || first.grain() == last.grain(),
    };
    // In "June 3-5, 2020" and "4 to 22 next month", what follows the range holds both of its ends.
    let outer = c.attempt(|c| {
        c.eat_any(&[Word::Mark(','), Word::Of, Word::In]);
        pieces::piece(c)?.0.narrowed(&first).filter(|_| matches!(last.frame, Frame::Any(..)))
    });
    let shown = shown || outer.is_some() && opened && numbered(&first) && numbered(&last);
    first = outer.unwrap_or(first);
    shown.then_some(Phrase::Range(first, last))
}

/// "Next week from Monday to Wednesday".
fn range_inside((outer, _): &Piece, c: &mut Cursor) -> Option<Phrase> {
    c.eat_any(&[Word::From, Word::Between]).then_some(())?;
    c.eat(Word::The);
    let start = *c;
    let first = outer.narrowed(&chain(c)?.0)?;
    range(&start, &(first, Doubt::None), c)
}

fn is_preposition(word: Word) -> bool {
    use Word::*;
    matches!(word, In | On | By | From | During | Until | Since | AsOf | Before | After | Between)
}

/// Whether what follows cannot be a noun that the last word describes.
fn ends_noun_phrase(c: &Cursor) -> bool {
    use Word::*;
    let word = c.word(0);
    is_preposition(word)
        || matches!(
            word,
            Mark(_) | Link | At | And | To | For | Clock | FutureTense | PastTense | The | Digits(_, 4)
        ) && !(word == Mark('-') && c.joined(0))
}

fn stands_alone(doubt: Doubt, expression: &Expression, start: &Cursor, end: &Cursor) -> bool {
    use Word::*;
    let before = start.preposition();
    let after_the = start.word(-1) == The;
    let bounding = matches!(before, Since | Until | AsOf | By | Before | After);
    match doubt {
        _ if end.expected => doubt != Doubt::Fragment,
        // "On a Monday" is any Monday.
        Doubt::None => start.word(-1) != Article || !matches!(expression.frame, Frame::Any(Unit::Week, None)),
        Doubt::Month => {
            let person = end.word(0) == Plural || end.word(0) == Other && end.capitalised(0);
            let dated = matches!(before, From | For | To)
                && matches!(start.word(0), DoubtfulMonth(3))
                && start.capitalised(0);
            let month_of = before == Of && start.word(-2) == Units(Unit::Month, 1);
            !after_the && !person && (bounding || matches!(before, In | During) || dated || month_of)
        }
        Doubt::Weekday => {
            !after_the && (bounding || before == On) && (start.capitalised(0) || ends_noun_phrase(end))
        }
        Doubt::Generic => {
            let placed =
                matches!(before, In | On | During | At | For) && tense::around(start, end) != Lean::Nearest;
            let fall = start.spelling(0) == "fall" && before != In && !after_the;
            (bounding || placed) && !fall && end.word(0) != Of && ends_noun_phrase(end)
        }
        Doubt::Holiday => {
            let introduced = is_preposition(before) || matches!(before, For | At | Link | Plural | Of);
            introduced && (ends_noun_phrase(end) || before == On) || matches!(end.word(0), Link | PastTense)
        }
        Doubt::Year => {
            let plural = end.word(0) == Other && end.spelling(0).ends_with('s');
            let round = matches!(start.word(0), Digits(year, _) if year % 100 == 0 || year > i32::from(end.said.year()) + 20);
            let counts = round && (plural || matches!(before, By | From | During) && !ends_noun_phrase(end));
            !after_the && !counts && (bounding || matches!(before, In | During | From))
        }
        Doubt::Ordinal => {
            let in_digits = matches!(start.word(0), Digits(..));
            let introduced = before == On
                || bounding && in_digits
                || matches!(before, For | From | Link | Plural | To) && in_digits;
            (after_the || before == On && in_digits) && introduced && ends_noun_phrase(end)
        }
        Doubt::Fragment => false,
    }
}
