//! The fields of a request. A handler takes those that it obeys, and what is left is refused by name.

use std::collections::HashMap;

use sagwan_core::Source;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::call::Call;
use crate::failure::{Failure, Result};
use crate::input::from_value;

/// What Mem0's clients may send with any call. A store is one project, and every call is done at once.
const BOOKKEEPING: [&str; 4] = ["org_id", "project_id", "version", "async_mode"];
/// Features of Mem0's that Sagwan lacks. A request may say that they are off.
const LACKING: [&str; 3] = ["enable_graph", "immutable", "explain"];

pub(super) struct Fields {
    /// What comes before a field's name in an error, such as `messages[2].`.
    prefix: String,
    values: Map<String, Value>,
}

impl Fields {
    pub fn new(prefix: impl Into<String>, values: Map<String, Value>) -> Self {
        Self { prefix: prefix.into(), values }
    }

    /// The body's fields, without those that change nothing on any route.
    pub async fn of_body(call: &mut Call) -> Result<Self> {
        let mut fields = Self::new("", call.json().await?);
        fields.discard(&BOOKKEEPING);
        fields.values.retain(|name, value| match name.as_str() {
            // It names the calling program, for Mem0's statistics. One of Sagwan's sources is meant as more.
            "source" => Source::deserialize(&*value).is_ok(),
            "output_format" => *value != "v1.1",
            name => !(LACKING.contains(&name) && *value == false),
        });
        Ok(fields)
    }

    /// Moves these query parameters among the fields, as strings.
    pub fn add_query(&mut self, call: &mut Call, names: &[&str]) -> Result<()> {
        for &name in names {
            if let Some(value) = call.query.take_one(name)?
                && self.values.insert(name.to_owned(), value.into()).is_some_and(|other| !other.is_null())
            {
                return Err(self.fault(name, "it is given in both the query and the body"));
            }
        }
        Ok(())
    }

    pub fn insert(&mut self, name: &str, value: Value) {
        self.values.insert(name.to_owned(), value);
    }

    /// Whether the field is there, even as a null.
    pub fn has(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    /// A null is as good as nothing: callers pass None for what they do not have.
    pub fn take_value(&mut self, name: &str) -> Option<Value> {
        self.values.shift_remove(name).filter(|value| !value.is_null())
    }

    pub fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>> {
        // Inside an object, so that an error's path starts with the name.
        let named = Map::from_iter(self.take_value(name).map(|value| (self.path(name), value)));
        Ok(from_value::<HashMap<String, T>>(named.into())?.into_values().next())
    }

    pub fn require<T: DeserializeOwned>(&mut self, name: &str) -> Result<T> {
        self.take(name)?.ok_or_else(|| self.fault(name, "this field is required"))
    }

    /// A list of objects.
    pub fn require_each(&mut self, name: &str) -> Result<Vec<Self>> {
        let items = self.require::<Vec<Map<String, Value>>>(name)?.into_iter().enumerate();
        Ok(items.map(|(at, values)| Self::new(format!("{}[{at}].", self.path(name)), values)).collect())
    }

    /// A field that has two names.
    pub fn take_either(
        &mut self,
        name: &'static str,
        other: &'static str,
    ) -> Result<Option<(&'static str, Value)>> {
        match (self.take_value(name), self.take_value(other)) {
            (Some(one), Some(another)) if one != another => {
                Err(self.fault(other, format!("it differs from {name}")))
            }
            (one, another) => Ok(one.map(|value| (name, value)).or(another.map(|value| (other, value)))),
        }
    }

    /// From a query it comes as text.
    pub fn take_flag(&mut self, name: &str) -> Result<bool> {
        let Some(value) = self.take_value(name) else { return Ok(false) };
        let flag = value.as_bool().or_else(|| value.as_str()?.to_ascii_lowercase().parse().ok());
        flag.ok_or_else(|| self.fault(name, "expected true or false"))
    }

    /// Drops fields that cannot change the result.
    pub fn discard(&mut self, names: &[&str]) {
        self.values.retain(|name, _| !names.contains(&name.as_str()));
    }

    pub fn refuse_rest(&self) -> Result<()> {
        match self.values.iter().find(|(_, value)| !value.is_null()) {
            Some((name, _)) => Err(self.fault(name, "Sagwan would ignore this field: leave it out")),
            None => Ok(()),
        }
    }

    pub fn fault(&self, name: &str, cause: impl std::fmt::Display) -> Failure {
        Failure::in_field(&self.path(name), cause)
    }

    fn path(&self, name: &str) -> String {
        format!("{}{name:.200}", self.prefix)
    }
}
