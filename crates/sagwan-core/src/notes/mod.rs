//! Notes: Markdown written from the ledger and the facts, for people and for agents that read files.

mod check;
mod checksum;
mod disk;
mod edits;
mod folder;
mod markdown;
mod write;

pub use check::{BrokenLink, NotesDiagnosis, NotesRepair, diagnose_notes, repair_notes};
pub use edits::take::NotesTaken;
pub(crate) use edits::take::take_notes;
pub use folder::NotesWritten;
pub(crate) use write::refresh::{clear_space, refresh, write_notes};

/// The file that an agent loads at the start of every session.
const INDEX: &str = "MEMORY.md";
/// How much of the index Claude Code loads.
const INDEX_LINES: usize = 200;
const INDEX_BYTES: usize = 25_000;
