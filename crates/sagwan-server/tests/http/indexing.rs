//! Embedding in the background.

use std::sync::mpsc;
use std::time::Duration;

use axum::{Json, Router};
use serde_json::{Value, json};

use crate::running::Running;

#[test]
fn what_is_written_by_any_route_is_embedded_before_anyone_recalls() {
    let (sender, embedded) = mpsc::channel();
    let endpoint = Router::new().fallback(async move |Json(request): Json<Value>| {
        let count = request["input"].as_array().map_or(1, Vec::len);
        let _ = sender.send(request["input"].to_string());
        let vectors = (0..count).map(|index| json!({ "index": index, "embedding": vec![0.125; 64] }));
        Json(json!({ "data": vectors.collect::<Value>() }))
    });
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let model = format!("http://{}/v1#mock", listener.local_addr().unwrap());
    runtime.spawn(async { axum::serve(listener, endpoint).await });

    let server = Running::with_model(&model, |_| ());
    let client = server.owner();
    let remember = json!({ "name": "remember", "arguments": { "text": "The fourth heron" } });
    for (route, body, word) in [
        ("POST /api/spaces/a/entries", json!({ "text": "The first heron" }), "first"),
        ("POST /api/spaces/b/import", json!({ "text": "The second heron" }), "second"),
        (
            "POST /memories",
            json!({ "user_id": "c", "messages": [{ "role": "user", "content": "A third" }] }),
            "third",
        ),
        (
            "POST /mcp",
            json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": remember }),
            "fourth",
        ),
    ] {
        client.ok(route, body);
        let mut inputs = std::iter::from_fn(|| embedded.recv_timeout(Duration::from_secs(60)).ok());
        assert!(inputs.any(|input| input.contains(word)), "{route}");
    }
}
