//! One line of `doctor`'s report.

use std::fmt::Display;

use serde::Serialize;

use crate::output::describe;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    /// Not in use.
    Off,
    /// It works, but not as well as it could.
    Warning,
    Broken,
}

#[derive(Serialize)]
pub struct Finding {
    pub check: String,
    pub status: Status,
    pub detail: String,
    /// What to do about it.
    #[serde(rename = "mend")]
    pub advice: Option<String>,
}

impl Finding {
    pub fn ok(check: &str, detail: impl Display) -> Self {
        Self { check: check.to_owned(), status: Status::Ok, detail: detail.to_string(), advice: None }
    }

    pub fn new(check: &str, status: Status, detail: impl Display, advice: impl Display) -> Self {
        Self { status, advice: Some(advice.to_string()), ..Self::ok(check, detail) }
    }

    pub fn broken(check: &str, error: &anyhow::Error, advice: impl Display) -> Self {
        Self::new(check, Status::Broken, describe(error), advice)
    }
}
