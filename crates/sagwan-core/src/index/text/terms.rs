//! Turns text into the terms that keyword search matches. Entries and requests take the same path.

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

use super::{english, korean};
use crate::dates::is_hangul;

/// Longer runs are hashes or encoded data; their start identifies them well enough.
const LONGEST_TERM: usize = 48;

/// How a term came from its text, which says how much a match on it means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A word's stem, a number or an emoji.
    Word,
    /// A word that was written with a capital.
    Name,
    /// A whole identifier, path, version or two-word name, whose parts are terms too.
    Compound,
    /// Two syllables of one word, in a script that is not searched by words.
    Pair,
    /// A word's first three syllables, which tell apart names that share their pairs.
    Stem,
    /// A word's first syllable.
    Initial,
    /// A syllable inside a word.
    Syllable,
    /// Two syllables with a space between them.
    Bridge,
    /// Syllables that reach into what looks like a particle or an ending.
    Ending,
}

impl Role {
    /// How much of a word a term of this role is. Tuned on KorQuAD and everyday Korean.
    pub fn share_of_word(self) -> f32 {
        match self {
            Self::Word | Self::Name | Self::Pair => 1.0,
            Self::Compound | Self::Bridge => 0.6,
            Self::Stem | Self::Initial => 0.4,
            Self::Syllable | Self::Ending => 0.3,
        }
    }
}

/// One term of a text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term<'a> {
    pub text: &'a str,
    pub role: Role,
    /// Which space-separated word of the text it came from.
    pub word: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Script {
    Spaced,
    Hangul,
    Unspaced,
    Emoji,
    Other,
}

fn script(c: char) -> Script {
    match c {
        _ if c.is_ascii_alphanumeric() || c == '\'' => Script::Spaced,
        _ if c.is_ascii() => Script::Other,
        '’' | '\u{300}'..='\u{36f}' | '\u{900}'..='\u{963}' | '\u{966}'..='\u{dff}' => Script::Spaced,
        _ if is_hangul(c) => Script::Hangul,
        // Thai to Myanmar, Khmer, kana and Han: scripts that put no spaces between words.
        '\u{e00}'..='\u{109f}'
        | '\u{1780}'..='\u{17ff}'
        | '\u{3041}'..='\u{30ff}'
        | '\u{3400}'..='\u{9fff}' => Script::Unspaced,
        '\u{1f3fb}'..='\u{1f3ff}' => Script::Other,
        '\u{2600}'..='\u{27bf}' | '\u{2b50}' | '\u{1f000}'..='\u{1faff}' => Script::Emoji,
        _ if c.is_alphanumeric() => Script::Spaced,
        _ => Script::Other,
    }
}

/// `text` in the one Unicode form that terms and cues are read from.
pub(super) fn normalized(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfkc_quick(text.chars()) == IsNormalized::Yes {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.nfkc().collect())
    }
}

/// Calls `visit` on every term of `text`, in order. No term holds a space or a control character.
pub(crate) fn each_term(text: &str, mut visit: impl FnMut(Term<'_>)) {
    let text = normalized(text);
    let mut buffer = String::new();
    let mut last_syllable = None;
    // The last capitalised word, while the next may be the rest of a name.
    let mut name = (String::new(), usize::MAX);
    for (word, chunk) in text.split_whitespace().enumerate() {
        let mut emit = |text: &str, role| {
            let text = &text[..text.floor_char_boundary(LONGEST_TERM)];
            visit(Term { text, role, word });
            if role == Role::Name {
                if name.1 == word && chunk.starts_with(char::is_uppercase) {
                    name.0.push('~');
                    name.0.push_str(text);
                    visit(Term { text: &name.0, role: Role::Compound, word });
                }
                name.0.replace_range(.., text);
                name.1 = if chunk.ends_with(char::is_alphabetic) { word + 1 } else { usize::MAX };
            }
        };
        let mut previous = last_syllable.take();
        let mut spaced_runs = 0;
        for (script, run) in runs(chunk) {
            last_syllable = None;
            match script {
                Script::Spaced => {
                    spaced_runs += 1;
                    english::terms(run, &mut buffer, &mut emit);
                    // A counter belongs to its number: 3일 is not 4일.
                    previous = run.chars().next_back().filter(char::is_ascii_digit);
                }
                Script::Hangul => last_syllable = korean::terms(run, previous.take(), &mut buffer, &mut emit),
                Script::Unspaced => characters_and_pairs(run, &mut emit),
                Script::Emoji => run.split_inclusive(|_| true).for_each(|emoji| emit(emoji, Role::Word)),
                Script::Other => previous = None,
            }
        }
        if spaced_runs > 1 || chunk.contains(['+', '#']) {
            compounds(chunk, &mut buffer, &mut emit);
        }
    }
}

/// The runs of one script in `chunk`.
fn runs(mut chunk: &str) -> impl Iterator<Item = (Script, &str)> {
    std::iter::from_fn(move || {
        let first = script(chunk.chars().next()?);
        let (run, rest) = chunk.split_at(chunk.find(|c| script(c) != first).unwrap_or(chunk.len()));
        chunk = rest;
        Some((first, run))
    })
}

fn characters_and_pairs(run: &str, emit: &mut impl FnMut(&str, Role)) {
    let mut previous = None;
    for (start, c) in run.char_indices() {
        let end = start + c.len_utf8();
        emit(&run[start..end], Role::Initial);
        if let Some(previous) = previous.replace(start) {
            emit(&run[previous..end], Role::Pair);
        }
    }
}

/// Emits `heron-52`, `v1.2.3`, `load_config` and `C++` whole. Hyphens and underscores are dropped, so that
/// `load_config`, `load-config` and `loadConfig` meet.
fn compounds(chunk: &str, buffer: &mut String, emit: &mut impl FnMut(&str, Role)) {
    const JOINERS: [char; 6] = ['_', '-', '.', '@', '+', '#'];
    for piece in chunk.split(|c: char| !c.is_ascii_alphanumeric() && !JOINERS.contains(&c)) {
        let piece = piece.trim_start_matches(JOINERS).trim_end_matches(['_', '-', '.', '@']);
        if piece.contains(JOINERS) {
            buffer.clear();
            buffer.extend(piece.chars().filter(|c| !matches!(c, '_' | '-')).map(|c| c.to_ascii_lowercase()));
            emit(&english::stem(buffer), Role::Compound);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(text: &str) -> Vec<String> {
        let mut found = Vec::new();
        each_term(text, |term| found.push(term.text.to_owned()));
        found
    }

    #[test]
    fn spellings_of_one_thing_share_a_term() {
        for (one, other, shared) in [
            ("Cafés", "cafe", "cafe"),
            ("she bought it", "buying", "buy"),
            ("Mina's", "mina", "mina"),
            ("sooooo goooood", "good", "good"),
            ("bday", "birthdays", "birthday"),
            ("loadConfig()", "load_config", "loadconfig"),
            ("src/auth/token.rs:12", "token.rs", "token.rs"),
            ("I write C++.", "c++", "c++"),
            ("ＡＰＩ", "api", "api"),
            ("250ms", "250 ms", "250"),
            ("Ask Mina Kim.", "Mina Kim's", "mina~kim"),
            ("주간 회의를", "주간회의", "간회"),
            ("옮겼다", "옮기다", "옮기"),
            ("샀어", "사다", "사"),
            ("3일차", "3일", "3일"),
            ("\u{1112}\u{116c}\u{110b}\u{1174}", "회의", "회의"),
            ("我喜欢咖啡", "咖啡", "咖啡"),
            ("pizza🍕", "🍕🍕", "🍕"),
        ] {
            let shared = shared.to_owned();
            assert!(terms(one).contains(&shared), "{one}: {:?}", terms(one));
            assert!(terms(other).contains(&shared), "{other}: {:?}", terms(other));
        }
    }

    #[test]
    fn function_words_and_punctuation_give_no_terms() {
        assert_eq!(terms("What is it? \"( \0 ... don't ' #"), Vec::<String>::new());
    }
}
