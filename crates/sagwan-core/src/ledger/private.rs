//! A store's own bookkeeping. These records are written in the transactions of those that they speak of, and are
//! never exported or shown.

use serde::{Deserialize, Serialize};

use super::Id;

/// Says under which id a message with a secret in it was stored, so that it is known again under other masking
/// rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    pub entry: Id,
}

impl Fingerprint {
    /// The id of the fingerprint of the message that would have the id `unmasked` if nothing in it were masked.
    pub fn id_for(unmasked: Id) -> Id {
        Id::derive("fingerprint", &[unmasked.as_bytes()])
    }
}

/// Stands before or after the records that one transaction of a merge added. Those keep the batches that they
/// first came in, so the merge's own batch is on its marks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MergeMark {
    pub opens: bool,
}
