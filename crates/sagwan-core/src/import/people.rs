//! The list of users that lies beside the messages of a Slack export.

use std::collections::HashMap;

use serde_json::Value;

use super::input::{Input, each_element, parse_foreign};
use crate::Result;

/// The names of each user id, the one to show first.
#[derive(Default)]
pub(super) struct People(HashMap<String, Vec<String>>);

impl People {
    /// Reads `input` if it is a list of users.
    pub fn learn_from(&mut self, input: &Input) -> Result<()> {
        if !matches!(input.path_parts()[0].as_str(), "users.json" | "org_users.json") {
            return Ok(());
        }
        let mut learn = |user: Value| {
            let names = [names_in(&user["profile"]), names_in(&user)].concat();
            self.0.extend(user["id"].as_str().map(|id| (id.to_owned(), names)));
        };
        let mut read =
            || each_element(input, &mut |element| element.text.and_then(parse_foreign).map(&mut learn));
        input.check_unpacked_size().and_then(|()| read()).map_err(|error| error.at(&input.name))
    }

    pub fn names(&self, id: &str) -> &[String] {
        self.0.get(id).map_or(&[], Vec::as_slice)
    }
}

pub(super) fn names_in(profile: &Value) -> Vec<String> {
    let names = ["real_name", "display_name", "name"].into_iter().filter_map(|field| profile[field].as_str());
    names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
}
