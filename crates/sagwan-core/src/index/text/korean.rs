//! Terms for Korean, with no dictionary: syllables and pairs of them, which survive particles and spacing.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::Role;
use crate::dates::{is_hangul, word_list};

static ENDINGS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| word_list::words(include_str!("korean_endings.txt")).collect());
static FUNCTION_WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| word_list::words(include_str!("korean_function_words.txt")).collect());

/// Emits the terms of one run of Hangul, and returns its last syllable. `before` is the syllable or digit
/// that came just before it.
pub(super) fn terms(
    run: &str,
    before: Option<char>,
    buffer: &mut String,
    emit: &mut impl FnMut(&str, Role),
) -> Option<char> {
    if FUNCTION_WORDS.contains(run) {
        return None;
    }
    let stem_end = ending_starts(run);
    let mut emit_syllables = |syllables: &[char], role| {
        buffer.clear();
        buffer.extend(syllables);
        emit(buffer, role);
    };
    let mut previous = before;
    for (at, syllable) in run.char_indices() {
        let syllable = without_tense(syllable);
        if let Some(previous) = previous {
            let role = match at {
                0 if previous.is_ascii_digit() => Role::Pair,
                0 => Role::Bridge,
                // A word of two syllables is as likely a noun (회의, 사과) as a stem and an ending.
                _ if at >= stem_end && run.chars().nth(2).is_some() => Role::Ending,
                _ => Role::Pair,
            };
            emit_syllables(&[previous, syllable], role);
        }
        if at < stem_end {
            emit_syllables(&[syllable], if at == 0 { Role::Initial } else { Role::Syllable });
        }
        previous = Some(syllable);
    }
    if let [(_, first), (_, second), (at, third)] = Vec::from_iter(run.char_indices().take(3))[..] {
        // Many given names end as a verb may: 민아, 준서, 예지.
        let in_stem = at < stem_end || (run.len() == at + third.len_utf8() && "아서지나자한".contains(third));
        emit_syllables(&[first, second, third], if in_stem { Role::Stem } else { Role::Ending });
    }
    previous
}

/// Where the longest listed ending of `word` starts, leaving at least a syllable before it.
fn ending_starts(word: &str) -> usize {
    const LONGEST_ENDING: usize = 5;
    let starts = word.char_indices().rev().take(LONGEST_ENDING).map(|(at, _)| at);
    starts.filter(|&at| at > 0 && ENDINGS.contains(&word[at..])).last().unwrap_or(word.len())
}

/// Whether a syllable marks the past tense.
pub(super) fn is_past(syllable: char) -> bool {
    is_hangul(syllable) && (matches!(syllable, '었' | '았' | '였') || without_tense(syllable) != syllable)
}

/// Undoes a past tense that has fused with its stem: 샀 is 사, 겼 is 기, 봤 is 보 and 했 is 하.
fn without_tense(syllable: char) -> char {
    const FIRST: u32 = '가' as u32;
    const FINALS: u32 = 28;
    const VOWELS: u32 = 21;
    const DOUBLE_S: u32 = 20;
    let index = syllable as u32 - FIRST;
    match syllable {
        '했' => return '하',
        '썼' => return '쓰',
        '꿨' => return '꾸',
        '있' | '었' | '았' | '였' | '겠' => return syllable,
        _ if index % FINALS != DOUBLE_S => return syllable,
        _ => {}
    }
    let (initial, vowel) = (index / FINALS / VOWELS, index / FINALS % VOWELS);
    // By their places in the alphabet: ㅕ to ㅣ, ㅘ to ㅗ, ㅙ to ㅚ, ㅝ to ㅜ.
    let vowel = match vowel {
        6 => 20,
        9 => 8,
        10 => 11,
        14 => 13,
        other => other,
    };
    char::from_u32(FIRST + (initial * VOWELS + vowel) * FINALS).unwrap_or(syllable)
}
