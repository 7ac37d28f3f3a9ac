//! Redaction: erasing part of an entry. The entry is erased, and a copy without that part takes its place.

use std::collections::HashMap;

use regex::{NoExpand, Regex, RegexBuilder};
use serde::Serialize;
use serde_json::{Map, Value};
use unicode_normalization::UnicodeNormalization;

use super::forget::Forgotten;
use super::forget::{claims_citing, complete_erasure, erasing, erasure};
use super::relays::reject_relays_of;
use crate::handle::SpaceHandle;
use crate::ledger::{Body, Entry, Erasure, Id, Kind, Record};
use crate::query;
use crate::{Error, ErrorKind, Result};

const MARK: &str = "[redacted]";

/// What [`Space::redact`](crate::Space::redact) did, or would do.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Redacted {
    /// The entry as it now stands, under a new id.
    pub entry: Entry,
    /// How often the words occurred, in it and its other versions.
    pub redacted: u64,
    /// What was erased: the entry as it was, its other versions, and the claims that cite them.
    #[serde(flatten)]
    pub erased: Forgotten,
}

/// Puts `[redacted]` in place of `words`, in every field and version of an entry and in any letter case.
pub(crate) fn redact(space: &SpaceHandle, id: Id, words: &str, dry_run: bool) -> Result<Redacted> {
    space.require_user("redacting")?;
    let mut redactor = Redactor::new(words)?;
    if !dry_run && query::was_erased(space, id)? {
        complete_erasure(space)?;
    }
    // This tells a forgotten id from an unknown one.
    query::show(space, id)?;
    let mut old = space.store().by_id(&space.name, &[id])?;
    old.retain(|stored| stored.record.kind() == Kind::Entry);
    if old.is_empty() {
        return Err(Error::invalid(format!("{id} is not an entry: forget it instead")));
    }
    old.extend(query::other_versions(space, &old)?);
    old.sort_by_key(|stored| stored.seq);

    let mut records: Vec<Record> = old.iter().map(|stored| redactor.record(stored.record.clone())).collect();
    if redactor.found == 0 {
        return Err(Error::new(ErrorKind::NotFound, format!("the entry {id} does not hold those words")));
    }
    let new_ids: HashMap<Id, Id> = records.iter().map(|record| (record.id, successor(record))).collect();
    for record in &mut records {
        record.id = new_ids[&record.id];
        if let Body::Entry(entry) = &mut record.body {
            entry.replaces = entry.replaces.map(|earlier| *new_ids.get(&earlier).unwrap_or(&earlier));
        }
    }
    let entry = records.iter().find(|record| record.id == new_ids[&id]).cloned().and_then(Record::into_entry);

    let ids: Vec<Id> = old.iter().map(|stored| stored.record.id).collect();
    let erased = erasing(space, dry_run, || {
        let claims = claims_citing(space, &ids)?;
        let rejected = reject_relays_of(space, &ids, dry_run)?;
        if !dry_run {
            // One transaction, so that there is never both or neither.
            let at = space.memory.time(None)?;
            records
                .extend(ids.iter().map(|&id| erasure(space, Erasure { target: id, keep_edits: false }, at)));
            space.append(&records)?;
        }
        Ok(Forgotten { forgotten: ids.len() as u64, claims, rejected, dry_run, ..Forgotten::default() })
    })?;
    Ok(Redacted {
        entry: entry.ok_or_else(|| query::no_record(space, id))?,
        redacted: redactor.found,
        erased,
    })
}

/// The id of a redacted entry, which is the same on any machine that makes the same redaction.
fn successor(record: &Record) -> Id {
    let text = record.entry().map_or("", |entry| &entry.text);
    Id::derive("entry/redacted", &[record.id.as_bytes(), text.as_bytes()])
}

/// Replaces some words wherever they occur, and counts how often.
struct Redactor {
    words: Regex,
    found: u64,
}

impl Redactor {
    fn new(words: &str) -> Result<Self> {
        if words.trim().is_empty() {
            return Err(Error::invalid("the words to redact are empty"));
        }
        let forms =
            [words.to_owned(), words.nfc().collect(), words.nfd().collect()].map(|form| regex::escape(&form));
        let words = RegexBuilder::new(&forms.join("|")).case_insensitive(true).build();
        let too_long =
            |_| Error::new(ErrorKind::TooLarge, "the words to redact are too long: take them in parts");
        Ok(Self { words: words.map_err(too_long)?, found: 0 })
    }

    fn record(&mut self, mut record: Record) -> Record {
        if let Body::Entry(entry) = &mut record.body {
            let labels = [&mut entry.speaker, &mut entry.session, &mut entry.scope, &mut entry.key];
            labels.into_iter().flatten().chain([&mut entry.text]).for_each(|text| self.text(text));
            entry.meta.iter_mut().for_each(|meta| self.value(meta));
        }
        self.object(&mut record.unknown);
        record
    }

    fn text(&mut self, text: &mut String) {
        self.found += self.words.find_iter(text).count() as u64;
        *text = self.words.replace_all(text, NoExpand(MARK)).into_owned();
    }

    fn value(&mut self, value: &mut Value) {
        match value {
            Value::String(text) => self.text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.value(item)),
            Value::Object(fields) => self.object(fields),
            Value::Number(number) if self.words.is_match(&number.to_string()) => {
                *value = number.to_string().into();
                self.value(value);
            }
            _ => {}
        }
    }

    fn object(&mut self, fields: &mut Map<String, Value>) {
        for (mut name, mut value) in std::mem::take(fields) {
            self.text(&mut name);
            self.value(&mut value);
            fields.insert(name, value);
        }
    }
}
