//! The record: the one thing that a ledger stores.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Alias, Channel, Claim, Decision, Entry, EntryBody, Id, Retraction, Source};
use crate::dates::SaidAt;

/// One line of a ledger.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    pub id: Id,
    pub source: Source,
    pub channel: Channel,
    /// The import or consolidation that wrote it.
    pub batch: Option<String>,
    pub at: SaidAt,
    /// When it was first stored, on whichever machine.
    pub stored_at: Timestamp,
    pub body: Body,
    /// Fields that this version does not know, kept so that they survive a round trip.
    pub unknown: Map<String, Value>,
}

/// What a record says.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Body {
    Entry(EntryBody),
    Claim(Claim),
    Alias(Alias),
    Decision(Decision),
    Retraction(Retraction),
    Erasure(Erasure),
}

/// A record's type, without its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    Entry,
    Claim,
    Alias,
    Decision,
    Retraction,
    Erasure,
}

impl Kind {
    pub const ALL: [Self; 6] =
        [Self::Entry, Self::Claim, Self::Alias, Self::Decision, Self::Retraction, Self::Erasure];

    /// The `type` of such a record in an export.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Entry => "entry",
            Self::Claim => "claim",
            Self::Alias => "alias",
            Self::Decision => "decision",
            Self::Retraction => "retraction",
            Self::Erasure => "erasure",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.as_str() == name)
    }
}

/// The order that a record be gone for good. It holds none of that record's text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Erasure {
    pub target: Id,
    /// The later versions of the target stay, as when only the old one has expired.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keep_edits: bool,
}

impl Erasure {
    /// The id of the erasure of `target`, so that one look-up tells whether a record was erased.
    pub fn id_for(target: Id) -> Id {
        Id::derive("erasure", &[target.as_bytes()])
    }
}

impl Record {
    pub fn kind(&self) -> Kind {
        match self.body {
            Body::Entry(_) => Kind::Entry,
            Body::Claim(_) => Kind::Claim,
            Body::Alias(_) => Kind::Alias,
            Body::Decision(_) => Kind::Decision,
            Body::Retraction(_) => Kind::Retraction,
            Body::Erasure(_) => Kind::Erasure,
        }
    }

    /// The body of this record, if it is an entry.
    pub fn entry(&self) -> Option<&EntryBody> {
        if let Body::Entry(entry) = &self.body { Some(entry) } else { None }
    }

    /// The entries with which this record is erased.
    pub fn cites(&self) -> &[Id] {
        if let Body::Claim(claim) = &self.body { &claim.cites } else { &[] }
    }

    /// Whether `other`, which has the same id, is this record again. For an entry only the text counts: a
    /// retry comes later, and another route knows other details.
    pub fn says_the_same(&self, other: &Self) -> bool {
        match (self.entry(), other.entry()) {
            (Some(this), Some(other)) => this.text == other.text,
            // An erasure's id is made of its target.
            _ if self.kind() == Kind::Erasure => other.kind() == Kind::Erasure,
            _ => self.body == other.body,
        }
    }

    /// The entry that this record is, if it is one.
    pub fn into_entry(self) -> Option<Entry> {
        let Body::Entry(body) = self.body else { return None };
        let EntryBody { text, speaker, session, scope, key, replaces, meta, position: _ } = body;
        let (id, at, source, batch) = (self.id, self.at, self.source, self.batch);
        Some(Entry {
            id,
            text,
            at,
            undated: at.is_undated(),
            source,
            speaker,
            session,
            scope,
            key,
            replaces,
            meta,
            batch,
        })
    }
}
