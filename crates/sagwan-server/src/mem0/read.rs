//! Searching, listing and getting memories.

use std::cmp::Reverse;
use std::ops::Range;

use axum::Json;
use sagwan_core::{Request, WrittenTime};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::item::Item;
use super::owner::{Entity, locate, not_found};
use super::selection::Selection;
use super::{Dialect, Mem0Call, PLAIN_EVENT, Reply};
use crate::call::Call;
use crate::failure::{Code, Failure, Result};
use crate::input::from_value;

const MOST_RESULTS: usize = 1000;

#[derive(Deserialize)]
struct Search {
    query: String,
    threshold: Option<f32>,
    reference_date: Option<WrittenTime>,
    /// Sagwan's own: also give `tool` and `external` text, which a caller would otherwise take for the user's.
    unverified: Option<bool>,
}

pub(super) async fn search(Mem0Call(mut call, dialect): Mem0Call) -> Reply {
    let fields: Map<String, Value> = call.json().await?;
    let selection = Selection::read(&fields, &call, dialect)?;
    let limit = count(&fields, &["top_k", "limit"], MOST_RESULTS)?.unwrap_or(10);
    let search: Search = from_value(fields.into())?;
    let mut request = Request::new(search.query);
    (request.now, request.trusted_only) = (search.reference_date, search.unverified != Some(true));
    request.include_expired = selection.today.is_none();

    let mut results = Vec::new();
    for space in selection.spaces(&mut call).await? {
        let (request, selection) = (request.clone(), selection.clone());
        let found = call.read(&space, move |space| {
            // An entry that cannot be read is let through, so that its failure is reported below.
            let found =
                space.find(&request, limit, |entry| !matches!(selection.take(space, entry), Ok(None)))?;
            let scored =
                found.iter().map(|found| Ok((found.score, Item::at(space, &found.entry)?.to_json(space))));
            scored.collect::<Result<Vec<_>>>()
        });
        results.extend(found.await?);
        results.sort_by(|a, b| b.0.total_cmp(&a.0));
        results.truncate(limit);
    }
    results.retain(|(score, _)| search.threshold.is_none_or(|least| *score >= least));
    let with_score = |(score, mut memory): (f32, Value)| {
        memory["score"] = score.into();
        memory
    };
    Ok(Json(json!({ "results": results.into_iter().map(with_score).collect::<Value>() })))
}

/// The hosted `get_all`.
pub(super) async fn page(Mem0Call(mut call, dialect): Mem0Call) -> Reply {
    let mut fields: Map<String, Value> = call.json().await?;
    fields.extend(query_fields(&mut call, &["page", "page_size"])?);
    let number = count(&fields, &["page"], usize::MAX / MOST_RESULTS)?.unwrap_or(1);
    let size = count(&fields, &["page_size"], MOST_RESULTS)?.unwrap_or(100);
    let (total, results) = list(&mut call, dialect, &fields, (number - 1) * size..number * size).await?;
    let link = |number| format!("/v3/memories/?page={number}&page_size={size}");
    Ok(Json(json!({
        "count": total,
        "next": (number * size < total).then(|| link(number + 1)),
        "previous": (number > 1).then(|| link(number - 1)),
        "results": results,
    })))
}

/// The open-source `get_all`, which has no pages.
pub(super) async fn first(Mem0Call(mut call, dialect): Mem0Call) -> Reply {
    let mut fields = query_fields(&mut call, &Entity::ALL.map(Entity::field))?;
    fields.extend(query_fields(&mut call, &["top_k", "limit", "show_expired"])?);
    let limit = count(&fields, &["top_k", "limit"], MOST_RESULTS)?.unwrap_or(100);
    Ok(Json(json!({ "results": list(&mut call, dialect, &fields, 0..limit).await?.1 })))
}

/// How many memories are selected, and those in `window` of them, newest first.
async fn list(
    call: &mut Call,
    dialect: Dialect,
    fields: &Map<String, Value>,
    window: Range<usize>,
) -> Result<(usize, Vec<Value>)> {
    let selection = Selection::read(fields, call, dialect)?;
    let (spaces, mut all) = (selection.spaces(call).await?, Vec::new());
    for space in &spaces {
        let selection = selection.clone();
        let scanned = call.read(space, move |space| selection.scan(space)).await?;
        all.extend(scanned.selected.into_iter().map(|(at, id)| (at, id, space)));
    }
    all.sort_by_key(|&(at, ..)| Reverse(at));
    let wanted = all.iter().take(window.end).skip(window.start);
    let wanted: Vec<_> = wanted.map(|&(_, id, space)| (id, space.clone())).collect();
    let Some(turn) = spaces.first() else { return Ok((0, Vec::new())) };
    let memories = call.read(turn, move |_| {
        let items = wanted.iter().map(|(id, space)| Ok(Item::read(space, *id)?.to_json(space)));
        // Another client may have deleted one since the scan.
        items.filter(|item| !matches!(item, Err(Failure { code: Code::NotFound, .. }))).collect()
    });
    Ok((all.len(), memories.await?))
}

pub(super) fn query_fields(call: &mut Call, names: &[&str]) -> Result<Map<String, Value>> {
    let mut fields = Map::new();
    for &name in names {
        fields.extend(call.query.take_one(name)?.map(|value| (name.to_owned(), value.into())));
    }
    Ok(fields)
}

/// A number from 1 to `most`, under the first of its `names` that is given. From a query it comes as text.
fn count(fields: &Map<String, Value>, names: &[&str], most: usize) -> Result<Option<usize>> {
    let given =
        names.iter().find_map(|name| Some((name, fields.get(*name).filter(|value| !value.is_null())?)));
    let Some((name, value)) = given else { return Ok(None) };
    match value.to_string().trim_matches('"').parse() {
        Ok(number) if (1..=most).contains(&number) => Ok(Some(number)),
        _ => Err(Failure::in_field(name, format!("it must be a whole number from 1 to {most}"))),
    }
}

pub(super) async fn get(Mem0Call(mut call, _): Mem0Call) -> Reply {
    let (space, id) = locate(call.segment("id"), &call)?;
    call.read(&space, move |space| Ok(Json(Item::read(space, id)?.to_json(space)))).await
}

pub(super) async fn history(Mem0Call(mut call, _): Mem0Call) -> Reply {
    let (space, id) = locate(call.segment("id"), &call)?;
    let versions = call.read(&space, move |space| Ok(space.versions(id)?)).await?;
    let first = versions.first().ok_or_else(not_found)?;
    let before = [None].into_iter().chain(versions.iter().map(|version| Some(&version.text)));
    let events = versions.iter().zip(before).map(|(version, old)| {
        let memory = Item { first: first.clone(), latest: version.clone() }.to_json(&space);
        json!({
            "id": version.id,
            "memory_id": memory["id"],
            "input": [],
            "old_memory": old,
            "new_memory": version.text,
            "event": if old.is_some() { "UPDATE" } else { "ADD" },
            "user_id": memory["user_id"],
            "metadata": memory["metadata"],
            "created_at": memory["created_at"],
            "updated_at": memory["updated_at"],
        })
    });
    Ok(Json(events.collect()))
}

/// An add's event has the id of its first memory, so any server can answer for it.
pub(super) async fn event(Mem0Call(mut call, _): Mem0Call) -> Reply {
    let (event, mut results) = (call.segment("id").to_owned(), Vec::new());
    if event != PLAIN_EVENT {
        let (space, id) = locate(&event, &call)?;
        results.push(call.read(&space, move |space| Ok(Item::read(space, id)?.to_json(space))).await?);
    }
    Ok(Json(json!({ "id": event, "status": "SUCCEEDED", "results": results })))
}
