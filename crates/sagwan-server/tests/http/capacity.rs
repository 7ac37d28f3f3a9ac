//! Limits, slow clients, shutdown, and what an operator sees.

use std::net::TcpStream;
use std::num::{NonZeroU32, NonZeroU64};
use std::time::Duration;

use sagwan_server::Log;
use serde_json::{Value, json};

use crate::running::{Running, finish};

const ENTRY: &str = r#"{"text": "late"}"#;

#[test]
fn past_its_capacity_the_server_says_when_to_retry_and_then_recovers() {
    let server = Running::with(|options| options.max_requests = 2);
    let client = server.owner();
    let slow = [(); 2].map(|()| client.begin("/api/spaces/a/entries", ENTRY.len()));
    let refused = client.send("GET /api/me", Value::Null);
    assert_eq!((refused.status, refused.headers["retry-after"].to_str().unwrap()), (503, "1"));
    client.get("/health");
    let statuses = slow.map(|stream| finish(stream, ENTRY)[..12].to_owned());
    assert_eq!(statuses, ["HTTP/1.1 200"; 2]);
    assert_eq!(client.get("/api/spaces/a/stats")["entries"], 2);
}

#[test]
fn one_spaces_uploads_keep_no_other_from_importing() {
    let server = Running::start();
    let client = server.owner();
    let _uploads = [(); 4].map(|()| client.begin("/api/spaces/busy/import", 1000));
    assert_eq!(client.send_with("POST /api/spaces/busy/import", &[], ENTRY).status, 429);
    assert_eq!(client.send_with("POST /api/spaces/calm/import", &[], ENTRY).json["added"], 1);
    client.ok("POST /api/spaces/busy/recall", json!({ "request": "x" }));
}

#[test]
fn one_keys_slow_requests_leave_room_for_other_keys() {
    let server = Running::with(|options| options.max_requests = 8);
    let (noisy, quiet) = (server.limited("a", sagwan_core::Source::User), server.owner());
    let _slow = [(); 2].map(|()| noisy.begin("/api/spaces/a/entries", 1000));
    assert_eq!(noisy.send("GET /api/me", Value::Null).status, 429);
    quiet.get("/api/me");
}

#[test]
fn each_key_has_its_own_limits_of_rate_and_size() {
    let server = Running::start();
    let slow = server.client(|key| key.per_minute = NonZeroU32::new(1));
    slow.get("/api/me");
    let refused = slow.send("GET /v1/ping/", Value::Null);
    assert_eq!(refused.status, 429);
    assert!((2..=60).contains(&refused.headers["retry-after"].to_str().unwrap().parse::<u32>().unwrap()));

    let small = server.client(|key| key.max_bytes = NonZeroU64::new(ENTRY.len() as u64));
    for route in ["POST /api/spaces/a/entries", "POST /api/spaces/a/import"] {
        assert_eq!(small.send_with(route, &[], ENTRY).status, 200);
        assert_eq!(small.send_with(route, &[], &format!("{ENTRY} ")).status, 413);
        assert_eq!(
            small.send_with(route, &[("transfer-encoding", "chunked")], &format!("{ENTRY} ")).status,
            413
        );
    }
}

#[test]
fn a_client_that_stalls_is_dropped_and_nothing_of_it_is_stored() {
    let server = Running::with(|options| options.timeout = Duration::from_secs(2));
    let client = server.owner();
    let in_head = TcpStream::connect(server.address).unwrap();
    in_head.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let answer = finish(client.begin("/api/spaces/a/import", 1000), &format!("{ENTRY}\n"));
    assert!(answer.starts_with("HTTP/1.1 408"), "{answer}");
    assert!(!std::io::read_to_string(in_head).unwrap().contains("200"));
    assert_eq!(client.get("/api/spaces/a/stats")["entries"], 0);
}

#[test]
fn a_shutdown_lets_a_request_in_progress_finish() {
    let mut server = Running::start();
    let stream = server.owner().begin("/api/spaces/a/entries", ENTRY.len());
    server.stop.take();
    std::thread::sleep(Duration::from_millis(100));
    assert!(finish(stream, ENTRY).starts_with("HTTP/1.1 200"));
    assert_eq!(server.memory.space("a").stats().unwrap().entries, 1);
}

#[test]
fn many_writers_at_once_lose_nothing() {
    let server = Running::start();
    let client = server.owner();
    std::thread::scope(|threads| {
        for _ in 0..64 {
            threads.spawn(|| {
                client.ok("POST /api/spaces/a/entries", json!({ "text": "the same words" }));
                client.ok("POST /api/spaces/a/recall", json!({ "request": "words" }));
            });
        }
    });
    assert_eq!(client.get("/api/spaces/a/stats")["entries"], 64);
}

#[test]
fn neither_the_log_nor_the_metrics_hold_text_keys_or_names() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let server = Running::with(|options| {
        (options.log, options.log_requests) = (Log::to(file.reopen().unwrap()), true)
    });
    let client = server.owner();
    client.ok("POST /api/spaces/plumquartz/entries", json!({ "text": "plumquartz" }));
    client.send("POST /api/spaces/plumquartz/entries", json!({ "text": "x", "at": "plumquartz" }));
    client.get("/api/spaces/-/entries?space=plumquartz&text=plumquartz");
    client.send("GET /plumquartz", Value::Null);
    let metrics = client.send("GET /metrics", Value::Null).text;
    drop(server);

    let log = std::fs::read_to_string(file.path()).unwrap();
    let statuses =
        log.lines().filter_map(|line| serde_json::from_str::<Value>(line).unwrap()["status"].as_u64());
    assert_eq!(statuses.collect::<Vec<_>>(), [200, 400, 200, 404, 200]);
    let route = r#"method="POST",route="/api/spaces/{space}/entries""#;
    assert!(metrics.contains(&format!("sagwan_requests_total{{{route},status=\"400\"}} 1\n")), "{metrics}");
    assert!(metrics.contains(&format!("sagwan_request_seconds_bucket{{{route},le=\"+Inf\"}} 2\n")));
    for text in [log, metrics] {
        assert!(!text.contains("plumquartz") && !text.contains(&client.key), "{text}");
    }
}
