//! Reads histories, in Sagwan's own format and in other programs'. Nothing here touches a store.
//!
//! `documents` finds the files and tells their formats, `input` makes text of them, a reader in `formats`
//! finds the messages, and the `sink` gives each what its id is made from and deals with bad lines.

mod blocks;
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
mod sink;
mod size;
mod spans;
mod times;
mod vocabulary;

pub(crate) use documents::{Document, Documents};
pub use format::ImportFormat;
pub(crate) use formats::claude_code::{TURN_KEY, own_words};
pub(crate) use identity::Tally;
pub use options::{FolderScope, ImportOptions};
pub use report::{ImportReport, ImportedFile};
pub(crate) use sink::{Findings, Found};
pub(crate) use spans::{RECALL_TAG, without as without_spans};
