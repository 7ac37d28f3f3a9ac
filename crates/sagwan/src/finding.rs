//! One line of `doctor`'s report.

use std::fmt::Display;

use serde::Serialize;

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
    pub mend: Option<String>,
}

impl Finding {
    pub fn ok(check: &str, detail: impl Display) -> Self {
        Self { check: check.to_owned(), status: Status::Ok, detail: detail.to_string(), mend: None }
    }

    pub fn new(check: &str, status: Status, detail: impl Display, mend: impl Display) -> Self {
        Self { status, mend: Some(mend.to_string()), ..Self::ok(check, format_args!("{detail:#}")) }
    }
}
