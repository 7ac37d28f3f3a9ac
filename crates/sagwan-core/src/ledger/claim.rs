//! The records that facts are computed from.

use serde::{Deserialize, Serialize};

use super::Id;
use crate::dates::Period;

/// What a claim says of its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verb {
    Set,
    End,
    Plan,
    PlanEnd,
}

/// A date as it was put, with what it resolved to then.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ClaimedDate {
    pub phrase: String,
    #[serde(flatten)]
    pub period: Period,
}

/// Somebody's statement about one attribute of one subject.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub verb: Verb,
    pub subject: String,
    pub attribute: String,
    pub value: String,
    /// The start, for `Set` and `Plan`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<ClaimedDate>,
    /// The last day, for `Set`, `End` and `PlanEnd`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<ClaimedDate>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub past: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub many: bool,
    /// The entries that it rests on. It is erased with any of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cites: Vec<Id>,
    /// The words of a cited entry that say it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
}

/// Which kind of name an alias joins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Named {
    Subject,
    Attribute,
}

/// A statement that `name` is another word for `same_as`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Alias {
    pub of: Named,
    pub name: String,
    pub same_as: String,
}

/// The user's verdict on a claim or an alias.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Decision {
    pub target: Id,
    pub accept: bool,
}

/// The withdrawal of a claim or an alias.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Retraction {
    pub target: Id,
}
