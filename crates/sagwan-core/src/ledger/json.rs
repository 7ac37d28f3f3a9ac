//! A record as one flat JSON object: the format of exports.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Body, Erasure, Kind, Record};
use crate::dates::{Basis, SaidAt, WrittenTime};
use crate::{Error, Result};

/// The version of the record format. It rises only when an older program would misread a record.
const VERSION: u64 = 1;

const RECORD_FIELDS: [&str; 9] =
    ["type", "v", "id", "source", "channel", "batch", "at", "at_basis", "stored_at"];

impl Kind {
    /// The fields that a record of this kind adds to those of every record.
    fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Entry => &["text", "speaker", "session", "scope", "key", "position", "replaces", "meta"],
            Self::Claim => {
                &["verb", "subject", "attribute", "value", "since", "until", "past", "many", "cites", "quote"]
            }
            Self::Alias => &["of", "name", "same_as"],
            Self::Decision => &["target", "accept"],
            Self::Retraction => &["target"],
            Self::Erasure => &["target", "keep_edits"],
        }
    }

    /// Whether a record of this kind gives the field `name` a meaning.
    pub(crate) fn knows(self, name: &str) -> bool {
        RECORD_FIELDS.contains(&name) || self.fields().contains(&name)
    }
}

impl Body {
    /// Reads the body of a record of `kind`.
    pub fn read<'de, D: serde::Deserializer<'de>>(kind: Kind, fields: D) -> Result<Self, D::Error> {
        use serde::Deserialize;
        match kind {
            Kind::Entry => Deserialize::deserialize(fields).map(Self::Entry),
            Kind::Claim => Deserialize::deserialize(fields).map(Self::Claim),
            Kind::Alias => Deserialize::deserialize(fields).map(Self::Alias),
            Kind::Decision => Deserialize::deserialize(fields).map(Self::Decision),
            Kind::Retraction => Deserialize::deserialize(fields).map(Self::Retraction),
            Kind::Erasure => Deserialize::deserialize(fields).map(Self::Erasure),
        }
    }
}

impl Record {
    /// The newest version of the format that this program reads.
    pub const VERSION: u64 = VERSION;

    /// The record as one line of an export.
    pub fn to_json(&self) -> String {
        Value::Object(self.to_object()).to_string()
    }

    /// The fields of [`Record::to_json`].
    pub fn to_object(&self) -> Map<String, Value> {
        let mut object = Map::with_capacity(16);
        let mut put = |name: &str, value: Value| object.insert(name.to_owned(), value);
        put("type", self.kind().as_str().into());
        put("v", VERSION.into());
        put("id", self.id.to_string().into());
        put("source", self.source.as_str().into());
        put("channel", self.channel.as_str().into());
        if let Some(batch) = &self.batch {
            put("batch", batch.as_str().into());
        }
        put("at", self.at.to_string().into());
        put("at_basis", serde_json::json!(self.at.basis()));
        put("stored_at", self.stored_at.to_string().into());
        if let Value::Object(body) = serde_json::json!(self.body) {
            object.extend(body);
        }
        let unknown = self.unknown.iter().filter(|(name, _)| !self.kind().knows(name));
        object.extend(unknown.map(|(name, value)| (name.clone(), value.clone())));
        object
    }

    /// Reads one line of an export. Unknown fields are kept. An unknown type or a newer version is refused,
    /// because skipping it could skip an erasure.
    pub fn from_json(object: Map<String, Value>) -> Result<Self> {
        let name: String = required(&object, "type")?;
        let kind = Kind::named(&name).ok_or_else(|| {
            Error::invalid(format!(
                "the record type \"{name:.40}\" is unknown: if a newer Sagwan wrote it, upgrade this one"
            ))
        })?;
        let version = optional(&object, "v")?.unwrap_or(VERSION);
        if version > VERSION {
            return Err(Error::invalid(format!(
                "the record has format version {version}, and this Sagwan reads up to {VERSION}: upgrade it"
            )));
        }

        let written: WrittenTime = required::<String>(&object, "at")?.parse()?;
        let at = written.in_zone(&TimeZone::UTC)?;
        let basis: Basis = optional(&object, "at_basis")?.unwrap_or_default();
        let stored_at: Timestamp = required(&object, "stored_at")?;
        let (id, source) = (required(&object, "id")?, required(&object, "source")?);
        let (channel, batch) = (required(&object, "channel")?, optional(&object, "batch")?);

        let (known, unknown): (Map<_, _>, Map<_, _>) =
            object.into_iter().partition(|(name, _)| kind.knows(name));
        let body = Body::read(kind, Value::Object(known))
            .map_err(|cause| Error::invalid(format!("the {} is malformed: {cause}", kind.as_str())))?;
        if matches!(&body, Body::Erasure(erasure) if id != Erasure::id_for(erasure.target)) {
            return Err(Error::invalid("the erasure's id does not belong to its target"));
        }
        match &body {
            Body::Claim(claim) => claim.check()?,
            Body::Alias(alias) => alias.check()?,
            _ => {}
        }
        let at = SaidAt::new(at.instant(), at.offset(), basis);
        Ok(Self { id, source, channel, batch, at, stored_at, body, unknown })
    }
}

fn optional<T: DeserializeOwned>(object: &Map<String, Value>, name: &str) -> Result<Option<T>> {
    let value = object.get(name).filter(|value| !value.is_null());
    let bad = |cause: serde_json::Error| Error::invalid(format!("\"{name}\": {:.200}", cause.to_string()));
    value.map(|value| T::deserialize(value).map_err(bad)).transpose()
}

fn required<T: DeserializeOwned>(object: &Map<String, Value>, name: &str) -> Result<T> {
    optional(object, name)?.ok_or_else(|| Error::invalid(format!("the record has no \"{name}\"")))
}
