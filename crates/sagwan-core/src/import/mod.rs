//! Reads histories, in Sagwan's own format and in other programs'.
//!
//! `documents` finds the files and tells their formats, `input` makes text of them, a reader in `formats`
//! finds the messages, and the `sink` gives each what its id is made from and deals with bad lines. `run` checks
//! all of it first, and `commit` then stores it.

mod blocks;
mod commit;
mod detect;
mod documents;
mod fields;
mod format;
mod formats;
mod identity;
mod input;
mod options;
mod place;
mod report;
mod run;
mod sink;
mod size;
mod times;
mod vocabulary;

pub(crate) use documents::{Document, Documents};
pub use format::ImportFormat;
pub(crate) use formats::claude_code::early_turns::add_early_turn;
pub(crate) use identity::Occurrences;
pub use options::{FolderScope, ImportOptions};
pub use report::{ImportReport, ImportedFile};
pub(crate) use run::{import, import_from};
pub(crate) use sink::{Findings, Found};
