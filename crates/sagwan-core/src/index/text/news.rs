//! Two marks of a text that brings news, which no list of phrases can tell.

use super::{english, korean};

/// Whether the speaker tells of something that they did: "I finally sold it", "어제 팔았어".
pub(super) fn tells_a_deed(text: &str) -> bool {
    const SPEAKERS: [&str; 6] = ["i", "we", "i've", "we've", "i’ve", "we’ve"];
    let mut since_speaker = usize::MAX;
    text.split_whitespace().any(|spaced| {
        let word = spaced.trim_matches(|c: char| !c.is_alphanumeric());
        let is_speaker = SPEAKERS.iter().any(|speaker| word.eq_ignore_ascii_case(speaker));
        since_speaker = if is_speaker { 0 } else { since_speaker.saturating_add(1) };
        // One word, such as "just" or "have", may come between. Korean leaves the speaker unsaid.
        (matches!(since_speaker, 1 | 2) && english::is_past(word))
            || (!spaced.ends_with('?') && word.chars().any(korean::is_past))
    })
}

/// Whether a capital follows an ordinary word inside a sentence: "went to Lisbon", but not "Hey Jo".
pub(super) fn names_something(text: &str) -> bool {
    let is_name = |word: &str| {
        let mut letters = word.trim_start_matches(['"', '\'', '“', '‘', '(']).chars();
        letters.next().is_some_and(char::is_uppercase) && letters.next().is_some_and(char::is_alphabetic)
    };
    let words = text.split_whitespace();
    words
        .clone()
        .zip(words.skip(1))
        .any(|(before, word)| before.chars().all(char::is_lowercase) && is_name(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deed_is_the_speaker_s_own_and_in_the_past() {
        for text in ["I finally sold it", "We've moved!", "i just adopted a cat", "어제 팔았어", "차를 샀다"]
        {
            assert!(tells_a_deed(text), "{text}");
        }
        for text in ["I need a lift", "She moved", "I am so tired", "어디서 샀어?", "집에 있어", "가겠다"]
        {
            assert!(!tells_a_deed(text), "{text}");
        }
    }

    #[test]
    fn a_greeting_or_the_start_of_a_sentence_names_nothing() {
        assert!(names_something("We flew to Lisbon") && names_something("I read \"Emma\" twice"));
        assert!(!names_something("Hey Jo! Thanks, Al. Yes and I'm fine, so I went"));
    }
}
