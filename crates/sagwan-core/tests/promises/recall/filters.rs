//! Filters are strict, and what does not fit is counted and can be asked for.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{bury, context, line, recall, request};
use crate::scratch::Scratch;

#[test]
fn each_filter_lets_through_only_what_meets_it_whether_or_not_all_fits() {
    let scratch = Scratch::new();
    let space = scratch.space();
    let entry = |text: &str, field: &str, value: Value| {
        let mut entry = line("03-01", text);
        entry[field] = value;
        entry
    };
    let others = (10..28).map(|n| line(&format!("02-{n}"), &format!("Invoice {n} is paid")));
    bury(
        &space,
        others.chain([
            entry("Invoice late", "at", json!("2025-04-02")),
            entry("Invoice early", "at", json!("2019-04-02")),
            line("03-01", "Invoice due on 9 May"),
            entry("Invoice scoped", "scope", json!("acme")),
            entry("Invoice in a talk", "session", json!("monday")),
            entry("Invoice spoken", "speaker", json!("Noor")),
            entry("Invoice by agent", "source", json!("agent")),
            entry("Invoice tagged", "meta", json!({"team": "red", "level": 2})),
        ]),
    );
    for (filter, wanted) in [
        (json!({"from": "2025-04-01"}), vec!["Invoice late"]),
        (json!({"to": "2020-01-01"}), vec!["Invoice early"]),
        (json!({"about": "2025-05"}), vec!["Invoice due on 9 May"]),
        (json!({"scope": "acme"}), vec!["Invoice scoped"]),
        (json!({"sessions": ["monday"]}), vec!["Invoice in a talk"]),
        (json!({"speaker": "Noor"}), vec!["Invoice spoken"]),
        (json!({"source": "agent"}), vec!["Invoice by agent"]),
        (json!({"meta": {"level": 2}}), vec!["Invoice tagged"]),
        (json!({"meta": {"level": 2}, "scope": "acme"}), vec![]),
    ] {
        for least in [None, Some(0.001)] {
            let mut asked = request("invoice", 400);
            (asked.filter, asked.min_relevance) = (serde_json::from_value(filter.clone()).unwrap(), least);
            let recalled = recall(&space, &asked).entries;
            assert_eq!(Vec::from_iter(recalled.iter().map(|shown| &shown.entry.text)), wanted, "{filter}");
            let found = space.find(&asked, 50, |_| true).unwrap();
            assert_eq!(Vec::from_iter(found.iter().map(|found| &found.entry.text)), wanted, "{filter}");
        }
    }
}

#[test]
fn a_filter_that_cannot_be_read_is_refused_by_name() {
    let scratch = Scratch::new();
    bury(&scratch.space(), []);
    let mut asked = request("invoice", 400);
    asked.filter.about = Some("whenever".to_owned());
    assert!(scratch.space().recall(&asked).unwrap_err().to_string().contains("about"));
}

#[test]
fn matches_that_do_not_fit_are_counted_and_come_on_later_pages() {
    let scratch = Scratch::new();
    let bought = (10..28).map(|n| line(&format!("06-{n}"), &format!("I bought gadget{n} at Oakmart")));
    bury(&scratch.space(), bought);
    let (mut asked, mut seen) = (request("What did I buy at Oakmart?", 400), BTreeSet::new());
    for page in 1..=5 {
        asked.page = page;
        let answer = recall(&scratch.space(), &asked);
        let matches = answer.entries.iter().filter(|shown| shown.entry.text.contains("Oakmart"));
        matches.for_each(|shown| assert!(seen.insert(shown.entry.id), "shown twice"));
        assert_eq!(answer.omitted, 18 - seen.len(), "{}", answer.context);
        let note = format!("left out: {}. They are on page {}", answer.omitted, page + 1);
        assert_eq!(answer.context.contains(&note), answer.omitted > 0);
    }
    assert_eq!(seen.len(), 18);
}

#[test]
fn a_request_that_matches_nothing_gets_next_to_nothing() {
    let scratch = Scratch::new();
    bury(&scratch.space(), []);
    let shown = context(&scratch.space(), "What is the boiling point of tungsten?", 8000);
    assert!(shown.len() < 400, "{shown}");
}

#[test]
fn records_that_a_sum_needs_are_counted_when_the_request_shares_only_one_word_with_them() {
    let scratch = Scratch::new();
    bury(
        &scratch.space(),
        (10..28).map(|n| line(&format!("06-{n}"), &format!("Paid {n} euros for the ferry"))),
    );
    let answer = recall(&scratch.space(), &request("How much have I spent on the ferry in total?", 500));
    assert!(answer.omitted > 0);
    assert_eq!(answer.context.matches("ferry").count() + answer.omitted, 18, "{}", answer.context);
}
