//! Why a model cannot be prepared or run.

use std::{fmt, io};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a model cannot be prepared or run.
#[derive(Debug)]
pub enum Error {
    /// The model's own files are missing, malformed or of a kind that is not supported.
    Unusable(String),
    /// The prepared file is not what was written. Preparing it again mends that.
    Damaged,
    /// The prepared file cannot be written or mapped.
    Io(io::Error),
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::Io(cause)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unusable(why) => f.write_str(why),
            Self::Damaged => f.write_str("its prepared file is damaged"),
            Self::Io(cause) => write!(f, "its prepared file cannot be written or read: {cause}"),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Io(cause) => Some(cause),
            Self::Unusable(_) | Self::Damaged => None,
        }
    }
}
