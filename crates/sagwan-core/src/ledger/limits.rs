//! The stated limits of an entry.

use serde_json::Value;

use super::NewEntry;
use crate::{Error, ErrorKind, Result};

impl NewEntry {
    /// The most bytes that an entry's text and other fields may hold together.
    pub const MAX_BYTES: usize = 8 << 20;
    /// The deepest that an entry may nest as JSON, its own object being the first level.
    pub const MAX_NESTING: usize = 64;

    /// Refuses an entry that is past either limit, as adding it would.
    pub fn check_limits(&self) -> Result<()> {
        let labels = [&self.speaker, &self.session, &self.scope, &self.key];
        let mut bytes = self.text.len() + labels.into_iter().flatten().map(String::len).sum::<usize>();
        bytes += self.unknown.keys().map(String::len).sum::<usize>();
        for value in self.meta.iter().chain(self.unknown.values()) {
            bytes += weigh(value, Self::MAX_NESTING - 1)?;
        }
        if bytes > Self::MAX_BYTES {
            let message = "the entry is larger than the limit of 8 MiB: split it into several entries";
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        Ok(())
    }
}

/// Roughly the bytes of `value` as JSON, if it nests no deeper than `levels`.
fn weigh(value: &Value, levels: usize) -> Result<usize> {
    match value {
        Value::String(text) => Ok(text.len() + 2),
        Value::Array(_) | Value::Object(_) if levels == 0 => Err(Error::new(
            ErrorKind::TooLarge,
            "the entry is past the limit of 64 levels of nesting: flatten it",
        )),
        Value::Array(items) => items.iter().try_fold(2, |sum, item| Ok(sum + weigh(item, levels - 1)?)),
        Value::Object(fields) => {
            fields.iter().try_fold(2, |sum, (name, item)| Ok(sum + name.len() + weigh(item, levels - 1)?))
        }
        _ => Ok(2),
    }
}
