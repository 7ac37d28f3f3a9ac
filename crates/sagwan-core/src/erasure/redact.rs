//! Redaction: erasing part of an entry. The entry is erased, and a copy without that part takes its place.

use std::collections::HashMap;

use regex::{NoExpand, Regex, RegexBuilder};
use serde::Serialize;
use serde_json::{Map, Value};
use unicode_normalization::UnicodeNormalization;

use super::merged::{Redactions, private_erasure, remove_extended_redactions};
use super::removal::{self, Forgotten, Removal};
use crate::handle::SpaceHandle;
use crate::ledger::{Body, Cut, Entry, Id, REDACTED, Record, Redaction, Source};
use crate::store::Stored;
use crate::{Error, ErrorKind, Result, query};

/// A redaction lists where the words stood, and must stay small enough to be imported.
const MOST_PLACES: usize = 10_000;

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
        // An earlier run may have been cut short.
        removal::run(space, Removal::Erase(Vec::new()), false)?;
        remove_extended_redactions(space)?;
    }
    // This tells a forgotten id from an unknown one.
    query::show(space, id)?;
    let versions = query::stored_versions(space, id)?;
    if versions.is_empty() {
        return Err(Error::invalid(format!("{id} is not an entry: forget it instead")));
    }

    let (earlier, at) = (Redactions::stored(space)?, space.memory.time(None)?);
    let earlier: HashMap<Id, &Redaction> = earlier.iter().map(|one| (one.successor(), one)).collect();
    let (mut records, mut new_ids) = (Vec::new(), HashMap::new());
    for Stored { record: old, .. } in versions {
        let (old_id, cut) = (old.id, redactor.cut(&old)?);
        let copy = redactor.record(old);
        let redaction = Redaction::new(&copy, cut, earlier.get(&old_id).copied());
        new_ids.insert(old_id, redaction.successor());
        records.push(Record { id: redaction.successor(), ..copy });
        records.push(space.record(redaction.id(), Source::User, at, Body::Redaction(redaction), None));
        records.push(private_erasure(space, old_id)?);
    }
    if redactor.found == 0 {
        return Err(Error::new(ErrorKind::NotFound, format!("the entry {id} does not hold those words")));
    }
    for record in &mut records {
        if let Body::Entry(entry) = &mut record.body {
            entry.replaces = entry.replaces.map(|earlier| *new_ids.get(&earlier).unwrap_or(&earlier));
        }
    }
    let entry = records.iter().find(|record| record.id == new_ids[&id]).cloned().and_then(Record::into_entry);
    let erased = removal::run(space, Removal::Erase(records), dry_run)?;
    if !dry_run {
        remove_extended_redactions(space)?;
    }
    // The old text is what a redaction hides, so it is not shown.
    let erased = Forgotten { preview: Vec::new(), ..erased };
    Ok(Redacted {
        entry: entry.ok_or_else(|| query::no_record(space, id))?,
        redacted: redactor.found,
        erased,
    })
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

    /// Where the words stand in the text of `record`.
    fn cut(&self, record: &Record) -> Result<Cut> {
        let text = record.entry().map_or("", |entry| &entry.text);
        let spans: Vec<_> =
            self.words.find_iter(text).take(MOST_PLACES + 1).map(|at| (at.start(), at.end())).collect();
        if spans.len() > MOST_PLACES {
            let message = format!(
                "the words occur more than the limit of {MOST_PLACES} times: forget the entry instead"
            );
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        Ok(Cut { bytes: text.len(), spans })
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
        *text = self.words.replace_all(text, NoExpand(REDACTED)).into_owned();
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
