//! Records on their way out of a store or into another: copies, exports, merges, and the check of a copy.

mod copy;
mod export;
pub(crate) mod merge;
mod verify;

pub use copy::{Copied, Restored};
pub(crate) use copy::{copy_to, restore_from};
pub use export::Export;
pub(crate) use export::export;
pub use verify::Verified;
pub(crate) use verify::verify;
