//! What a space holds: its records, their ids and their sources. Pure: no I/O.

mod annotation;
mod claim;
mod claim_rules;
mod entry;
mod erasure;
mod id;
mod identity;
mod json;
mod limits;
mod masking;
mod new_claim;
mod private;
mod record;
mod redaction;
mod source;
mod space_name;

pub(crate) use annotation::{RecallCue, RuleMark};
pub(crate) use claim::{Alias, Claim, ClaimedDate, Decision, Retraction};
pub use claim::{Named, Verb};
pub(crate) use claim_rules::is_invisible;
pub(crate) use entry::EntryBody;
pub use entry::{Entry, NewEntry};
pub(crate) use erasure::{Erasure, Outline};
pub use id::Id;
pub(crate) use identity::{Origin, entry_id, masked_entry_id};
pub use limits::JsonCounter;
pub(crate) use masking::{Masked, Masker};
pub use new_claim::NewClaim;
pub(crate) use private::{Fingerprint, MergeMark};
pub(crate) use record::{Body, Kind, Record};
pub use redaction::Redaction;
pub(crate) use redaction::{Cut, REDACTED};
pub use source::{Channel, Source};
pub use space_name::SpaceName;
