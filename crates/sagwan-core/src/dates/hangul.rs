//! The Korean script.

/// Whether `letter` is a whole Korean syllable.
pub(crate) fn is_hangul(letter: char) -> bool {
    ('가'..='힣').contains(&letter)
}
