//! Long-term memory for AI agents: a verbatim dated ledger, facts over time, and recall within a budget.
//!
//! Open a [`Memory`], take a [`Space`] from it, and call that. The library prints nothing and reads no
//! environment variable: the store, the clock, the zone and the model come in through [`Config`].

mod error;
mod event;
mod folders;
mod sync;

mod dates;
mod ledger;

mod facts;
mod models;
mod store;

mod index;
mod recall;

mod consolidate;
mod import;
mod notes;

mod memory;

pub use error::{Error, ErrorKind, Result};
pub use event::Event;

pub use dates::{DatePhrase, Day, DayOrder, Period, Precision, SaidAt, WrittenTime, find_dates};

pub use ledger::{Channel, Entry, Id, NewEntry, Source, SpaceName};

pub use ledger::{Named, NewClaim, Verb};

pub use facts::{ClaimReport, Fact, Plan, Rule, Status};
pub use memory::{Claimed, Excerpt, Explained, Facts, FactsQuery, NewAlias, Pending, Review};

pub use import::{FolderScope, ImportFormat, ImportOptions, ImportReport, ImportedFile};

pub use consolidate::{ConsolidateOptions, Consolidated, ConsolidationEstimate, Stopped};
pub use models::llm;

pub use memory::NotesTaken;
pub use notes::{BrokenLink, NotesDiagnosis, NotesRepair, NotesWritten, diagnose_notes, repair_notes};

pub use memory::{Added, Export, Filter, Forgotten, Selection, Undone};
pub use memory::{BatchSummary, EntryPage, Page, Shown, SpacePage, SpaceSummary, Stats};
pub use memory::{Config, Memory, Space};
pub use memory::{Copied, ErasuresApplied, Expiry, LoggedErasure, Redacted, Verified};
pub use memory::{Key, Keys, NewKey, without_recall, wrap_recall};

pub use recall::{Budget, Found, Pace, Recall, Recalled, Request, Weighed};
