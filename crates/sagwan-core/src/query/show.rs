//! One record, with what is tied to it.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::handle::SpaceHandle;
use crate::ledger::{Entry, Erasure, Id, Record};
use crate::store::Stored;
use crate::{Error, ErrorKind, Result};

const ID_DIGITS: usize = 32;
const SHORTEST_PREFIX: usize = 4;

/// What [`Space::show`](crate::Space::show) found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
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

/// The id that starts with `prefix`, which has at least four digits.
pub(crate) fn resolve(space: &SpaceHandle, prefix: &str) -> Result<Id> {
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
    match space.store().ids_between(&space.name, first, last, 2)?.as_slice() {
        [] => Err(no_record(space, prefix)),
        [id] => Ok(*id),
        [one, other, ..] => Err(Error::invalid(format!(
            "{prefix} starts several ids, such as {one} and {other}: give more digits"
        ))),
    }
}

/// A record of any type.
pub(crate) fn show(space: &SpaceHandle, id: Id) -> Result<Shown> {
    let Some(stored) = space.store().by_id(&space.name, &[id])?.pop() else {
        let forgotten = Error::new(ErrorKind::NotFound, format!("{id} was forgotten"));
        return Err(if was_erased(space, id)? { forgotten } else { no_record(space, id) });
    };
    let mut record = stored.record.to_object();
    record.retain(|name, _| !["versions", "cited_by"].contains(&name.as_str()));
    let linked = space.store().linked_to(&space.name, &[id])?;
    let cited_by = linked.iter().filter(|s| s.record.cites().contains(&id)).map(|s| s.record.id).collect();
    let mut versions = other_versions(space, std::slice::from_ref(&stored))?;
    if !versions.is_empty() {
        versions.push(stored);
        versions.sort_by_key(|version| version.seq);
    }
    let versions = versions.into_iter().filter_map(|version| version.record.into_entry()).collect();
    Ok(Shown { record, versions, cited_by })
}

/// Every version of the entry `id`, in the order stored.
pub(crate) fn versions(space: &SpaceHandle, id: Id) -> Result<Vec<Entry>> {
    let mut versions = space.store().by_id(&space.name, &[id])?;
    versions.extend(other_versions(space, &versions)?);
    versions.sort_by_key(|version| version.seq);
    Ok(versions.into_iter().filter_map(|version| version.record.into_entry()).collect())
}

/// The earlier and later versions of `records`, nearest first. An entry is a version only of one whose
/// source it may speak for, so that forgetting a forged edit does not take the user's words with it.
pub(crate) fn other_versions(space: &SpaceHandle, records: &[Stored]) -> Result<Vec<Stored>> {
    let mut seen: HashSet<Id> = records.iter().map(|stored| stored.record.id).collect();
    let (mut versions, mut next) = (Vec::new(), adjacent_versions(space, records)?);
    loop {
        next.retain(|stored| seen.insert(stored.record.id));
        if next.is_empty() {
            return Ok(versions);
        }
        let further = adjacent_versions(space, &next)?;
        versions.append(&mut next);
        next = further;
    }
}

fn adjacent_versions(space: &SpaceHandle, records: &[Stored]) -> Result<Vec<Stored>> {
    let replaced = |record: &Record| record.entry().and_then(|entry| entry.replaces);
    let ids: Vec<Id> = records.iter().filter(|s| s.record.entry().is_some()).map(|s| s.record.id).collect();
    let mut found = space.store().linked_to(&space.name, &ids)?;
    found.retain(|later| replaced(&later.record).is_some());
    for Stored { record, .. } in records {
        if let Some(id) = replaced(record) {
            let earlier = space.store().by_id(&space.name, &[id])?.into_iter();
            found.extend(earlier.filter(|s| s.record.entry().is_some() && s.record.source <= record.source));
        }
    }
    Ok(found)
}

pub(crate) fn was_erased(space: &SpaceHandle, id: Id) -> Result<bool> {
    Ok(!space.store().by_id(&space.name, &[Erasure::id_for(id)])?.is_empty())
}

pub(crate) fn no_record(space: &SpaceHandle, id: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::NotFound, format!("there is no record {id} in the space \"{:.80}\"", space.name))
}
