//! A walk through a term dictionary that leaves out the branches that cannot be spellings of one word.

use tantivy_fst::Automaton;

/// Accepts every term that shares the first `fixed` letters of an ASCII `word` and is one edit from it, or
/// starts it, or starts with it. It accepts a few others too.
pub(super) struct FuzzyMatcher<'a> {
    pub word: &'a [u8],
    pub fixed: usize,
}

impl Automaton for FuzzyMatcher<'_> {
    /// How many letters were read, and whether any differed. `None` once no term can follow.
    type State = Option<(usize, bool)>;

    fn start(&self) -> Self::State {
        Some((0, false))
    }

    fn is_match(&self, state: &Self::State) -> bool {
        state.is_some_and(|(read, _)| read >= self.fixed)
    }

    fn can_match(&self, state: &Self::State) -> bool {
        state.is_some()
    }

    fn accept(&self, state: &Self::State, byte: u8) -> Self::State {
        let (read, differed) = (*state)?;
        let continues_a_letter = byte & 0xc0 == 0x80;
        if continues_a_letter {
            *state
        } else if differed {
            // After one edit, each letter is within one place of where the word has it.
            self.word.iter().skip(read - 1).take(3).any(|&own| own == byte).then_some((read + 1, true))
        } else if self.word.get(read).is_none_or(|&own| own == byte) {
            Some((read + 1, false))
        } else {
            (read >= self.fixed).then_some((read + 1, true))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_near_spelling_is_left_out_and_most_other_words_are() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut spell = |letters: &[char]| -> String {
            (0..random.usize(1..6)).map(|_| letters[random.usize(..letters.len())]).collect()
        };
        let (mut near_ones, mut others) = (0, 0);
        for _ in 0..20_000 {
            let (word, term) = (format!("a{}", spell(&['a', 'b', 'c'])), spell(&['a', 'b', 'c', 'é']));
            let near = FuzzyMatcher { word: word.as_bytes(), fixed: 1 };
            let accepted =
                near.is_match(&term.bytes().fold(near.start(), |state, byte| near.accept(&state, byte)));
            let is_form = word.starts_with(&term) || term.starts_with(&word);
            if term.starts_with('a') && (is_form || strsim::osa_distance(&word, &term) == 1) {
                assert!(accepted, "{term} for {word}");
                near_ones += 1;
            } else {
                others += usize::from(accepted);
            }
        }
        assert!(near_ones > 1000 && others < 2000, "{near_ones} {others}");
    }
}
