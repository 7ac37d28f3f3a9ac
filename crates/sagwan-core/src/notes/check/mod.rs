//! Checking and repairing the links of any folder of notes, whoever wrote it. This needs no store.

mod doctor;
mod repair;

pub use doctor::{BrokenLink, NotesDiagnosis, diagnose_notes};
pub use repair::{NotesRepair, repair_notes};
