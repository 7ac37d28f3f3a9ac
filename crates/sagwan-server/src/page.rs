//! The web page. It holds no data, so it is served without a key.

use axum::Router;
use axum::response::Html;
use axum::routing::get;

const PAGE: &str = "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>Sagwan</title>\n\
    <h1>Sagwan</h1><p>The API is described in <a href=\"openapi.json\">openapi.json</a>.</p></html>\n";

pub(crate) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    Router::new().route("/", get(Html(PAGE)))
}
