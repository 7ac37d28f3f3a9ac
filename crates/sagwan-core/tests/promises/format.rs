//! Format 2 holds all that it lists, on both stores.

use sagwan_core::{Config, FactsQuery, Memory, NewClaim, Selection, Source, Space, Status, Verb};
use serde_json::{Value, json};

use crate::scratch::{Scratch, exported};

/// A line of an export whose id is one digit repeated.
fn record(kind: &str, digit: char, version: u8, fields: Value) -> Value {
    let mut record = json!({"type": kind, "v": version, "id": id(digit), "source": "user", "channel": "cli",
        "at": "2026-03-04T09:00:00+09:00", "at_basis": "given", "stored_at": "2026-03-04T00:00:00Z"});
    fields.as_object().into_iter().flatten().for_each(|(name, value)| record[name] = value.clone());
    record
}

fn id(digit: char) -> String {
    digit.to_string().repeat(32)
}

fn round_trip(space: &Space, records: &[Value]) -> Vec<Value> {
    let file = Vec::from_iter(records.iter().map(Value::to_string)).join("\n");
    space.import_from("export.jsonl", file.as_bytes(), &Default::default()).expect("an import");
    exported(space).iter().map(|line| serde_json::from_str(line).expect("JSON")).collect()
}

fn reserved_fields_are_kept_and_erased_with_their_entry(space: &Space) {
    let records = [
        record(
            "entry",
            '1',
            2,
            json!({"text": "Yes, 30 seats", "speaker_zone": "Asia/Seoul", "note_id": id('a')}),
        ),
        record(
            "claim",
            '2',
            2,
            json!({"verb": "set", "subject": "Mina", "attribute": "order", "value": "seats",
            "cites": [id('1')], "amount": {"number": "30.10", "unit": "seat"}, "agreed": true}),
        ),
        record("rule", '3', 2, json!({"entry": id('1'), "stands": false})),
        record("cue", '4', 2, json!({"entry": id('1'), "situations": ["renewing the licence"]})),
    ];
    assert_eq!(round_trip(space, &records), records);
    space.forget(&Selection::Ids(vec![id('1').parse().expect("an id")]), false).expect("an erasure");
    assert_eq!(Vec::from_iter(round_trip(space, &records).iter().map(|left| &left["type"])), ["erasure"]);
}

#[test]
fn sqlite_holds_the_reserved_fields() {
    let scratch = Scratch::new();
    reserved_fields_are_kept_and_erased_with_their_entry(&scratch.space());
}

#[cfg(unix)]
#[test]
fn postgres_holds_the_reserved_fields() {
    let Some(database) = crate::database::Database::start() else { return };
    reserved_fields_are_kept_and_erased_with_their_entry(
        &Memory::open(Config::new(database.url())).unwrap().space("a"),
    );
}

#[test]
fn a_field_that_format_1_did_not_know_is_not_taken_for_the_new_one_of_that_name() {
    let scratch = Scratch::new();
    let kept =
        round_trip(&scratch.space(), &[record("entry", '1', 1, json!({"text": "hello", "note_id": 7}))]);
    assert_eq!((&kept[0]["origin_note_id"], kept[0].get("note_id")), (&json!(7), None));
}

#[test]
fn a_cancellation_calls_off_a_plan_unless_an_agent_would_call_off_the_users() {
    let scratch = Scratch::new();
    let space = scratch.space();
    let claim = |verb, source, at: &str| {
        let mut claim = NewClaim::new(verb, "Mina", "trip", "Jeju");
        (claim.source, claim.at) = (Some(source), Some(at.parse().unwrap()));
        let status = space.claim(claim).unwrap().claim.status;
        (status, space.facts(&FactsQuery::default()).unwrap().plans.len())
    };
    assert_eq!(claim(Verb::Plan, Source::User, "2025-03-01"), (Status::Accepted, 1));
    assert_eq!(claim(Verb::Cancel, Source::Agent, "2025-03-02"), (Status::Pending, 1));
    assert_eq!(claim(Verb::Cancel, Source::User, "2025-03-03"), (Status::Accepted, 0));
    assert_eq!(claim(Verb::Plan, Source::User, "2025-03-04"), (Status::Accepted, 1));
}
