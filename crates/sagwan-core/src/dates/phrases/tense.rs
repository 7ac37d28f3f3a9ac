//! Whether the clause around a phrase speaks of the past or the future.

use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

use super::Lean;
use super::cursor::Cursor;
use super::lexicon::Word;
use crate::dates::{is_hangul, word_list};

/// How far a verb is looked for. The bounds keep the search linear in the text.
const ENGLISH_REACH_TOKENS: isize = 24;
const KOREAN_REACH_CHARS: usize = 60;

/// The final consonants ㄹ and ㅆ, as Unicode numbers them within a syllable.
const RIEUL: u32 = 8;
const SSANG_SIOT: u32 = 20;

static KOREAN_SIGNS: LazyLock<Vec<(&str, i32, &str)>> =
    LazyLock::new(|| word_list::entries(include_str!("words/korean_tense.txt")).collect());

/// The tense of the phrase between two cursors.
pub(super) fn around(start: &Cursor, end: &Cursor) -> Lean {
    let lean = if end.korean(-1) || end.korean(0) { korean(end) } else { english(start, end) };
    // With no sign of the past, "the call is on Monday" and 월요일에 회의 있어 look ahead.
    let weekday =
        end.at == start.at + 1 && matches!(start.word(0), Word::Weekday(_) | Word::DoubtfulWeekday(_));
    let in_sentence = start.at > 0 || !matches!(end.word(0), Word::Mark(_)) || end.token(1).is_some();
    let describes =
        matches!(start.word(-1), Word::From | Word::Of) || matches!(end.word(0), Word::Plural | Word::Of);
    let weekend = end.at == start.at + 1 && start.word(0) == Word::Weekend && start.korean(0);
    lean.unwrap_or(if (weekday && in_sentence || weekend) && !describes {
        Lean::Future
    } else {
        Lean::Nearest
    })
}

/// The nearest verb before the phrase decides, else the nearest after it.
fn english(start: &Cursor, end: &Cursor) -> Option<Lean> {
    let in_sentence = |c: &Cursor, at: isize| !matches!(c.word(at), Word::Mark('.' | '!' | '?' | ';' | '\n'));
    let mut before = (1..=ENGLISH_REACH_TOKENS).map(|back| -back).take_while(|at| in_sentence(start, *at));
    let mut after = (0..ENGLISH_REACH_TOKENS).take_while(|at| in_sentence(end, *at));
    let lean = before.find_map(|at| verb(start, at)).or_else(|| after.find_map(|at| verb(end, at)));
    let since =
        start.spelling(-1).eq_ignore_ascii_case("since") || start.spelling(-2).eq_ignore_ascii_case("since");
    match (start.preposition(), lean) {
        (Word::Since, _) if since => Some(Lean::Past),
        (_, None) if start.tokens[start.at..end.at].iter().any(|token| token.word == Word::From) => {
            Some(Lean::Future)
        }
        (Word::From | Word::To, _) if (1..=8).any(|back| start.word(-back) == Word::Moved) => {
            Some(Lean::Future)
        }
        // In "I booked it for Friday", the verb's tense is not the date's.
        (Word::For | Word::To, Some(Lean::Past)) => None,
        (Word::Until | Word::By, None) => Some(Lean::Future),
        _ => lean,
    }
}

fn verb(c: &Cursor, at: isize) -> Option<Lean> {
    let spelling = c.spelling(at);
    let present = |at| match c.word(at) {
        // The 's of "Monday's meeting" is no verb.
        Word::Plural => !c.word(at - 1).names_time(),
        word => word == Word::Be || ["is", "are", "am"].contains(&c.spelling(at)),
    };
    let regular_past = spelling.len() > 3 && spelling.ends_with("ed") && !spelling.ends_with("eed");
    match c.word(at) {
        Word::FutureTense if c.word(at - 1) == Word::PastTense => Some(Lean::Past),
        Word::FutureTense => Some(Lean::Future),
        Word::On if spelling.to_ascii_lowercase().starts_with("due") && c.word(at - 1) != Word::PastTense => {
            Some(Lean::Future)
        }
        // "Is closed", "a used car" and "will have left" say nothing of the past.
        _ if matches!(c.word(at - 1), Word::Article | Word::The) || c.word(at - 2) == Word::FutureTense => {
            None
        }
        _ if present(at - 1) => spelling.ends_with("ing").then_some(Lean::Future),
        Word::PastTense | Word::Scored => Some(Lean::Past),
        _ => regular_past.then_some(Lean::Past),
    }
}

/// The verb comes last, so the first sign after the phrase decides.
fn korean(end: &Cursor) -> Option<Lean> {
    let rest = &end.text[end.token(0)?.start..];
    // A decomposed syllable is up to three characters.
    let composed = rest.chars().take(3 * KOREAN_REACH_CHARS).nfc().take(KOREAN_REACH_CHARS);
    let clause: String =
        composed.take_while(|c| !matches!(c, '.' | '!' | '?' | '\n')).filter(|c| *c != ' ').collect();
    let mut last_final = None;
    for (at, syllable) in clause.char_indices() {
        match KOREAN_SIGNS.iter().find(|(_, _, sign)| clause[at..].starts_with(sign)) {
            Some(("past", ..)) => return Some(Lean::Past),
            Some(("future", ..)) => return Some(Lean::Future),
            Some(_) if last_final == Some(RIEUL) => return Some(Lean::Future),
            _ => {}
        }
        // The ㄹ of 일, 월 and the object particles is no verb ending.
        let verbal = is_hangul(syllable) && !matches!(syllable, '있' | '일' | '월' | '를' | '날' | '말');
        last_final = verbal.then(|| (syllable as u32 - '가' as u32) % 28);
        if last_final == Some(SSANG_SIOT) {
            return Some(Lean::Past);
        }
    }
    (end.word(0) == Word::Until).then_some(Lean::Future)
}
