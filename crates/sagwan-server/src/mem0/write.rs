//! Adding, updating and deleting memories.

use axum::Json;
use sagwan_core::{Added, Day, Id, NewEntry, RoleContext, Source, Space, WrittenTime, without_recall};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value, json};

use super::item::{Item, Marks, time};
use super::owner::{Entity, locate};
use super::read::query_fields;
use super::selection::Selection;
use super::{Dialect, Mem0Call, PLAIN_EVENT, Reply};
use crate::call::Call;
use crate::failure::{Code, Failure, Result};
use crate::input::{from_value, parse_json};

/// The most messages of an add, and memories of a batch.
const MOST_AT_ONCE: usize = 1000;

#[derive(Deserialize)]
struct Add {
    messages: Vec<Message>,
    metadata: Option<Map<String, Value>>,
    timestamp: Option<WrittenTime>,
    expiration_date: Option<Day>,
}

#[derive(Deserialize)]
struct Message {
    role: String,
    #[serde(default)]
    content: Value,
    name: Option<String>,
}

impl Message {
    fn source(&self) -> Source {
        RoleContext::Application.source_of(&self.role).unwrap_or(Source::External)
    }

    /// Its words. Images and tool calls have none.
    fn text(&self) -> Option<String> {
        let parts = match &self.content {
            Value::Null => &[],
            Value::String(text) => return Some(text.clone()),
            Value::Array(parts) => parts.as_slice(),
            part @ Value::Object(_) => std::slice::from_ref(part),
            _ => return None,
        };
        Some(
            parts
                .iter()
                .filter_map(|part| part.as_str().or(part["text"].as_str()))
                .collect::<Vec<_>>()
                .join("\n"),
        )
    }
}

pub(super) async fn add(Mem0Call(mut call, dialect): Mem0Call) -> Reply {
    let fields: Value = call.json().await?;
    let ids = Entity::ALL.into_iter().map(|entity| id_in(&fields, entity)).collect::<Result<Vec<_>>>()?;
    let id = |entity: Entity| ids[entity as usize].clone();
    let (by, owner) = Entity::ALL
        .into_iter()
        .find_map(|entity| Some((entity, id(entity)?)))
        .ok_or_else(Entity::none_given)?;
    let (space, add) = (by.space(&owner, &call)?, from_value::<Add>(fields)?);
    within_limit("messages", add.messages.len())?;

    let marks = Marks {
        no_user: by != Entity::User,
        agent_id: id(Entity::Agent),
        app_id: id(Entity::App),
        expiration_date: add.expiration_date,
        ..Marks::default()
    };
    let meta = marks.with(add.metadata.unwrap_or_default())?;
    let shared_bytes = meta.to_string().len() + id(Entity::Run).map_or(0, |run| run.len());
    if shared_bytes.saturating_mul(add.messages.len()) > NewEntry::MAX_BYTES {
        let message =
            "the metadata is kept with each message, and comes to more than 8 MiB: send fewer at a time";
        return Err(Failure::new(Code::TooLarge, message).naming("metadata"));
    }
    let mut entries = Vec::new();
    for (at, message) in add.messages.into_iter().enumerate() {
        let misfit =
            || Failure::in_field(&format!("messages[{at}].content"), "expected a string or a list of parts");
        let mut entry = NewEntry::new(without_recall(&message.text().ok_or_else(misfit)?));
        entry.source = Some(message.source().min(space.ceiling()));
        (entry.at, entry.speaker) = (add.timestamp, message.name);
        (entry.session, entry.meta) = (id(Entity::Run), Some(meta.clone()));
        entries.extend((!entry.text.trim().is_empty()).then_some(entry));
    }
    let results = call.write(&space, move |space| store(space, entries)).await?;
    Ok(Json(match dialect {
        Dialect::OpenSource => json!({ "results": results }),
        Dialect::Hosted => {
            let event = results.first().map_or(json!(PLAIN_EVENT), |first| first["id"].clone());
            json!({ "status": "SUCCEEDED", "event_id": event, "results": results })
        }
    }))
}

/// An id may stand beside `filters` or in them.
fn id_in(fields: &Value, entity: Entity) -> Result<Option<String>> {
    let name = entity.field();
    match (&fields[name], &fields["filters"][name]) {
        (Value::Null, Value::Null) => Ok(None),
        (outer, inner) if outer != inner && !outer.is_null() && !inner.is_null() => {
            Err(Failure::in_field(name, "it differs from the one in filters"))
        }
        (Value::String(id), _) | (Value::Null, Value::String(id)) if !matches!(id.trim(), "" | "*") => {
            Ok(Some(id.clone()))
        }
        _ => Err(Failure::in_field(name, "expected a string that is neither empty nor *")),
    }
}

fn store(space: &Space, entries: Vec<NewEntry>) -> Result<Vec<Value>> {
    let result = |added: Added| {
        let memory = Item::read(space, added.id)?.to_json(space);
        let (id, text) = (&memory["id"], &memory["memory"]);
        Ok(json!({ "id": id, "memory": text, "data": { "memory": text }, "event": "ADD" }))
    };
    space.add_all(entries)?.into_iter().map(result).collect()
}

#[derive(Deserialize)]
struct Update {
    /// In a batch, which memory.
    memory_id: Option<String>,
    #[serde(alias = "data")]
    text: Option<String>,
    metadata: Option<Map<String, Value>>,
    timestamp: Option<WrittenTime>,
    /// A null takes the date away.
    #[serde(default, deserialize_with = "given")]
    expiration_date: Option<Option<Day>>,
}

fn given<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Option<Day>>, D::Error> {
    Option::deserialize(value).map(Some)
}

impl Update {
    fn apply(self, space: &Space, id: Id) -> Result<Value> {
        let Self { text, metadata, timestamp, expiration_date, .. } = self;
        if text.is_none() && metadata.is_none() && timestamp.is_none() && expiration_date.is_none() {
            return Err(Failure::in_field("text", "give it, or metadata, timestamp or expiration_date"));
        }
        let latest = Item::read(space, id)?.latest;
        let (mut marks, mut merged) = Marks::of(&latest);
        merged.extend(metadata.unwrap_or_default());
        marks.expiration_date = expiration_date.unwrap_or(marks.expiration_date);
        marks.updated_at = Some(time(space.memory().time(None)?));

        // New words are said now. The old ones keep the time against which their dates are read.
        let (is_reworded, text) = (text.is_some(), text.unwrap_or_else(|| latest.text.clone()));
        let mut entry = latest.corrected(text);
        entry.at = timestamp.or(entry.at.filter(|_| !is_reworded));
        entry.meta = Some(marks.with(merged)?);
        Ok(Item::read(space, space.add(entry)?.id)?.to_json(space))
    }
}

pub(super) async fn update(Mem0Call(mut call, _): Mem0Call) -> Reply {
    let (space, id) = locate(call.segment("id"), &call)?;
    let update: Update = call.json().await?;
    let mut memory = call.write(&space, move |space| update.apply(space, id)).await?;
    memory["message"] = "Memory updated successfully!".into();
    Ok(Json(memory))
}

pub(super) async fn delete(Mem0Call(mut call, _): Mem0Call) -> Reply {
    // Earlier versions always go too.
    call.query.take_all("delete_linked");
    let (space, id) = locate(call.segment("id"), &call)?;
    call.read(&space, move |space| erase(space, vec![Item::read(space, id)?.latest.id])).await?;
    Ok(Json(json!({ "message": "Memory deleted successfully!" })))
}

fn erase(space: &Space, ids: Vec<Id>) -> Result<()> {
    Ok(space.forget(&sagwan_core::Selection::Ids(ids), false).map(drop)?)
}

#[derive(Deserialize)]
struct Batch {
    memories: Vec<Update>,
}

/// The items of a batch, once all of them are known to exist within the key's reach.
async fn batch(call: &mut Call) -> Result<Vec<(Space, Id, Update)>> {
    let (Batch { memories }, mut items) = (call.json().await?, Vec::new());
    within_limit("memories", memories.len())?;
    for (at, item) in memories.into_iter().enumerate() {
        let missing = || Failure::in_field(&format!("memories[{at}].memory_id"), "this field is required");
        let (space, id) = locate(item.memory_id.as_deref().ok_or_else(missing)?, call)?;
        call.read(&space, move |space| Item::read(space, id)).await?;
        items.push((space, id, item));
    }
    Ok(items)
}

pub(super) async fn update_batch(Mem0Call(mut call, _): Mem0Call) -> Reply {
    let items = batch(&mut call).await?;
    let message = format!("Successfully updated {} memories", items.len());
    for (space, id, update) in items {
        call.write(&space, move |space| update.apply(space, id)).await?;
    }
    Ok(Json(json!({ "message": message })))
}

pub(super) async fn delete_batch(Mem0Call(mut call, _): Mem0Call) -> Reply {
    let items = batch(&mut call).await?;
    for of_one_space in items.chunk_by(|a, b| a.0.name() == b.0.name()) {
        let ids = of_one_space.iter().map(|&(_, id, _)| id).collect();
        call.read(&of_one_space[0].0, move |space| erase(space, ids)).await?;
    }
    Ok(Json(json!({ "message": format!("Successfully deleted {} memories", items.len()) })))
}

fn within_limit(field: &str, count: usize) -> Result<()> {
    if count > MOST_AT_ONCE {
        let message =
            format!("{field}: there are more than the limit of {MOST_AT_ONCE}: send fewer at a time");
        return Err(Failure::new(Code::TooLarge, message).naming(field));
    }
    Ok(())
}

pub(super) async fn delete_all(Mem0Call(mut call, dialect): Mem0Call) -> Reply {
    let mut fields = query_fields(&mut call, &Entity::ALL.map(Entity::field))?;
    for name in ["filters", "metadata"] {
        if let Some(text) = call.query.take_one(name)? {
            fields.insert(name.to_owned(), object_in(name, &text)?.into());
        }
    }
    if !call.json::<Map<String, Value>>().await?.is_empty() {
        return Err(Failure::in_field("filters", "this route takes them in the query, not in the body"));
    }
    erase_selected(call, dialect, &fields).await
}

pub(super) async fn delete_entity(Mem0Call(call, dialect): Mem0Call) -> Reply {
    let entity =
        Entity::deserialize(json!(call.segment("kind"))).map_err(|cause| Failure::in_field("type", cause))?;
    let fields = Map::from_iter([(entity.field().to_owned(), call.segment("name").into())]);
    erase_selected(call, dialect, &fields).await
}

/// JSON, or a dict as Python prints it, which is what Mem0's client puts in a query. Without escapes and
/// double quotes, the two differ only in their quotes.
fn object_in(field: &str, text: &str) -> Result<Map<String, Value>> {
    let json = if text.contains(['"', '\\']) { text.to_owned() } else { text.replace('\'', "\"") };
    let object = parse_json::<Map<String, Value>>(json.as_bytes()).ok().filter(|object| !object.is_empty());
    object.ok_or_else(|| {
        Failure::in_field(field, "it cannot be read, so nothing was deleted: pass user_id by itself")
    })
}

async fn erase_selected(mut call: Call, dialect: Dialect, fields: &Map<String, Value>) -> Reply {
    let selection = Selection { today: None, ..Selection::read(fields, &call, dialect)? };
    if call.only_space().is_none() && selection.filter.reach().is_some_and(|reach| reach.is_anyone) {
        return Err(Failure::in_field("filters", "a deletion must name whose memories go: * and ne do not"));
    }
    let mut deleted = 0;
    for space in selection.spaces(&mut call).await? {
        let selection = selection.clone();
        let erase_there = move |space: &Space| {
            let scanned = selection.scan(space)?;
            let count = scanned.selected.len();
            // To delete a user is to delete their facts too.
            if scanned.is_all && selection.filter.is_whole_users() {
                space.forget(&sagwan_core::Selection::All, false)?;
            } else if count > 0 {
                erase(space, scanned.selected.into_iter().map(|(_, id)| id).collect())?;
            }
            Ok(count)
        };
        deleted += call.read(&space, erase_there).await?;
    }
    let message = format!("Successfully deleted {deleted} memories");
    Ok(Json(json!({ "message": message, "deleted": deleted, "event_id": PLAIN_EVENT })))
}
