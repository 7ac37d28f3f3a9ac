//! Taking records out: forget, redact, expire and undo, and the log that repeats them after a restore.

mod expire;
mod forget;
mod log;
mod redact;
mod relays;
mod scratch;

pub use expire::Expiry;
pub(crate) use expire::expire;
pub use forget::{Forgotten, Selection, Undone};
pub(crate) use forget::{erase_edits_of, forget, take_out, undo_batch};
pub use log::{ErasuresApplied, LoggedErasure};
pub(crate) use log::{all_erasures, apply_erasures, erasures};
pub use redact::Redacted;
pub(crate) use redact::redact;
pub(crate) use scratch::{scratch_label, start_scratch};
