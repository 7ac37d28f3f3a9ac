//! Notes: Markdown written from the ledger and the facts, for people and for agents that read files.
//!
//! `pages` says what the files hold, with the help of `markdown` and `file_name`. `folder` and `block` put
//! them on disk, where a `seal` shows whether a person has edited one, and `edits` reads what they changed.
//! `doctor` and `repair` work on any such folder, by way of `links`.

mod block;
mod disk;
mod doctor;
mod edits;
mod file_name;
mod folder;
mod links;
mod manifest;
mod markdown;
mod pages;
mod refresh;
mod repair;
mod seal;
mod take;

pub use doctor::{BrokenLink, NotesDiagnosis, diagnose_notes};
pub(crate) use edits::{Edit, FactLine};
pub(crate) use folder::Folder;
pub use folder::NotesWritten;
pub(crate) use pages::Material;
pub(crate) use refresh::{clear_space, refresh, write_notes};
pub use repair::{NotesRepair, repair_notes};
pub use take::NotesTaken;
pub(crate) use take::take_notes;

/// The file that an agent loads at the start of every session.
const INDEX: &str = "MEMORY.md";
/// How much of the index Claude Code loads.
const INDEX_LINES: usize = 200;
const INDEX_BYTES: usize = 25_000;
