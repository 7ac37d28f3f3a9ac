//! Adding, listing, showing and correcting entries.

use axum::Json;
use sagwan_core::{Added, Day, EntryPage, Filter, Id, NewEntry, Shown, Source, WrittenTime};
use serde::Deserialize;
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};

use super::spaces::Paging;
use super::{InSpace, Reply};
use crate::failure::{Code, Failure};

/// A message to be remembered.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = NewEntry)]
struct EntryInput {
    /// What was said.
    #[schema(min_length = 1, example = "I take my latte with oat milk.")]
    text: String,
    /// When it was said. The default is now.
    at: Option<WrittenTime>,
    /// Whose word it is. The default is the key's ceiling.
    source: Option<Source>,
    /// Who said it.
    speaker: Option<String>,
    /// The conversation that it belongs to.
    session: Option<String>,
    /// What it applies to, such as a repository.
    scope: Option<String>,
    /// Its id in its origin. The same key and text are stored once, which makes a retry safe.
    key: Option<String>,
    /// The entry that this one corrects.
    replaces: Option<Id>,
    /// The caller's own data.
    meta: Option<Value>,
}

/// Remember one message, word for word
///
/// The answer comes once the entry is durable.
#[utoipa::path(
    post,
    path = "/api/spaces/{space}/entries",
    request_body = EntryInput,
    responses((status = 200, body = Added)),
)]
pub(super) async fn add_entry(InSpace(mut call, space): InSpace) -> Reply<Added> {
    let input: EntryInput = call.json().await?;
    let mut entry = NewEntry::new(input.text);
    (entry.at, entry.source, entry.speaker) = (input.at, input.source, input.speaker);
    (entry.session, entry.scope, entry.key) = (input.session, input.scope, input.key);
    (entry.replaces, entry.meta) = (input.replaces, input.meta);
    call.write(&space, move |space| Ok(Json(space.add(entry)?))).await
}

/// Conditions that an entry must all meet.
#[derive(Deserialize, IntoParams, ToSchema)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
#[schema(as = Filter)]
pub(super) struct FilterInput {
    /// Its text holds this, in any letter case or Unicode form.
    text: Option<String>,
    /// It belongs to this conversation.
    session: Option<String>,
    /// It has this scope.
    scope: Option<String>,
    /// It has this source.
    #[param(inline)]
    source: Option<Source>,
    /// It has this speaker.
    speaker: Option<String>,
    /// It was said on this day or later.
    #[schema(value_type = Option<String>, format = Date)]
    #[param(value_type = Option<String>, format = Date)]
    from: Option<Day>,
    /// It was said on this day or earlier.
    #[schema(value_type = Option<String>, format = Date)]
    #[param(value_type = Option<String>, format = Date)]
    to: Option<Day>,
    /// It was stored on this day or later.
    #[schema(value_type = Option<String>, format = Date)]
    #[param(value_type = Option<String>, format = Date)]
    stored_from: Option<Day>,
    /// It was stored on this day or earlier.
    #[schema(value_type = Option<String>, format = Date)]
    #[param(value_type = Option<String>, format = Date)]
    stored_to: Option<Day>,
    /// This import brought it.
    batch: Option<String>,
}

impl From<FilterInput> for Filter {
    fn from(input: FilterInput) -> Self {
        let mut filter = Self::default();
        (filter.text, filter.session, filter.scope) = (input.text, input.session, input.scope);
        (filter.source, filter.speaker, filter.batch) = (input.source, input.speaker, input.batch);
        (filter.from, filter.to) = (input.from, input.to);
        (filter.stored_from, filter.stored_to) = (input.stored_from, input.stored_to);
        filter
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Order {
    /// Start from the latest said, not the earliest.
    newest_first: Option<bool>,
}

/// List entries by the time said
#[utoipa::path(
    get,
    path = "/api/spaces/{space}/entries",
    params(FilterInput, Paging, Order),
    responses((status = 200, body = EntryPage)),
)]
pub(super) async fn list_entries(InSpace(mut call, space): InSpace) -> Reply<EntryPage> {
    let filter = call.query.take::<FilterInput>()?.into();
    let mut page = call.query.take::<Paging>()?.page()?;
    page.newest_first = call.query.take::<Order>()?.newest_first.unwrap_or_default();
    call.read(&space, move |space| Ok(Json(space.list(&filter, &page)?))).await
}

/// Show an entry, or any other record
#[utoipa::path(get, path = "/api/spaces/{space}/entries/{id}", responses((status = 200, body = Shown)))]
pub(super) async fn show(InSpace(mut call, space): InSpace) -> Reply<Shown> {
    let id = call.segment("id").to_owned();
    call.read(&space, move |space| Ok(Json(space.show(space.resolve(&id)?)?))).await
}

/// The right words for an entry.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Correction {
    /// What it should say.
    #[schema(min_length = 1)]
    text: String,
}

/// Correct an entry's text
///
/// This adds an entry that replaces the latest version, with the same time, source, speaker, session, scope and
/// meta. Earlier versions stay in the ledger until they are forgotten.
#[utoipa::path(
    put,
    path = "/api/spaces/{space}/entries/{id}",
    request_body = Correction,
    responses((status = 200, body = Added)),
)]
pub(super) async fn correct_entry(InSpace(mut call, space): InSpace) -> Reply<Added> {
    let (id, Correction { text }) = (call.segment("id").to_owned(), call.json().await?);
    call.write(&space, move |space| {
        let id = space.resolve(&id)?;
        let missing = || Failure::new(Code::NotFound, format!("there is no entry {id} in this space"));
        let latest = space.versions(id)?.pop().ok_or_else(missing)?;
        Ok(Json(space.add(latest.corrected(text))?))
    })
    .await
}
