//! The limits of a body and of an entry, and that what is stored can be imported again.

use sagwan_core::{NewClaim, NewEntry, Verb};
use serde_json::{Value, json};

use crate::running::{Client, Running};

fn repeated(item: &str, times: usize) -> String {
    format!("[{}{item}]", format!("{item},").repeat(times - 1))
}

/// Exports the space `a`, and imports that into `b`.
#[track_caller]
fn assert_round_trip(client: &Client, records: u64) {
    let export = |space| client.send(&format!("GET /api/spaces/{space}/export"), Value::Null).text;
    let exported = export("a");
    let report = client.send_with("POST /api/spaces/b/import", &[], &exported);
    assert_eq!(report.json["added"], records, "{}", report.text);
    assert!(export("b") == exported);
}

#[test]
fn too_many_values_are_refused_on_every_route_before_they_are_parsed() {
    let server = Running::start();
    let client = server.owner();
    // Each body ends in a fault of syntax, which only a parser would find.
    let chain = format!("{}{}", "[".repeat(50), "]".repeat(50));
    for bulk in
        [repeated("0", 120_001), repeated("{}", 120_001), repeated(r#""""#, 120_001), repeated(&chain, 2401)]
    {
        for (route, field) in [
            ("POST /api/spaces/a/entries", "meta"),
            ("POST /api/spaces/a/recall", "without"),
            ("POST /api/spaces/a/import?format=json", "meta"),
            ("GET /api/spaces/a/stats", "unknown"),
            ("POST /memories", "messages"),
            ("POST /v3/memories/search/", "filters"),
            ("PUT /v1/batch/", "memories"),
            ("POST /memory/add", "unknown"),
            ("POST /mcp", "params"),
        ] {
            let answer =
                client.send_with(route, &[], &format!(r#"{{"text": "x", "{field}": {bulk}, oops}}"#));
            assert!(answer.status == 413 && answer.text.contains("too many values"), "{route}: {answer:?}");
        }
    }
    let textless = format!(r#"{{"bulk": {}, oops}}"#, repeated("0", 120_001));
    assert_eq!(client.send_with("POST /api/spaces/a/import?format=json", &[], &textless).status, 413);
    assert_eq!(client.get("/api/spaces")["spaces"], json!([]));
}

#[test]
fn the_largest_meta_is_stored_and_imported_again_and_one_more_value_is_refused() {
    let server = Running::start();
    let client = server.owner();
    let entry = |values: usize| format!(r#"{{"text": "x", "meta": {}}}"#, repeated("[]", values - 1));
    for route in ["POST /api/spaces/a/entries", "POST /api/spaces/a/import"] {
        let refused = client.send_with(route, &[], &entry(NewEntry::MAX_VALUES + 1));
        assert!(refused.status == 413 && refused.text.contains("100000 JSON values"), "{refused:?}");
    }
    assert_eq!(client.send_with("POST /api/spaces/a/entries", &[], &entry(NewEntry::MAX_VALUES)).status, 200);
    // Commas and brackets in a string are no values.
    client.ok("POST /api/spaces/a/entries", json!({ "text": "y", "meta": "\\\",[{".repeat(250_000) }));
    assert_round_trip(&client, 2);
}

#[test]
fn an_export_with_a_meta_that_only_an_earlier_release_could_store_is_imported() {
    let server = Running::start();
    let client = server.owner();
    client.ok("POST /api/spaces/old/entries", json!({ "text": "x", "meta": "BULK" }));
    let export = client.send("GET /api/spaces/old/export", Value::Null).text;
    let old = export.replace("\"BULK\"", &repeated("0", 1_001_000));
    assert_eq!(client.send_with("POST /api/spaces/a/import", &[], &old).json["added"], 1);
    let again = client.send("GET /api/spaces/a/export", Value::Null).text;
    assert!(again.contains(&repeated("0", 1_001_000)));

    let never_stored = export.replace("\"BULK\"", &repeated("0", 4_300_000));
    assert_eq!(client.send_with("POST /api/spaces/c/import", &[], &never_stored).status, 413);
}

#[test]
fn what_masking_has_made_longer_than_its_limit_is_imported_again() {
    let server = Running::start();
    let (client, space) = (server.owner(), server.memory.space("a"));
    let filled = |bytes: usize| {
        let secret = "postgres://kim:hunter2x@db/shop ";
        secret.to_owned() + &"-".repeat(bytes - secret.len())
    };
    let id = space.add(NewEntry::new(filled(NewEntry::MAX_BYTES))).unwrap().id;
    assert!(space.versions(id).unwrap()[0].text.len() > NewEntry::MAX_BYTES);
    let claimed = space.claim(NewClaim::new(Verb::Set, filled(256), "database", "shop")).unwrap();
    assert!(claimed.claim.subject.len() > 256);
    assert_round_trip(&client, 2);
}

#[test]
fn metadata_that_is_copied_into_many_messages_counts_as_often() {
    let server = Running::start();
    let messages = vec![json!({ "role": "user", "content": "x" }); 1000];
    let add = json!({ "user_id": "a", "messages": messages, "metadata": { "bulk": vec![0; 2000] } });
    let refused = server.owner().send("POST /memories", add);
    assert_eq!((refused.status, &refused.json["error"]["field"]), (413, &json!("metadata")));
}

#[test]
fn a_string_longer_than_an_entry_is_refused_before_it_is_parsed_however_it_is_escaped() {
    let server = Running::start();
    let client = server.owner();
    let unclosed = format!(r#"{{"{}"#, "x".repeat(NewEntry::MAX_BYTES + 1));
    for route in ["POST /api/spaces/a/entries", "POST /search", "POST /memory/add", "POST /mcp"] {
        let refused = client.send_with(route, &[], &unclosed);
        assert!(refused.status == 413 && refused.text.contains("8 MiB"), "{route}: {refused:?}");
    }
    let escaped = format!(r#"{{"text": "x", "meta": "{}"}}"#, r"\u00e9".repeat(NewEntry::MAX_BYTES / 4));
    assert_eq!(client.send_with("POST /api/spaces/a/entries", &[], &escaped).status, 200);
}

#[test]
fn more_large_bodies_than_fit_in_memory_wait_their_turn() {
    let server = Running::with(|options| options.timeout = std::time::Duration::from_secs(600));
    let client = server.owner();
    let body = format!(r#"{{"text": "x", "unknown": "{}"}}"#, "-".repeat(7 << 20));
    std::thread::scope(|threads| {
        for _ in 0..16 {
            threads.spawn(|| {
                let answer = client.send_with("POST /api/spaces/a/entries", &[], &body);
                assert_eq!(answer.json["error"]["field"], "unknown", "{answer:?}");
            });
        }
    });
}
