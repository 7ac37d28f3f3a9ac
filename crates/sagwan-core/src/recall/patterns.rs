//! Counts passages that are cut from one pattern, such as a notice that comes every day with other values.

use crate::index::Wording;

/// Only the first patterns seen are looked for, which keeps the work in step with the passages.
const MOST_PATTERNS: usize = 128;

/// The first passage of each pattern, with the size of its sketch and the number of passages like it.
#[derive(Default)]
pub(super) struct Patterns(Vec<(Wording, u32, usize)>);

impl Patterns {
    /// Takes the next passage, and tells how many of its pattern came before it.
    pub fn add(&mut self, wording: Wording) -> usize {
        let size = wording.size();
        match self.0.iter_mut().find(|(first, its_size, _)| first.resembles(wording, [*its_size, size])) {
            Some((_, _, count)) => std::mem::replace(count, *count + 1),
            None => {
                if self.0.len() < MOST_PATTERNS {
                    self.0.push((wording, size, 1));
                }
                0
            }
        }
    }
}
