//! The web page, whose source is in `web/page`. It holds no data, so it is served without a key.

use axum::Router;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::routing::get;

/// The browser tests read the same file.
const POLICY: &str = include_str!("../web/policy.txt").trim_ascii();

/// Pairs each file's route with its content.
macro_rules! embed {
    ($($name:literal,)*) => {
        &[$((concat!("/page/", $name), include_str!(concat!("../web/page/", $name)))),*]
    };
}

const INDEX: (&str, &str) = ("/", include_str!("../web/page/index.html"));

/// A browser test fails if a file of the folder is missing here.
const FILES: &[(&str, &str)] = embed![
    "address.js",
    "api.js",
    "dom.js",
    "header.js",
    "icon.svg",
    "language.js",
    "main.js",
    "parts/claim.js",
    "parts/controls.js",
    "parts/dialog.js",
    "parts/entry-actions.js",
    "parts/entry.js",
    "parts/failure.js",
    "parts/layout.js",
    "parts/region.js",
    "parts/sample.js",
    "samples/claims.en.jsonl",
    "samples/claims.ko.jsonl",
    "samples/history.en.jsonl",
    "samples/history.ko.jsonl",
    "session.js",
    "settings.js",
    "steps.js",
    "styles/base.css",
    "styles/parts.css",
    "styles/timeline.css",
    "styles/views.css",
    "views/entry-context.js",
    "views/entry.js",
    "views/import.js",
    "views/ledger.js",
    "views/overview.js",
    "views/recall.js",
    "views/review.js",
    "views/sign-in.js",
    "views/spaces.js",
    "views/timeline-chart.js",
    "views/timeline-claims.js",
    "views/timeline-scale.js",
    "views/timeline.js",
    "views/transfer.js",
    "views/welcome.js",
    "words/en.js",
    "words/ko.js",
];

pub(crate) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    FILES.iter().chain([&INDEX]).fold(Router::new(), |router, &(path, content)| {
        let headers = [(CONTENT_TYPE, media_type(path)), (CONTENT_SECURITY_POLICY, POLICY)];
        router.route(path, get((headers, content)))
    })
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit_once('.') {
        None => "text/html; charset=utf-8",
        Some((_, "js")) => "text/javascript; charset=utf-8",
        Some((_, "css")) => "text/css; charset=utf-8",
        Some((_, "svg")) => "image/svg+xml",
        Some(_) => "text/plain; charset=utf-8",
    }
}
