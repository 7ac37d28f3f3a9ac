//! The rows of the index of facts, as they lie in its file.

use bytemuck::{Pod, Zeroable};

use crate::index::Cues;

/// A run of rows, or of bytes, in another table.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Slice {
    start: u32,
    end: u32,
}

impl Slice {
    /// Adds `items` to `table`, and tells where they lie.
    pub fn append<T>(table: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = table.len() as u32;
        table.extend(items);
        Self { start, end: table.len() as u32 }
    }

    pub fn of<T>(self, table: &[T]) -> &[T] {
        table.get(self.start as usize..self.end as usize).unwrap_or_default()
    }

    pub fn len(self) -> usize {
        self.end.saturating_sub(self.start) as usize
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct TopicRow {
    /// Names, the shown one first.
    pub subjects: Slice,
    pub attributes: Slice,
    pub values: Slice,
    pub cues: Cues,
    pub many: u32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct NameRow {
    pub text: Slice,
    pub words: Slice,
    pub terms: Slice,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct TermRow {
    pub label: u32,
    /// How much of a word it is.
    pub share: f32,
    pub text: Slice,
}

/// The days, `fact` and `identity` are set for facts only.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ValueRow {
    pub name: NameRow,
    pub dates: Slice,
    pub said: Slice,
    pub entries: Slice,
    pub fact: Slice,
    /// The days on which it holds.
    pub first: i32,
    pub last: i32,
    /// Its start and its end as they are shown, or `i32::MIN` for none.
    pub start: i32,
    pub end: i32,
    /// On any later day, it counts as ended.
    pub ended_after: i32,
    pub identity: u32,
    pub standing: u8,
    pub source: u8,
    pub is_shared: u16,
}

/// What a value is the value of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Fact,
    Plan,
    /// The loser of an open conflict.
    Conflict,
    Pending,
    Rejected,
}

impl Standing {
    pub(super) const ALL: [Self; 5] = [Self::Fact, Self::Plan, Self::Conflict, Self::Pending, Self::Rejected];
}
