//! Consolidation: an optional pass in which a language model turns new entries into claims.
//!
//! `progress` knows which entries are still to be read, `unread` fetches them, `group` and `size` cut them into calls,
//! `prompt` and `known` write each call, and `reply` checks what comes back. `lease` keeps a second run out
//! meanwhile.
//!
//! A call holds entries of one source only. So whatever an entry tells the model to do, it cannot lend its
//! words to an entry that is trusted more.

mod group;
mod known;
mod lease;
mod options;
mod progress;
mod prompt;
mod reply;
mod report;
mod run;
mod size;
mod unread;

pub use options::ConsolidateOptions;
pub use report::{Consolidated, ConsolidationEstimate, Stopped};
pub(crate) use run::{consolidate, estimate_consolidation, undo_consolidation};

/// What the name of each run's batch starts with.
pub(crate) const BATCH_PREFIX: &str = "consolidate-";
