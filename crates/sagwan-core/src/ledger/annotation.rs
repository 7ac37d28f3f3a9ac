//! Records that say something about one entry, and are erased with it.

use serde::{Deserialize, Serialize};

use super::Id;

/// That an entry is a standing rule, or is one no longer. Of two such records the later counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RuleMark {
    pub entry: Id,
    pub stands: bool,
}

/// Later situations in which an entry would matter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RecallCue {
    pub entry: Id,
    pub situations: Vec<String>,
}
