//! Notes: Markdown written from the ledger and the facts, for people and for agents that read files.
//!
//! `write` makes the files, `edits` stores what was changed in them, and `check` works on any folder of notes.
//! The first two share `folder` (what is on disk), `registry` (where a space's notes are), `owner` (which store
//! may change them) and `scopes` (what they may show).

// A module uses only those before it.
mod checksum;
mod disk;
mod links;
mod markdown;

mod folder;
mod scopes;

mod registry;

mod owner;

mod check;
mod write;

mod edits;

pub use check::{BrokenLink, NotesDiagnosis, NotesRepair, diagnose_notes, repair_notes};
pub use edits::NotesTaken;
pub(crate) use edits::take_notes;
pub(crate) use registry::clear_space;
pub use write::{NotesOptions, NotesWritten};
pub(crate) use write::{refresh, write_notes};

/// The file that an agent loads at the start of every session.
const INDEX: &str = "MEMORY.md";
/// How much of the index Claude Code loads.
const INDEX_LINES: usize = 200;
const INDEX_BYTES: usize = 25_000;
/// The folder of the subjects' files.
const SUBJECTS: &str = "subjects";
/// The label of the index's link to the list of all files.
const CONTENTS_LABEL: &str = "Contents";
/// The session of the entries that hold free text taken back from notes.
const REMARKS_SESSION: &str = "notes/remarks";
