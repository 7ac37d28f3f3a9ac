//! About the server, and the caller.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use sagwan_core::Page;
use serde_json::{Value, json};

use super::Reply;
use crate::app::App;
use crate::call::Call;
use crate::failure::{Code, Failure, Result};

/// Whether the process answers
#[utoipa::path(get, path = "/health", security(()))]
pub(super) async fn health() -> Json<Value> {
    Json(json!({ "status": "ok", "version": env!("CARGO_PKG_VERSION") }))
}

/// Whether the store answers too
#[utoipa::path(get, path = "/ready", security(()))]
pub(super) async fn ready(State(app): State<Arc<App>>) -> Reply<Value> {
    let mut page = Page::default();
    page.limit = 1;
    if let Err(failure) = app.look_up(move |memory| memory.spaces("", &page)).await {
        // The cause may name a host or a path, and this route asks for no key.
        app.options.log.write("error", "not_ready", json!({ "message": failure.message }));
        return Err(Failure::new(Code::Unavailable, "the store does not answer: see the server's log"));
    }
    Ok(health().await)
}

/// Metrics for Prometheus
///
/// They cover the whole server, so a key for one space is refused.
#[utoipa::path(get, path = "/metrics", responses((status = 200, description = "Prometheus's text format", body = String)))]
pub(super) async fn metrics(call: Call) -> Result<impl IntoResponse> {
    call.query.refuse_rest()?;
    if call.only_space().is_some() {
        return Err(Failure::new(Code::Forbidden, "the metrics need a key that reaches every space"));
    }
    let app = &call.app;
    let page = app.metrics.render(&[
        (
            "requests_in_progress",
            "Requests that are arriving, waiting or running.",
            app.requests_in_progress(),
        ),
        ("workers_busy", "Workers that are running a request.", app.work.running()),
        ("imports_running", "Imports that are being read or stored.", app.imports.running()),
        ("spaces_to_index", "Spaces whose latest writes are yet to be indexed.", app.indexer.backlog()),
    ]);
    Ok(([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], page))
}

/// What the caller's key allows
#[utoipa::path(get, path = "/api/me")]
pub(super) async fn me(call: Call) -> Reply<Value> {
    call.query.refuse_rest()?;
    let (key, options) = (call.key.as_ref(), &call.app.options);
    let max_bytes = key.and_then(|key| key.max_bytes).map_or(u64::MAX, u64::from);
    Ok(Json(json!({
        "key_id": key.map(|key| &key.id),
        "name": key.and_then(|key| key.name.as_ref()),
        "ceiling": call.ceiling(),
        "only_space": call.only_space(),
        "default_space": call.default_space(),
        "per_minute": key.and_then(|key| key.per_minute).or(options.per_minute),
        "max_upload_bytes": options.max_upload.min(max_bytes),
        "now": call.app.memory().time(None)?,
        "version": env!("CARGO_PKG_VERSION"),
    })))
}
