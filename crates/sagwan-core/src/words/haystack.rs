//! A text in which thousands of phrases are looked for, nearly all in vain.

use super::Words;

/// A text's [`words`](super::words), with a Bloom filter of their runs of three bytes.
pub(crate) struct Haystack {
    words: Words,
    filter: Vec<u64>,
}

impl Haystack {
    pub fn of(text: &str) -> Self {
        let words = Words::of(text);
        // With 16 bits or more to a byte, a run that is not there seldom passes.
        let mut filter = vec![0; (words.0.len() / 4).next_power_of_two()];
        for run in words.0.as_bytes().windows(3) {
            let (word, bit) = slot(run, filter.len());
            filter[word] |= bit;
        }
        Self { words, filter }
    }

    /// False only if it lacks `phrase`, which comes from [`words`](super::words).
    pub fn may_hold(&self, phrase: &[u8]) -> bool {
        // Values of one kind tend to start alike, so their ends rule them out sooner.
        phrase.windows(3).rev().all(|run| {
            let (word, bit) = slot(run, self.filter.len());
            self.filter[word] & bit != 0
        })
    }

    /// Whether `phrase`, which comes from [`words`](super::words), occurs in it as whole words.
    pub fn holds(&self, phrase: &[u8]) -> bool {
        self.may_hold(phrase) && self.words.include(&Words(String::from_utf8_lossy(phrase).into_owned()))
    }
}

/// A run's word among `words`, which is a power of two, and its bit in that word.
fn slot(run: &[u8], words: usize) -> (usize, u64) {
    let run = u64::from(run[0]) << 16 | u64::from(run[1]) << 8 | u64::from(run[2]);
    let hash = run.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((hash >> 32) as usize & (words - 1), 1 << (hash >> 58))
}
