//! What a space holds: its records, their ids and their sources. Pure: no I/O.

mod claim;
mod entry;
mod id;
mod record;
mod source;
mod space_name;

pub(crate) use claim::{Alias, Claim, Decision, Retraction};
pub(crate) use entry::EntryBody;
pub use entry::{Entry, NewEntry};
pub use id::Id;
pub(crate) use record::{Body, Erasure, Kind, Record};
pub use source::{Channel, Source};
pub use space_name::SpaceName;
