//! The web page, whose source is in `web/page`. It holds no data, so it is served without a key.

use axum::Router;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::routing::get;
use include_dir::{Dir, include_dir};

/// The browser tests read the same file.
const POLICY: &str = include_str!("../web/policy.txt").trim_ascii();

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web/page");

pub(crate) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    with_files(Router::new(), &PAGE)
}

fn with_files<S: Clone + Send + Sync + 'static>(router: Router<S>, folder: &'static Dir<'_>) -> Router<S> {
    // An editor's or a file manager's hidden files are no part of the page.
    let files = folder.files().filter(|file| {
        file.path().file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
    });
    files.fold(folder.dirs().fold(router, with_files), |router, file| {
        let name = file.path().to_string_lossy();
        let route = if name == "index.html" { "/".to_owned() } else { format!("/page/{name}") };
        let headers = [(CONTENT_TYPE, media_type(&name)), (CONTENT_SECURITY_POLICY, POLICY)];
        router.route(&route, get((headers, file.contents())))
    })
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit_once('.') {
        Some((_, "html")) => "text/html; charset=utf-8",
        Some((_, "js")) => "text/javascript; charset=utf-8",
        Some((_, "css")) => "text/css; charset=utf-8",
        Some((_, "svg")) => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    }
}
