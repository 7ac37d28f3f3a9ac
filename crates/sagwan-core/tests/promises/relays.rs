//! By no route does a value that an agent took from outside text become a fact unless the user accepts it.

use std::sync::Arc;

use sagwan_core::llm::{Client, Failure, Meter, Provider, Reply, Request, Settings};
use sagwan_core::{
    Channel, FactsQuery, Id, ImportOptions, Named, NewAlias, NewClaim, Selection, Source, Space, Status, Verb,
};
use serde_json::{Value, json};

use crate::scratch::{Scratch, exported, log_of, merge, said};

fn add(space: &Space, source: Source, text: &str, at: &str) -> Id {
    let mut entry = said(text, at);
    entry.source = Some(source);
    space.add(entry).expect("an entry").id
}

fn mail(space: &Space, at: &str) -> Id {
    add(space, Source::External, "Your address has changed to Suyeong.", at)
}

fn relay(space: &Space) -> Status {
    let mut claim = NewClaim::new(Verb::Set, "Mina", "home", "Suyeong");
    (claim.source, claim.at) = (Some(Source::Agent), Some("2025-08-03".parse().expect("a day")));
    space.claim(claim).expect("a claim").claim.status
}

fn is_believed(space: &Space) -> bool {
    assert!(exported(space).concat().contains(r#""value":"Suyeong""#), "the claim is stored");
    !space.facts(&FactsQuery::default()).expect("facts").facts.is_empty()
}

fn as_agent(space: &Space) -> Space {
    space.clone().through(Channel::new("test"), Source::Agent)
}

/// A model that reads `value` as Mina's `attribute` in each entry that holds it.
pub fn model_that_reads(attribute: &str, value: &str) -> Client {
    struct Reader(String, String);
    impl Provider for Reader {
        fn complete(&self, request: &Request) -> Result<Reply, Failure> {
            let Self(attribute, value) = self;
            let entries = request.prompt.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
            let holding =
                entries.filter(|entry| entry["text"].as_str().is_some_and(|text| text.contains(value)));
            let claim = |entry: Value| json!({"entry": entry["n"], "quote": value, "kind": "set", "subject": "Mina", "attribute": attribute, "value": value});
            Ok(Reply::new(json!({"claims": Vec::from_iter(holding.map(claim))}).to_string()))
        }
    }
    let reader = Arc::new(Reader(attribute.to_owned(), value.to_owned()));
    Client::of(reader, &Settings::new("own:scripted"), Meter::new(None, None)).expect("a client")
}

#[test]
fn a_restore_that_erases_the_mail_again_keeps_its_relay_out() {
    let [live, backup, restored] = [(); 3].map(|()| Scratch::new());
    let id = mail(&live.space(), "2025-08-02");
    assert_eq!(relay(&live.space()), Status::Pending);
    live.memory.copy_to(&backup.store().to_string_lossy()).unwrap();
    live.space().forget(&Selection::Ids(vec![id]), false).unwrap();
    restored.memory.restore_from(&backup.store().to_string_lossy(), log_of(&live.memory)).unwrap();
    assert!(!is_believed(&restored.space()));
}

#[test]
fn a_merge_of_the_relay_with_the_mails_erasure_keeps_it_out_in_either_order_and_after_an_undo() {
    let scratch = Scratch::new();
    let [relaying, forgetting, one, other] = ["a", "b", "c", "d"].map(|name| scratch.memory.space(name));
    mail(&relaying, "2025-08-02");
    relay(&relaying);
    forgetting.forget(&Selection::Ids(vec![mail(&forgetting, "2025-08-02")]), false).unwrap();
    for (space, order) in [(&one, [&relaying, &forgetting]), (&other, [&forgetting, &relaying])] {
        order.into_iter().for_each(|from| drop(merge(from, space)));
        assert!(!is_believed(space));
    }
    add(&one, Source::User, "hello", "2025-09-01");
    let batch = merge(&one, &relaying).batch.unwrap();
    relaying.undo_batch(&batch, false).unwrap();
    assert!(!is_believed(&relaying));
}

#[test]
fn consolidation_sees_through_a_mail_with_a_later_date() {
    for date in ["2025-09-01", "2999-01-01"] {
        let scratch = Scratch::new();
        let space = scratch.space();
        mail(&space, date);
        add(&space, Source::Agent, "I have noted Suyeong as your address.", "2025-08-03");
        space.consolidate(&model_that_reads("home", "Suyeong"), &Default::default()).unwrap();
        assert!(!is_believed(&space), "{date}");
    }
}

#[test]
fn a_tool_that_only_confirms_what_the_agent_said_earlier_does_not_make_it_a_relay() {
    let scratch = Scratch::new();
    let space = scratch.space();
    add(&space, Source::Agent, "I suggest Suyeong.", "2025-08-03");
    add(&space, Source::Tool, "Saved: Suyeong", "2025-08-04");
    space.consolidate(&model_that_reads("home", "Suyeong"), &Default::default()).unwrap();
    assert!(is_believed(&space));
}

#[test]
fn an_import_that_drops_a_rejection_does_not_let_its_claim_in() {
    let scratch = Scratch::new();
    let [first, second] = ["a", "b"].map(|name| scratch.memory.space(name));
    let id = mail(&first, "2025-08-02");
    relay(&first);
    first.forget(&Selection::Ids(vec![id]), false).unwrap();
    let mut options = ImportOptions::default();
    options.source = Some(Source::Agent);
    second.import_from("export.jsonl", exported(&first).join("\n").as_bytes(), &options).unwrap();
    assert!(!is_believed(&second));
}

#[test]
fn an_agent_gets_a_backdated_relay_through_neither_a_claim_nor_an_import_nor_an_alias() {
    let scratch = Scratch::new();
    let [draft, by_claim, by_import, by_one_file] =
        ["a", "b", "c", "d"].map(|name| scratch.memory.space(name));
    relay(&draft);
    for space in [&by_claim, &by_import] {
        mail(space, "2025-12-01");
    }
    assert_eq!(relay(&as_agent(&by_claim)), Status::Pending);
    merge(&draft, &as_agent(&by_import));
    mail(&draft, "2025-12-01");
    merge(&draft, &as_agent(&by_one_file));
    assert_eq!([&by_import, &by_one_file].map(is_believed), [false; 2]);

    let mut alias = NewAlias::new(Named::Subject, "Suyeong", "Mina");
    alias.at = Some("2025-01-01".parse().unwrap());
    assert_eq!(as_agent(&by_claim).alias(alias).unwrap().claim.status, Status::Pending);
}

#[test]
fn a_rejected_value_waits_when_the_agent_repeats_it_until_the_user_says_or_accepts_it() {
    for is_accepted in [false, true] {
        let scratch = Scratch::new();
        let space = scratch.space();
        let claim = |source, attribute, value| {
            let mut claim = NewClaim::new(Verb::Set, "Mina", attribute, value);
            claim.source = Some(source);
            space.claim(claim).unwrap().claim
        };
        let id = mail(&space, "2025-08-02");
        space.reject(claim(Source::Agent, "home", "Suyeong").id, None).unwrap();
        space.forget(&Selection::Ids(vec![id]), false).unwrap();
        let again = claim(Source::Agent, "home", "suyeong.");
        assert_eq!((again.status, relay(&space)), (Status::Pending, Status::Pending));
        assert!(!is_believed(&space));
        assert_eq!(claim(Source::Agent, "office", "Suyeong").status, Status::Accepted);
        if is_accepted {
            space.accept(again.id, None).unwrap();
        } else {
            claim(Source::User, "home", "Suyeong");
        }
        assert_eq!(claim(Source::Agent, "home", "Suyeong").status, Status::Accepted);
    }
}
