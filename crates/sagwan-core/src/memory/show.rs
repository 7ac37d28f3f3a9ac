//! One record, with what is tied to it.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Map, Value};

use super::Space;
use crate::ledger::{Entry, Erasure, Id, Record};
use crate::store::Stored;
use crate::{Error, ErrorKind, Result};

const ID_DIGITS: usize = 32;
const SHORTEST_PREFIX: usize = 4;

/// What [`Space::show`] found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Shown {
    /// The record's fields, as in an export.
    #[serde(flatten)]
    pub record: Map<String, Value>,
    /// For an edited entry: all its versions, itself included, in the order stored.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub versions: Vec<Entry>,
    /// The claims that cite it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cited_by: Vec<Id>,
}

impl Space {
    /// The id that starts with `prefix`, which has at least four digits. A whole id is returned as it is.
    pub fn resolve(&self, prefix: &str) -> Result<Id> {
        let prefix = prefix.trim();
        if !(SHORTEST_PREFIX..=ID_DIGITS).contains(&prefix.len())
            || !prefix.bytes().all(|b| b.is_ascii_hexdigit())
        {
            return Err(Error::invalid(format!(
                "\"{prefix:.40}\" is not an id: give its 32 hexadecimal digits, or at least the first 4"
            )));
        }
        let (first, last) =
            (format!("{prefix:0<ID_DIGITS$}").parse()?, format!("{prefix:f<ID_DIGITS$}").parse()?);
        if first == last {
            return Ok(first);
        }
        match self.store().ids_between(&self.name, first, last, 2)?.as_slice() {
            [] => Err(self.no_record(prefix)),
            [id] => Ok(*id),
            [one, other, ..] => Err(Error::invalid(format!(
                "{prefix} starts several ids, such as {one} and {other}: give more digits"
            ))),
        }
    }

    /// A record of any type.
    pub fn show(&self, id: Id) -> Result<Shown> {
        let Some(stored) = self.store().by_id(&self.name, &[id])?.pop() else {
            let forgotten = Error::new(ErrorKind::NotFound, format!("{id} was forgotten"));
            return Err(if self.was_erased(id)? { forgotten } else { self.no_record(id) });
        };
        let mut record = stored.record.to_object();
        record.retain(|name, _| !["versions", "cited_by"].contains(&name.as_str()));
        let linked = self.store().linked_to(&self.name, &[id])?;
        let cited_by =
            linked.iter().filter(|s| s.record.cites().contains(&id)).map(|s| s.record.id).collect();
        let mut versions = self.other_versions(std::slice::from_ref(&stored))?;
        if !versions.is_empty() {
            versions.push(stored);
            versions.sort_by_key(|version| version.seq);
        }
        let versions = versions.into_iter().filter_map(|version| version.record.into_entry()).collect();
        Ok(Shown { record, versions, cited_by })
    }

    /// Every version of the entry `id`, in the order stored. There is none if no such entry is stored.
    pub fn versions(&self, id: Id) -> Result<Vec<Entry>> {
        let mut versions = self.store().by_id(&self.name, &[id])?;
        versions.extend(self.other_versions(&versions)?);
        versions.sort_by_key(|version| version.seq);
        Ok(versions.into_iter().filter_map(|version| version.record.into_entry()).collect())
    }

    /// The earlier and later versions of `records`, nearest first. An entry is a version only of one whose
    /// source it may speak for, so that forgetting a forged edit does not take the user's words with it.
    pub(super) fn other_versions(&self, records: &[Stored]) -> Result<Vec<Stored>> {
        let mut seen: HashSet<Id> = records.iter().map(|stored| stored.record.id).collect();
        let (mut versions, mut next) = (Vec::new(), self.adjacent_versions(records)?);
        loop {
            next.retain(|stored| seen.insert(stored.record.id));
            if next.is_empty() {
                return Ok(versions);
            }
            let further = self.adjacent_versions(&next)?;
            versions.append(&mut next);
            next = further;
        }
    }

    fn adjacent_versions(&self, records: &[Stored]) -> Result<Vec<Stored>> {
        let replaced = |record: &Record| record.entry().and_then(|entry| entry.replaces);
        let ids: Vec<Id> =
            records.iter().filter(|s| s.record.entry().is_some()).map(|s| s.record.id).collect();
        let mut found = self.store().linked_to(&self.name, &ids)?;
        found.retain(|later| replaced(&later.record).is_some());
        for Stored { record, .. } in records {
            if let Some(id) = replaced(record) {
                let earlier = self.store().by_id(&self.name, &[id])?.into_iter();
                found.extend(
                    earlier.filter(|s| s.record.entry().is_some() && s.record.source <= record.source),
                );
            }
        }
        Ok(found)
    }

    pub(super) fn was_erased(&self, id: Id) -> Result<bool> {
        Ok(!self.store().by_id(&self.name, &[Erasure::id_for(id)])?.is_empty())
    }

    pub(super) fn no_record(&self, id: impl std::fmt::Display) -> Error {
        Error::new(ErrorKind::NotFound, format!("there is no record {id} in the space \"{:.80}\"", self.name))
    }
}
