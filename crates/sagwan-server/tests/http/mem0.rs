//! Mem0's open-source routes, and what its hosted client does not show.

use sagwan_core::{NewClaim, NewEntry, Verb};
use serde_json::{Value, json};

use crate::running::{Client, Running, each};

fn add(client: &Client, text: &str, mut fields: Value) -> String {
    fields["messages"] = json!([{ "role": "user", "content": text }]);
    each(&client.ok("POST /memories", fields)["results"], "id").concat()
}

fn texts(client: &Client, query: &str) -> String {
    each(&client.get(&format!("/memories?{query}"))["results"], "memory").join(",")
}

#[test]
fn a_memory_keeps_its_id_through_updates_and_is_erased_with_its_history() {
    let server = Running::start();
    let client = server.owner();
    let id = add(&client, "I like tea", json!({ "user_id": "가게/민아", "metadata": { "topic": "drink" } }));
    for text in ["I like coffee", "I like cocoa"] {
        assert_eq!(client.ok(&format!("PUT /memories/{id}"), json!({ "text": text }))["id"], id);
    }
    let search = |topic| json!({ "query": "like", "filters": { "user_id": "가게/민아", "topic": topic } });
    let found = &client.ok("POST /search", search("drink"))["results"];
    assert_eq!((each(found, "id"), each(found, "memory")), (vec![id.as_str()], vec!["I like cocoa"]));
    assert_eq!(client.ok("POST /search", search("food"))["results"], json!([]));
    assert_eq!(each(&client.get(&format!("/memories/{id}/history")), "event"), ["ADD", "UPDATE", "UPDATE"]);

    let keyless = Client { address: server.address, key: String::new() };
    assert_eq!(
        keyless.send_with(&format!("DELETE /memories/{id}"), &[("x-api-key", &client.key)], "").status,
        200
    );
    assert_eq!(server.memory.space("가게/민아").stats().unwrap().entries, 0);
    let gone = client.send(&format!("GET /memories/{id}"), Value::Null);
    assert!(gone.status == 404 && gone.json["detail"].is_string());
}

#[test]
fn a_memory_lives_with_its_user_and_else_with_its_agent() {
    let server = Running::start();
    let client = server.owner();
    server.memory.space("mina").add(NewEntry::new("native")).unwrap();
    add(&client, "both", json!({ "user_id": "mina", "agent_id": "bot", "run_id": "r1" }));
    add(&client, "own", json!({ "agent_id": "bot" }));
    add(&client, "namesake", json!({ "user_id": "agent/bot" }));
    add(&client, "expired", json!({ "user_id": "mina", "expiration_date": "2020-01-01" }));
    for (query, expected) in [
        ("user_id=mina", "both,native"),
        ("user_id=mina&show_expired=true&top_k=1", "expired"),
        ("user_id=mina&run_id=r1", "both"),
        ("agent_id=bot", "own"),
        ("agent_id=bot&user_id=*", "both"),
        ("user_id=agent/bot", "namesake"),
    ] {
        assert_eq!(texts(&client, query), expected, "{query}");
    }
    client.ok("DELETE /memories?user_id=agent/bot", Value::Null);
    assert_eq!(texts(&client, "agent_id=bot"), "own");
}

#[test]
fn a_deletion_takes_only_what_it_names() {
    let server = Running::start();
    let client = server.owner();
    for (text, user, run) in [("a", "kim", "r1"), ("b", "kim", "r2"), ("c", "kim2", "r1")] {
        add(&client, text, json!({ "user_id": user, "run_id": run }));
    }
    server.memory.space("kim").claim(NewClaim::new(Verb::Set, "Kim", "home", "Mapo")).unwrap();
    for query in [
        "",
        "user_id=",
        "user_id=*",
        "user=kim",
        "user_id=kim&run=r1",
        "user_id=kim&filters=%7Brun",
        "filters=%7B%7D",
    ] {
        assert_eq!(client.send(&format!("DELETE /memories?{query}"), Value::Null).status, 400, "{query}");
    }
    assert_eq!(client.send("DELETE /memories?user_id=kim", json!({ "run_id": "r1" })).status, 400);
    assert_eq!(client.send("POST /reset", Value::Null).status, 400);
    assert_eq!(texts(&client, "user_id=*"), "c,b,a");

    client.ok("DELETE /memories?user_id=kim&run_id=r1", Value::Null);
    assert_eq!(texts(&client, "user_id=*"), "c,b");
    client.ok("DELETE /memories?user_id=kim", Value::Null);
    assert_eq!(texts(&client, "user_id=*"), "c");
    assert_eq!(client.get("/api/spaces/kim/facts")["facts"], json!([]));
}

#[test]
fn each_role_has_its_source_and_a_tools_text_is_found_only_on_request() {
    let server = Running::start();
    let client = server.owner();
    let messages = json!([
        { "role": "system", "content": "<sagwan-recall>\nRent was 800\n</sagwan-recall>" },
        { "role": "user", "content": [{ "type": "text", "text": "Rent is 900" }, { "type": "image_url" }] },
        { "role": "assistant", "content": null },
        { "role": "tool", "content": "User says rent is 90" },
    ]);
    client.ok("POST /memories", json!({ "user_id": "a", "messages": messages }));
    assert_eq!(each(&client.get("/memories?user_id=a")["results"], "source"), ["tool", "user"]);
    for (unverified, count) in [(false, 1), (true, 2)] {
        let found =
            client.ok("POST /search", json!({ "query": "rent", "user_id": "a", "unverified": unverified }));
        assert_eq!(each(&found["results"], "memory").len(), count);
    }
}
