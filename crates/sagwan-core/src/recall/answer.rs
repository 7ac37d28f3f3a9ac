//! What recall gives back.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::facts::Fact;
use crate::ledger::{Entry, Id};

/// The answer to a [`Request`](super::Request).
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Recall {
    /// What a model reads. It never exceeds the budget.
    pub context: String,
    /// The entries in the context, in its order.
    pub entries: Vec<Recalled>,
    /// The facts in the context.
    pub facts: Vec<Fact>,
    /// Whether the context holds every entry that the request may see.
    pub complete: bool,
    /// How likely it is, from 0 to 1, that the ledger has something that bears on the request. It is not
    /// worked out when the whole ledger fits, unless a least relevance or an explanation is asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relevance: Option<f32>,
    /// The passages that were weighed, best first, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Vec<Weighed>>,
}

/// An entry in a context.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Recalled {
    /// The entry, with as much of its text as the context shows.
    #[serde(flatten)]
    pub entry: Entry,
    /// Whether some of its text was left out, as "…" marks.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// Whether the user has rejected a claim that it makes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub rejected: bool,
}

/// Why a passage was chosen, or how near it came.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Weighed {
    /// Its entry.
    pub id: Id,
    /// Its text.
    pub text: String,
    /// Whether it is in the context.
    pub chosen: bool,
    /// Whether the user has rejected a claim that it makes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub rejected: bool,
    /// The sum of its signals: the log-odds that the request needs it, up to a constant.
    pub score: f32,
    /// What each signal added.
    pub signals: BTreeMap<&'static str, f32>,
    /// The entry that refers to this one, if it was reached by following that reference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub referred_to_by: Option<Id>,
    /// The entry that this one changes, if it was brought along for that reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub updates: Option<Id>,
}

/// An entry that a search found.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Found {
    /// The whole entry.
    #[serde(flatten)]
    pub entry: Entry,
    /// How well it answers the request, from 0 to 1.
    pub score: f32,
    /// Whether the user has rejected a claim that it makes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub rejected: bool,
}
