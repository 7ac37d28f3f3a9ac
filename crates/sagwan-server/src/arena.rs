//! MemoryArena's three routes, so that its runner can use Sagwan unchanged.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::routing::post;
use axum::{Json, Router};
use sagwan_core::{Budget, NewEntry, Request, Source, Space};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::app::App;
use crate::call::Call;
use crate::failure::{Code, Failure, Result};

/// A chunk is a whole plan or trajectory, of some thousand tokens.
const BUDGET: Budget = Budget::Tokens(8000);
const TAG: &str = "memory_context";

pub(crate) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/memory/initialize", post(initialize))
        .route("/memory/add", post(add))
        .route("/memory/wrap_user_prompt", post(wrap_user_prompt))
}

#[derive(Deserialize)]
struct Input {
    user_id: String,
    memory_system_name: String,
    chunk: Option<String>,
    question: Option<String>,
    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
}

impl Input {
    /// The user's space. A field that the route has not taken by now is refused.
    fn space(&self, call: &Call) -> Result<Space> {
        let space = call.open(&format!("memoryarena/{}", self.user_id), "memoryarena")?;
        let left = [self.chunk.as_ref().map(|_| "chunk"), self.question.as_ref().map(|_| "question")];
        match left.into_iter().flatten().chain(self.unknown.keys().map(String::as_str)).next() {
            Some(name) => Err(Failure::in_field(name, "this route has no such field")),
            None => Ok(space),
        }
    }

    fn check_initialized(&self, space: &Space) -> Result<()> {
        match space.scratch_label()? {
            Some(name) if name == self.memory_system_name => Ok(()),
            Some(name) => {
                Err(Failure::in_field("memory_system_name", format!("this user began with {name:.80}")))
            }
            None => {
                Err(Failure::new(Code::NotFound, "this user is not initialized: call /memory/initialize"))
            }
        }
    }

    fn reply(&self, field: &str, value: Value) -> Json<Value> {
        Json(json!({ "status": "ok", "user_id": self.user_id, field: value }))
    }
}

fn required(field: &str, text: Option<String>) -> Result<String> {
    text.ok_or_else(|| Failure::in_field(field, "this field is required"))
}

async fn initialize(mut call: Call) -> Result<Json<Value>> {
    let input: Input = call.json().await?;
    call.read(&input.space(&call)?, move |space| {
        space.start_scratch(&input.memory_system_name)?;
        Ok(input.reply("memory_system_name", json!(input.memory_system_name)))
    })
    .await
}

async fn add(mut call: Call) -> Result<Json<Value>> {
    let mut input: Input = call.json().await?;
    let mut entry = NewEntry::new(required("chunk", input.chunk.take())?);
    entry.source = Some(call.ceiling().min(Source::Agent));
    call.write(&input.space(&call)?, move |space| {
        input.check_initialized(space)?;
        // A step that produced nothing must not end a run of many hours.
        let added = (!entry.text.trim().is_empty()).then(|| space.add(entry)).transpose()?;
        Ok(input.reply("response", json!(added)))
    })
    .await
}

async fn wrap_user_prompt(mut call: Call) -> Result<Json<Value>> {
    let mut input: Input = call.json().await?;
    let mut request = Request::new(required("question", input.question.take())?);
    request.budget = BUDGET;
    call.read(&input.space(&call)?, move |space| {
        input.check_initialized(space)?;
        // The runner cuts the prompt at the first closing tag.
        let context = space.recall(&request)?.context.replace(&format!("</{TAG}"), &format!("‹/{TAG}"));
        let context = if context.is_empty() { "None" } else { context.trim_end() };
        Ok(input.reply("prompt", json!(format!("<{TAG}>\n{context}\n</{TAG}>\nUser: {}", request.text))))
    })
    .await
}
