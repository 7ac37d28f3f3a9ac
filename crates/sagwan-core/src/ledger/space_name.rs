//! The name of a space.

use std::fmt;

use serde::Serialize;

use super::Id;

/// The name of one person's or customer's memory. Any text will do: it is compared byte for byte, and is
/// never used as a path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(transparent)]
pub struct SpaceName(String);

impl SpaceName {
    /// The name as given.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// A hash that stands for the name in keys, paths and logs.
    pub(crate) fn digest(&self) -> Id {
        Id::derive("space", &[self.0.as_bytes()])
    }
}

impl From<String> for SpaceName {
    fn from(name: String) -> Self {
        Self(name)
    }
}

impl From<&str> for SpaceName {
    fn from(name: &str) -> Self {
        Self(name.to_owned())
    }
}

impl fmt::Display for SpaceName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
