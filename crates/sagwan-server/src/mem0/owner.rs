//! Which space a memory is in.

use std::fmt::Write;

use sagwan_core::{Id, Space};
use serde::Deserialize;

use super::CHANNEL;
use crate::call::Call;
use crate::failure::{Code, Failure, Result};

/// The ids that say whose a memory is. Of those that it has, the first decides its space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Entity {
    User,
    Agent,
    App,
    Run,
}

impl Entity {
    pub const ALL: [Self; 4] = [Self::User, Self::Agent, Self::App, Self::Run];

    pub fn field(self) -> &'static str {
        match self {
            Self::User => "user_id",
            Self::Agent => "agent_id",
            Self::App => "app_id",
            Self::Run => "run_id",
        }
    }

    /// The space that a new memory of `id` goes into, if the key reaches it. A key for one space keeps the
    /// memories that have no user in that space too.
    pub fn space(self, id: &str, call: &Call) -> Result<Space> {
        let name = match (self, call.only_space()) {
            (Self::User, _) => id.to_owned(),
            (_, Some(only)) => only.to_owned(),
            (_, None) => format!("{}/{id}", self.field().trim_end_matches("_id")),
        };
        call.open(&name, CHANNEL)
    }

    pub fn none_given() -> Failure {
        Failure::in_field("filters", "one of user_id, agent_id, app_id and run_id is required")
    }
}

/// A memory's id: that of its first version, then its space's name in hexadecimal. So it is found without a
/// search, and is safe in any URL.
pub(super) fn memory_id(first: Id, space: &Space) -> String {
    let mut id = format!("{first}-");
    for byte in space.name().as_str().bytes() {
        let _ = write!(id, "{byte:02x}");
    }
    id
}

/// The space and the entry that a memory's id names, if the key reaches that space.
pub(super) fn locate(memory_id: &str, call: &Call) -> Result<(Space, Id)> {
    let read = || {
        let (entry, digits) = memory_id.split_once('-')?;
        let bytes =
            (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok());
        Some((String::from_utf8(bytes.collect::<Option<_>>()?).ok()?, entry.parse().ok()?))
    };
    let (name, entry) = read().ok_or_else(not_found)?;
    Ok((call.open(&name, CHANNEL)?, entry))
}

pub(super) fn not_found() -> Failure {
    Failure::new(Code::NotFound, "there is no such memory: take an id from add, search or get_all")
}
