//! The library's one error type.

use std::fmt;
use std::path::Path;

/// The result of any call into the library.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of thing went wrong, for a caller that must pick a status code or decide to retry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is malformed, ambiguous or impossible.
    Invalid,
    /// The input is past a stated limit.
    TooLarge,
    /// No such record, batch or file.
    NotFound,
    /// The call asks for more than its ceiling allows.
    Forbidden,
    /// The call contradicts what is stored, such as a known key with other text.
    Conflict,
    /// A database, model or endpoint cannot be reached now. Trying again may work.
    Unavailable,
    /// The store or a file cannot be read or written: full, read-only, damaged or too new.
    Storage,
}

/// A failure, with a message that names its cause and, where there is one, the way out.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    /// An error of the given kind.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// A failure to `verb` ("read", "write", "create") a file or folder.
    pub(crate) fn io(verb: &str, path: &Path, cause: &std::io::Error) -> Self {
        let kind = match cause.kind() {
            std::io::ErrorKind::NotFound => ErrorKind::NotFound,
            _ => ErrorKind::Storage,
        };
        Self::new(kind, format!("cannot {verb} {}: {cause}", path.display()))
    }

    /// The same error, with the place where it arose in front.
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        Self { kind: self.kind, message: format!("{place}: {}", self.message) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
