//! Finds English and Korean date phrases in text, and resolves them against the day on which they were said.
//!
//! Text is cut into tokens by word lists; a grammar for each language makes an expression of them; tense picks
//! the year. Every rule looks a bounded way ahead, so the time is linear in the text.

mod cursor;
mod english;
mod expression;
mod holiday;
mod korean;
mod lexicon;
mod numeric;
mod resolve;
mod step;
mod tense;
mod tokens;

use std::ops::Range;

use self::cursor::Cursor;
use self::expression::Frame;
use self::lexicon::Word;
use self::resolve::Phrase;
use self::step::Step;
use self::tokens::Tokenizer;
use super::calendar::checked_day;
use super::{Day, Period, WrittenTime};
use crate::{Error, Result};

/// No way to name a day is longer than this many bytes.
const MAX_DAY_BYTES: usize = 200;

/// A date phrase in a text, and the days that it means.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DatePhrase {
    /// The phrase as it was written.
    pub text: String,
    /// Where it stands in the text, in bytes.
    pub span: Range<usize>,
    /// The days that it means.
    pub period: Period,
    /// It spells out its year, so a reader needs no help with it.
    pub(crate) absolute: bool,
    /// What the word beside it makes of the period.
    pub(crate) sense: Option<Sense>,
}

/// How a sentence uses a date as a bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sense {
    Since,
    After,
    Before,
    Until,
    AsOf,
}

/// Which way to look for a date that has no year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lean {
    Past,
    Future,
    Nearest,
}

/// The date phrases of `text`, in order, as meant on the day `said`. What is vague or ambiguous is left out.
///
/// ```
/// let found = sagwan_core::find_dates("We moved on the 15th of last month.", "2025-07-10".parse()?);
/// assert_eq!(found[0].period.to_string(), "2025-06-15");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn find_dates(text: &str, said: Day) -> Vec<DatePhrase> {
    let (mut tokenizer, mut tokens, mut found) = (Tokenizer::new(text), Vec::new(), Vec::new());
    while tokenizer.next_line(&mut tokens) {
        let mut c = Cursor { text, tokens: &tokens, at: 0, said, expected: false };
        while c.at < tokens.len() {
            let start = c;
            match may_start(&c).then(|| c.attempt(phrase)).flatten() {
                // A phrase that is refused is passed over whole, so "February 30" does not become "February".
                Some(phrase) => found.extend(mark(&phrase, &start, &c)),
                None => c.at += 1,
            }
        }
    }
    found
}

/// The days that `text` names, where all of it must be one date, month, year, phrase or range.
pub(crate) fn resolve_day(text: &str, said: Day, lean: Lean) -> Result<Period> {
    let text = text.trim();
    if text.len() > MAX_DAY_BYTES {
        return Err(Error::invalid(format!("a text of {} bytes is too long to be a day", text.len())));
    }
    let refuse = |reason: &str| Error::invalid(format!("{text:?} is not a day: {reason}"));
    match whole_phrase(text, said) {
        Some(phrase) => phrase.resolve(said, lean).ok_or_else(|| refuse(&why_unresolved(&phrase, said))),
        None => text.parse::<WrittenTime>().ok().and_then(|time| time.written_day()).map(Period::day).ok_or_else(|| {
            refuse("give a day (2025-06-15), a month (2025-06), a year, or an exact phrase such as \"last Friday\"")
        }),
    }
}

fn whole_phrase(text: &str, said: Day) -> Option<Phrase> {
    use Word::*;
    let (mut tokenizer, mut tokens) = (Tokenizer::new(text), Vec::new());
    tokenizer.next_line(&mut tokens);
    let mut c = Cursor { text, tokens: &tokens, at: 0, said, expected: true };
    let found = loop {
        match c.attempt(phrase) {
            Some(found) => break found,
            None => c.eat_any(&[The, On, In, From, Between, Since, Until, By, AsOf, During]).then_some(())?,
        }
    };
    c.skip_clock();
    while c.eat_any(&[On, From, Until, Particle, Mark('.')]) {}
    (c.at == tokens.len() && !text.contains('\n')).then_some(found)
}

fn why_unresolved(phrase: &Phrase, said: Day) -> String {
    let ends = match phrase {
        Phrase::Single(only) => vec![only],
        Phrase::Range(first, last) => vec![first, last],
    };
    let fault = ends.iter().find_map(|end| match (end.frame, &end.steps[..]) {
        (Frame::Unreadable(reason), _) => Some(reason.to_owned()),
        (Frame::Absolute(frame) | Frame::Relative(frame), [Step::Day(day)]) => {
            checked_day(frame.from.year().into(), frame.from.month().into(), *day).err()
        }
        (frame, [Step::Month(month), rest @ ..]) => {
            let year =
                if let Frame::Absolute(year) | Frame::Relative(year) = frame { year.from } else { said }
                    .year();
            checked_day(year.into(), *month, if let [Step::Day(day), ..] = rest { *day } else { 1 }).err()
        }
        _ => None,
    });
    fault.unwrap_or_else(|| {
        if ends.len() > 1 { "it ends before it starts" } else { "the calendar has no such day" }.into()
    })
}

fn phrase(c: &mut Cursor) -> Option<Phrase> {
    // Digits may start a phrase of either language, so the longer reading wins.
    let (mut as_english, mut as_korean) = (*c, *c);
    let english = (!c.korean(0)).then(|| english::phrase(&mut as_english)).flatten();
    let in_korean =
        c.korean(0) || matches!(c.word(0), Word::Digits(..) | Word::Mark(_)) && (1..8).any(|at| c.korean(at));
    match in_korean.then(|| korean::phrase(&mut as_korean)).flatten() {
        Some(korean) if english.is_none() || as_korean.at >= as_english.at => {
            *c = as_korean;
            Some(korean)
        }
        _ => {
            *c = as_english;
            english
        }
    }
}

/// Whether a phrase can start here: with a date word, and not inside a word, a path or an id.
fn may_start(c: &Cursor) -> bool {
    use Word::*;
    let opens = match c.word(0) {
        Digits(..) | Away(..) | Month(_) | DoubtfulMonth(_) | Weekday(_) | DoubtfulWeekday(_) | Weekend => {
            true
        }
        Season(_) | Quarter(_) | HalfYear(_) | Holiday(_) | Decade(_) | PortionOf(..) | Portion(_)
        | LastDay => true,
        Units(..) | DayCount(_) | Half | Count(_) | Numeral(_) | Ordinal(_) | Which(_) | Within => true,
        Article | In => matches!(c.word(1), Units(..) | Count(_) | Digits(..) | Article | Roughly | Half),
        Mark('\'') => matches!(c.word(1), Digits(_, 2)),
        _ => false,
    };
    opens
        && match c.word(-1) {
            _ if !c.joined(0) => true,
            Mark('$' | '#' | '€' | '£' | '₩' | '@' | '_' | '\\' | '=') => false,
            Mark('.' | '/' | '-' | ':' | ',') if c.joined(-1) => {
                let number_goes_on = matches!((c.word(-2), c.word(0)), (Digits(..), Digits(..)));
                !number_goes_on
                    && (c.korean(0)
                        || c.korean(-2)
                        || matches!(c.word(-1), Mark(':' | ','))
                        || matches!(c.word(-2), Mark('.' | '-')))
            }
            Mark(_) => true,
            Link if c.korean(0) => matches!(c.word(0), Away(..) | Which(_)),
            _ => c.korean(-1) && !c.korean(0),
        }
}

/// Whether the phrase runs on into a word, a file name or a longer number.
fn runs_on(end: &Cursor) -> bool {
    use Word::*;
    match (end.word(0), end.word(1)) {
        _ if end.korean(-1) => false,
        (Measure | Mark('%'), _) => matches!(end.word(-1), Digits(..)),
        _ if !end.joined(0) || end.korean(0) => false,
        (Mark('_'), _) | (Mark('('), Mark(')')) => true,
        (Mark('.' | '-' | '/'), Digits(..)) => end.joined(1) && matches!(end.word(-1), Digits(..)),
        (Mark('.'), Other) => end.joined(1) && !end.capitalised(1) && !end.korean(1),
        (Mark(_) | Plural | Clock | Be | FutureTense, _) => false,
        _ => !end.spelling(0).starts_with(|c: char| !c.is_ascii_alphanumeric()),
    }
}

fn mark(phrase: &Phrase, start: &Cursor, end: &Cursor) -> Option<DatePhrase> {
    let before = start.word(if start.word(-1) == Word::Mark(':') { -2 } else { -1 });
    let labelled = before == Word::Label && matches!(start.word(0), Word::Digits(..)) && !is_iso_day(start);
    let habit = start.word(-1) == Word::Every
        || end.word(0) == Word::Every && end.korean(0) && end.joined(0)
        || end.word(0) == Word::Of && end.word(1) == Word::Every;
    if labelled || habit || runs_on(end) {
        return None;
    }
    let period = phrase.resolve(start.said, tense::around(start, end))?;
    let span = start.token(0)?.start..end.token(-1)?.end;
    let beside = if end.korean(0) { end.word(0) } else { start.preposition() };
    let sense = match beside {
        _ if matches!(phrase, Phrase::Range(..)) => None,
        Word::Since => Some(Sense::Since),
        Word::From if end.korean(0) => Some(Sense::Since),
        Word::After | Word::Hence => Some(Sense::After),
        Word::Before => Some(Sense::Before),
        Word::Ago if end.korean(0) => Some(Sense::Before),
        Word::Until | Word::By => Some(Sense::Until),
        Word::AsOf => Some(Sense::AsOf),
        _ => None,
    };
    Some(DatePhrase {
        text: start.text[span.clone()].to_owned(),
        span,
        period,
        absolute: phrase.is_absolute(),
        sense,
    })
}

/// "Release 2025-03-04" names a day, though "release 2025.3.4" does not.
fn is_iso_day(c: &Cursor) -> bool {
    use Word::*;
    matches!(
        [0, 1, 2, 3, 4].map(|at| c.word(at)),
        [Digits(_, 4), Mark('-'), Digits(_, 2), Mark('-'), Digits(_, 2)]
    )
}
