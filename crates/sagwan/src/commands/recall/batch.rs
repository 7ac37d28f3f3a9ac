//! The file of `recall --batch`. Each field of a line is obeyed, or refused by name.

use std::fmt;
use std::path::Path;

use anyhow::Result;
use sagwan_core::{Budget, Request};
use serde::de::{Deserializer, Error, MapAccess, Visitor};

use crate::input::{LineLimits, read_lines};

const FIELDS: [&str; 12] = [
    "request",
    "guesses",
    "filter",
    "page",
    "now",
    "budget",
    "max_chars",
    "scope",
    "trusted_only",
    "min_relevance",
    "explain",
    "without",
];

/// Every request of the file. What a line does not set is as in `defaults`.
pub(super) fn read(path: &Path, defaults: &Request, missed: usize) -> Result<Vec<Request>> {
    defaults.check()?;
    read_lines(path, LineLimits::BATCH, |line| {
        let mut json = serde_json::Deserializer::from_str(line);
        let request = json.deserialize_map(Line { request: defaults.clone(), missed })?;
        json.end()?;
        request.check()?;
        Ok(request)
    })
}

/// Reads a line into `request`. It is not derived, since names match in any letter case.
struct Line {
    request: Request,
    missed: usize,
}

impl<'de> Visitor<'de> for Line {
    type Value = Request;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON object such as {\"request\": \"...\"}")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<Request, A::Error> {
        let mut given = Vec::new();
        while let Some(name) = fields.next_key::<String>()? {
            let Some(field) = FIELDS.into_iter().find(|field| field.eq_ignore_ascii_case(&name)) else {
                let known = FIELDS.join("\", \"");
                return Err(Error::custom(format!("\"{name:.40}\" is not a field: use \"{known}\"")));
            };
            if given.contains(&field) {
                return Err(Error::duplicate_field(field));
            }
            let named = |cause: A::Error| Error::custom(format!("\"{field}\": {:.200}", cause.to_string()));
            given.extend(self.set(field, &mut fields).map_err(named)?.map(|()| field));
        }
        if given.contains(&"budget") && given.contains(&"max_chars") {
            return Err(Error::custom("\"budget\" and \"max_chars\" do not combine: give one of them"));
        }
        if !given.contains(&"request") {
            return Err(Error::custom("it needs \"request\", as a string"));
        }
        Ok(self.request)
    }
}

impl Line {
    /// Takes the value of `field`. Gives `None` for null, which leaves the default.
    fn set<'de, A: MapAccess<'de>>(&mut self, field: &str, fields: &mut A) -> Result<Option<()>, A::Error> {
        let request = &mut self.request;
        Ok(match field {
            "request" => fields.next_value::<Option<_>>()?.map(|text| request.text = text),
            "guesses" => {
                fields.next_value::<Option<Vec<_>>>()?.map(|guesses| request.guesses.extend(guesses))
            }
            "filter" if !request.filter.is_empty() => {
                return Err(Error::custom("a line cannot replace the filters that the options set"));
            }
            "filter" => fields.next_value::<Option<_>>()?.map(|filter| request.filter = filter),
            "page" => fields.next_value::<Option<_>>()?.map(|page| request.page = page),
            "now" => fields.next_value::<Option<_>>()?.map(|now| request.now = Some(now)),
            "budget" => fields.next_value::<Option<_>>()?.map(|most| request.budget = Budget::Tokens(most)),
            "max_chars" => fields.next_value::<Option<_>>()?.map(|most| request.budget = Budget::Chars(most)),
            "scope" => fields.next_value::<Option<_>>()?.map(|scope| request.scope = Some(scope)),
            "trusted_only" => match fields.next_value()? {
                Some(false) if request.trusted_only => {
                    return Err(Error::custom("a line cannot switch --trusted-only off"));
                }
                only => only.map(|only| request.trusted_only = only),
            },
            "min_relevance" => {
                fields.next_value::<Option<_>>()?.map(|least| request.min_relevance = Some(least))
            }
            "explain" => {
                fields.next_value::<Option<bool>>()?.map(|on| request.explain = on.then_some(self.missed))
            }
            "without" => fields.next_value::<Option<_>>()?.map(|groups| request.without = groups),
            _ => return Err(Error::unknown_field(field, &FIELDS)),
        })
    }
}
