//! Joins English pieces that fit into each other, in either order: "3 June 2023", "next week on Friday".

use super::doubt::{Doubt, ends_noun_phrase, is_preposition};
use super::pieces::{self, Piece};
use super::present_unit;
use crate::dates::calendar::Unit;
use crate::dates::phrases::cursor::Cursor;
use crate::dates::phrases::expression::{Expression, Which};
use crate::dates::phrases::lexicon::Word;
use crate::dates::phrases::step::Step;

/// "Friday, June 3", "next Friday the 13th". The date counts; the weekday only helps to place it.
pub(super) fn after_weekday(c: &mut Cursor) -> Option<Expression> {
    c.eat_any(&[Which::This, Which::Next, Which::Last, Which::Coming, Which::Past].map(Word::Which));
    let (Word::Weekday(weekday) | Word::DoubtfulWeekday(weekday)) = c.take()? else { return None };
    let sure = matches!(c.word(-1), Word::Weekday(_)) || c.capitalised(-1);
    if is_short_form(c.spelling(-1)) {
        c.eat(Word::Mark('.'));
    }
    let parted = c.eat_any(&[Word::Mark(','), Word::Mark('-')]);
    let the = c.eat(Word::The);
    // Up to 12, the number of "Monday 10" is more likely an hour.
    let no_hour = the || !parted && matches!(c.word(0), Word::Digits(13.., _));
    let (date, doubt) = chain(c)?;
    let shown = match doubt {
        Doubt::None => true,
        Doubt::Ordinal => sure && ends_noun_phrase(c),
        _ => sure && no_hour && c.at_stop(),
    };
    (shown && date.is_numbered_day()).then_some(Expression { weekday: Some(weekday), ..date })
}

pub(super) fn chain(c: &mut Cursor) -> Option<Piece> {
    let start = *c;
    let mut whole = pieces::piece(c)?;
    while let Some(longer) = c
        .attempt(|c| pieces::short_year(c)?.narrowed(&whole.0))
        .or_else(|| c.attempt(|c| holiday_weekend(&whole.0, c)))
        .or_else(|| c.attempt(|c| extend(&start, &whole, c)))
    {
        whole = (longer, Doubt::None);
    }
    Some(whole)
}

fn holiday_weekend(have: &Expression, c: &mut Cursor) -> Option<Expression> {
    let holiday = matches!(have.steps.last(), Some(Step::Holiday(_)));
    (holiday && c.eat(Word::Weekend)).then(|| have.clone().then(Step::LongWeekend))
}

fn is_short_form(name: &str) -> bool {
    name.len() <= "sept".len()
}

/// Reads the word or mark between two pieces. `Other` stands for a plain space.
fn link(c: &mut Cursor) -> Word {
    let is_month = |at| matches!(c.word(at), Word::Month(_) | Word::DoubtfulMonth(_));
    // The stop of "Oct. on Friday" ends the short form and not the sentence.
    if is_month(-1) && is_short_form(c.spelling(-1)) && c.word(0) == Word::Mark('.') && c.spelling(1) == "on"
    {
        c.at += 2;
        return Word::On;
    }
    let link = c.word(0);
    let linked = match link {
        // A full stop links in "Oct. 2" and "16. Nov. 2016", but mostly it ends the sentence.
        Word::Mark('.') => {
            c.joined(1)
                || is_month(-1)
                    && (is_short_form(c.spelling(-1))
                        || Cursor { at: c.at + 2, ..*c }.word(0) == Word::Mark('\n'))
                || is_month(1)
                    && matches!(c.word(2), Word::Mark('.') | Word::Digits(_, 4))
                    && matches!(c.word(-1), Word::Digits(_, 1 | 2))
        }
        Word::Mark('-') if c.word(-1) == Word::Units(Unit::Week, 1) => matches!(c.word(1), Word::Weekday(_)),
        Word::Mark('-' | '/') => c.joined(0) && c.joined(1),
        _ => matches!(link, Word::Of | Word::In | Word::On | Word::Mark(',') | Word::Plural),
    };
    if linked && c.eat(link) { link } else { Word::Other }
}

fn extend(start: &Cursor, (have, doubt): &Piece, c: &mut Cursor) -> Option<Expression> {
    let link = link(c);
    if matches!(link, Word::Of | Word::In)
        && matches!(doubt, Doubt::Fragment | Doubt::Ordinal | Doubt::Quarter)
        && let Some(present) = c.attempt(present_unit)
    {
        return present.narrowed(have);
    }
    let the = c.eat(Word::The);
    let next_start = *c;
    let (next, next_doubt) = pieces::piece(c)?;
    let tight = matches!(link, Word::Other | Word::Mark('.' | '-' | '/'));
    // "These 3 may fail", "we march 5 abreast".
    let verb = |month: &Cursor| matches!(month.spelling(0), "may" | "march") && link == Word::Other;
    let introduced =
        is_preposition(start.preposition()) || matches!(start.preposition(), Word::To | Word::For);
    let dated = introduced || ends_noun_phrase(c) || c.expected || next_doubt == Doubt::Year;
    if !dated && (verb(start) && *doubt == Doubt::Month || verb(&next_start)) {
        return None;
    }
    let is_month = |piece: &Expression| matches!(piece.steps.last(), Some(Step::Month(_)));
    let is_number = |at: &Cursor, doubt| {
        doubt == Doubt::Fragment && matches!(at.word(0), Word::Digits(..) | Word::Count(_))
    };
    if let Some(inside) = have.narrowed(&next) {
        let fits = match next_doubt {
            // "In June, 3 people left" and "last month 3 broke" count things.
            _ if is_number(&next_start, next_doubt) && next.is_numbered_day() => {
                is_month(have) && tight && !the
            }
            Doubt::Ordinal => is_month(have) && tight || ends_noun_phrase(c),
            Doubt::Weekday => next_start.capitalised(0) || ends_noun_phrase(c),
            _ => link != Word::Of,
        };
        return fits.then_some(inside);
    }
    let nth_day = (1..=3).any(|at| start.word(at) == Word::Units(Unit::Day, 1));
    let fits = match *doubt {
        // So do "I ran 3 last month", "3 in June" and "one June morning".
        _ if is_number(start, *doubt) && have.is_numbered_day() && !nth_day => {
            start.word(0) != Word::Count(1) && (link == Word::Of || is_month(&next) && tight)
        }
        Doubt::Ordinal => {
            link == Word::Of || start.word(-1) == Word::The || is_month(&next) && link != Word::In
        }
        _ => link != Word::On,
    };
    fits.then(|| next.narrowed(have))?
}
