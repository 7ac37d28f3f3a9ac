//! How large a record is.

use serde_json::Value;

use crate::ledger::Record;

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
