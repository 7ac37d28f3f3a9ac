//! An entry as one of Mem0's memories, and where such a memory's fields are kept in an entry.

use sagwan_core::{Day, Entry, Id, SaidAt, Space};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::owner::{memory_id, not_found};
use crate::failure::{Failure, Result};

/// The key of an entry's `meta` that holds its [`Marks`]. The other keys are the memory's metadata.
const MARKS: &str = "mem0";

/// What Mem0 knows of a memory and an entry has no field for. The user is the space, and the run the session.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Marks {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub no_user: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub app_id: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub categories: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expiration_date: Option<Day>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub updated_at: Option<String>,
}

impl Marks {
    /// An entry's marks and metadata. An import of Mem0's export leaves the marks among the metadata.
    pub fn of(entry: &Entry) -> (Self, Map<String, Value>) {
        let mut metadata = entry.meta.as_ref().and_then(Value::as_object).cloned().unwrap_or_default();
        let marks = metadata.shift_remove(MARKS);
        let marks = marks.as_ref().or(entry.meta.as_ref()).and_then(|marks| Self::deserialize(marks).ok());
        (marks.unwrap_or_default(), metadata)
    }

    /// An entry's `meta`.
    pub fn with(&self, mut metadata: Map<String, Value>) -> Result<Value> {
        match metadata.insert(MARKS.to_owned(), json!(self)) {
            Some(_) => {
                Err(Failure::in_field("metadata.mem0", "Sagwan keeps this key for itself: use another"))
            }
            None => Ok(metadata.into()),
        }
    }
}

/// A memory: its first version, which gives it its id, and its latest.
pub(super) struct Item {
    pub first: Entry,
    pub latest: Entry,
}

impl Item {
    /// The memory that the entry `id` is a version of.
    pub fn read(space: &Space, id: Id) -> Result<Self> {
        let mut versions = space.versions(id)?;
        let first = versions.first().cloned();
        first.zip(versions.pop()).map(|(first, latest)| Self { first, latest }).ok_or_else(not_found)
    }

    /// The memory as of `entry`. The store is read only if that is an edit.
    pub fn at(space: &Space, entry: &Entry) -> Result<Self> {
        let first =
            if entry.replaces.is_some() { space.versions(entry.id)?.into_iter().next() } else { None };
        Ok(Self { first: first.unwrap_or_else(|| entry.clone()), latest: entry.clone() })
    }

    pub fn to_json(&self, space: &Space) -> Value {
        let (latest, (marks, metadata)) = (&self.latest, Marks::of(&self.latest));
        json!({
            "id": memory_id(self.first.id, space),
            "memory": latest.text,
            "user_id": (!marks.no_user).then(|| space.name()),
            "agent_id": marks.agent_id,
            "app_id": marks.app_id,
            "run_id": latest.session,
            "session_id": latest.session,
            "metadata": (!metadata.is_empty()).then_some(metadata),
            "categories": marks.categories,
            "created_at": time(self.first.at),
            "updated_at": marks.updated_at.unwrap_or_else(|| time(latest.at)),
            "expiration_date": marks.expiration_date,
            "replaced_by": null,
            "source": latest.source,
        })
    }
}

/// To the microsecond, as Mem0 writes it. Before 3.11, Python reads no finer time.
pub(super) fn time(at: SaidAt) -> String {
    format!("{at:.6}")
}
