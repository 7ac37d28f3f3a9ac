//! The errors that stop an evaluation before or between its tasks.

use std::path::Path;

use sagwan_core::{Error, ErrorKind};

pub(crate) fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

/// A failure to `verb` ("read", "write") a file or folder.
pub(crate) fn cannot(
    verb: &str,
    path: &Path,
    cause: impl Into<Box<dyn std::error::Error + Send + Sync>>,
) -> Error {
    let cause = cause.into();
    Error::new(ErrorKind::Storage, format!("cannot {verb} {}: {cause}", path.display())).caused_by(cause)
}
