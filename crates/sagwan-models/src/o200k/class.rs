//! The character classes of the o200k_base pattern, as flags. The build script shares this file.

/// May stand in the upper-case part of a word. Letters without case are both upper and lower.
pub(crate) const UPPER: u8 = 1;
/// May stand in the lower-case part of a word.
pub(crate) const LOWER: u8 = 2;
pub(crate) const NUMBER: u8 = 4;
pub(crate) const SPACE: u8 = 8;
/// May be the one character before a word.
pub(crate) const LEAD: u8 = 16;
/// Neither a letter, a number nor white space.
pub(crate) const SYMBOL: u8 = 32;

/// Code points in one block of the table.
pub(crate) const BLOCK: usize = 256;
pub(crate) const BLOCKS: usize = (char::MAX as usize + 1) / BLOCK;
