//! What the index reads out of a text: its passages, their terms, and their cues. Pure.

mod cues;
mod english;
mod korean;
mod passages;
mod terms;

pub(crate) use cues::{Cue, Cues};
pub(crate) use passages::passages;
pub(crate) use terms::{Role, each_term, is_hangul};

/// The lines of a word list, without comments and blanks.
fn listed(file: &'static str) -> impl Iterator<Item = &'static str> {
    file.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}
