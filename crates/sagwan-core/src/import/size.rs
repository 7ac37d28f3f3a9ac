//! How large a record is.

use serde_json::Value;

use crate::Result;
use crate::ledger::{NewEntry, Record};

impl Record {
    /// Roughly the memory that it takes.
    pub(crate) fn footprint(&self) -> usize {
        let body = match self.entry() {
            Some(entry) => {
                let labels = [&entry.speaker, &entry.session, &entry.scope, &entry.key];
                let labels: usize = labels.into_iter().flatten().map(String::len).sum();
                entry.text.len() + labels + entry.meta.as_ref().map_or(0, footprint)
            }
            None => self.to_json().len(),
        };
        size_of::<Self>() + body + self.unknown.iter().map(named_footprint).sum::<usize>()
    }

    /// Holds a record of an export to the limits of an entry.
    pub(super) fn check_limits(&self) -> Result<()> {
        if self.footprint() <= NewEntry::MAX_BYTES {
            return Ok(());
        }
        let entry = match self.entry().cloned() {
            Some(body) => {
                NewEntry { meta: body.meta, unknown: self.unknown.clone(), ..NewEntry::new(body.text) }
            }
            None => NewEntry::new(self.to_json()),
        };
        entry.check_limits()
    }
}

fn named_footprint((name, value): (&String, &Value)) -> usize {
    size_of::<String>() + name.len() + footprint(value)
}

fn footprint(value: &Value) -> usize {
    let content = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(footprint).sum(),
        Value::Object(fields) => fields.iter().map(named_footprint).sum(),
        _ => 0,
    };
    size_of::<Value>() + content
}
