//! The memories that a request selects, and the spaces that they are in.

use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;
use sagwan_core::{Day, Entry, Id, Page, Space};
use serde_json::{Map, Value, json};

use super::filter::{Filter, Parser};
use super::item::Item;
use super::owner::Entity;
use super::{CHANNEL, Dialect};
use crate::call::Call;
use crate::failure::{Failure, Result};

/// The most spaces that one request looks in.
const MOST_SPACES: usize = 200;

#[derive(Clone)]
pub(super) struct Selection {
    pub filter: Filter,
    /// Memories that expired before this day are left out.
    pub today: Option<Day>,
}

impl Selection {
    /// From `filters`, and the conditions that Mem0 also takes beside them.
    pub fn read(request: &Map<String, Value>, call: &Call, dialect: Dialect) -> Result<Self> {
        let parser = Parser { dialect, memory: call.app.memory() };
        let given = |name: &str| request.get(name).filter(|value| !value.is_null() && **value != json!({}));
        let mut parts = Vec::from_iter(given("filters").map(|value| parser.filter(value, "filters")));
        for name in Entity::ALL.map(Entity::field).into_iter().chain(["metadata", "categories", "keywords"]) {
            parts.extend(given(name).map(|value| parser.condition(name, value, name)));
        }
        for (name, operator) in [("start_date", "gte"), ("end_date", "lte")] {
            parts.extend(
                given(name).map(|time| parser.condition("created_at", &json!({ operator: time }), name)),
            );
        }
        let shows_expired = given("show_expired").is_some_and(|flag| *flag == true || *flag == "true");
        let today = Some(parser.memory.time(None)?.day()).filter(|_| !shows_expired);
        Ok(Self { filter: Filter::All(parts.into_iter().collect::<Result<_>>()?), today })
    }

    /// The spaces to look in. Naming one that is beyond the key is an error, and "anyone" is whom it reaches.
    pub async fn spaces(&self, call: &mut Call) -> Result<Vec<Space>> {
        let reach = self.filter.reach().ok_or_else(Entity::none_given)?;
        let mut spaces =
            reach.owners.iter().map(|(by, id)| by.space(id, call)).collect::<Result<Vec<_>>>()?;
        if reach.is_anyone {
            let own = call.open(call.default_space(), CHANNEL)?;
            if call.only_space().is_none() {
                let mut page = Page::default();
                page.limit = MOST_SPACES + 1;
                for found in call.read(&own, move |own| Ok(own.memory().spaces("", &page)?)).await?.spaces {
                    spaces.push(call.open(found.name.as_str(), CHANNEL)?);
                }
            } else {
                spaces.push(own);
            }
        }
        let spaces: BTreeMap<_, _> = spaces.into_iter().map(|space| (space.name().clone(), space)).collect();
        if spaces.len() > MOST_SPACES {
            return Err(Failure::in_field(
                "filters",
                format!("they span more than {MOST_SPACES} users: name fewer"),
            ));
        }
        Ok(spaces.into_values().collect())
    }

    /// The memory that `entry` is the latest version of, if it is selected.
    pub fn take(&self, space: &Space, entry: &Entry) -> Result<Option<Value>> {
        let memory = Item::at(space, entry)?.to_json(space);
        let expires = memory["expiration_date"].as_str().and_then(|day| day.parse::<Day>().ok());
        let has_expired = expires.zip(self.today).is_some_and(|(last, today)| last < today);
        Ok((!has_expired && self.filter.selects(&memory)).then_some(memory))
    }

    /// Goes through a whole space, a page at a time.
    pub fn scan(&self, space: &Space) -> Result<Scanned> {
        let (mut selected, mut others, mut replaced) = (Vec::new(), Vec::new(), HashSet::new());
        let mut page = Page::default();
        (page.limit, page.newest_first) = (1000, true);
        loop {
            let found = space.list(&sagwan_core::Filter::default(), &page)?;
            for entry in &found.entries {
                replaced.extend(entry.replaces);
                match self.take(space, entry)? {
                    Some(_) => selected.push((entry.at.instant(), entry.id)),
                    None => others.push(entry.id),
                }
            }
            page.cursor = found.next;
            if page.cursor.is_none() {
                selected.retain(|(_, id)| !replaced.contains(id));
                return Ok(Scanned { selected, is_all: others.iter().all(|id| replaced.contains(id)) });
            }
        }
    }
}

pub(super) struct Scanned {
    /// The latest version of each selected memory, newest first.
    pub selected: Vec<(Timestamp, Id)>,
    /// Whether the space has no other memory.
    pub is_all: bool,
}
