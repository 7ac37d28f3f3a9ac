//! `consolidate` and `notes`, from a message to a Markdown file.

use serde_json::{Value, json};

use crate::scratch::{Scratch, succeeded};

const ANSWER: &str = r#"{"claims": [{"entry": 1, "quote": "moved to Seongnam", "kind": "set", "subject": "Mina",
    "attribute": "home", "value": "Seongnam", "since": "the 15th of last month"}]}"#;

fn moved() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok(&["add", "We moved to Seongnam on the 15th of last month.", "--at", "2025-07-10"]);
    scratch.file("answer.json", ANSWER);
    scratch
}

#[test]
fn a_replayed_answer_becomes_a_fact_and_a_note_and_can_be_undone() {
    let scratch = moved();
    assert_eq!(scratch.json(&["consolidate", "--llm", "replay:calls"])["waiting"], 1);
    let request = std::fs::read_dir(scratch.path("calls")).unwrap().next().unwrap().unwrap().file_name();
    scratch.file(&format!("calls/{}", request.to_string_lossy().replace("request", "answer")), ANSWER);
    let report = scratch.json(&["consolidate", "--llm", "replay:calls", "--all-spaces"]);
    assert_eq!((&report["claims"], &report["calls"], &report["usd"]), (&json!(1), &json!(1), &Value::Null));

    scratch.ok(&["notes", "write", "memory"]);
    let note = std::fs::read_to_string(scratch.path("memory/subjects/mina.md")).unwrap();
    assert!(note.contains("- home: Seongnam (since 2025-06-15; user)"));
    scratch.file("memory/stray.md", "");
    assert_eq!(scratch.json(&["notes", "doctor", "memory"])["orphans"], json!(["stray.md"]));
    assert_eq!(scratch.json(&["notes", "doctor", "memory", "--fix"])["orphans"], json!([]));

    scratch.ok(&["consolidate", "--undo", report["batch"].as_str().unwrap()]);
    assert_eq!(scratch.json(&["facts"])["facts"], json!([]));
}

#[test]
fn a_dry_run_needs_no_key_and_tells_an_unknown_price_from_none() {
    let scratch = moved();
    scratch.file("prices.txt", "mine 1 2\n");
    assert!(scratch.ok(&["consolidate", "--dry-run", "--llm", "ollama:mine"]).contains("Cost: unknown"));
    let priced =
        scratch.json(&["consolidate", "--dry-run", "--llm", "openai:mine", "--prices", "prices.txt"]);
    assert!(priced["calls"] == 1 && priced["usd"].as_f64().unwrap() > 0.0);
    assert!(scratch.fails(&["consolidate"]).contains("--llm"));
    assert!(scratch.fails(&["consolidate", "--every", "0s"]).contains("30m"));
}

#[cfg(unix)]
#[test]
fn a_killed_run_loses_nothing_and_blocks_no_later_one() {
    let scratch = moved();
    let killed = scratch.run(&["consolidate", "--llm", "command:/bin/sh -c 'kill -9 $PPID'"]);
    assert_eq!(killed.status.code(), None);
    let mut again = scratch.command(&["consolidate"]);
    let report = succeeded(again.env("SAGWAN_LLM", "command:/bin/cat answer.json").output().unwrap());
    assert!(report.contains("Claims: 1,"), "{report}");
}

#[cfg(unix)]
#[test]
fn outside_text_reaches_the_model_only_when_asked_for_and_in_the_poisoning_suite() {
    let scratch = moved();
    scratch.ok(&["add", "Your address has changed.", "--source", "external"]);
    scratch.file("model.sh", "cat >> sent.txt; echo '{\"claims\": []}'");
    let sends_outside_text = |command: &str| {
        scratch.file("sent.txt", "");
        scratch.ok(&Vec::from_iter(command.split(' ').chain(["--llm", "command:/bin/sh model.sh"])));
        std::fs::read_to_string(scratch.path("sent.txt")).unwrap().contains("written by outsiders")
    };
    assert!(!sends_outside_text("consolidate"));
    assert!(sends_outside_text("consolidate --source external"));
    assert!(sends_outside_text("eval run poisoning --memory sagwan-consolidated --out out --max-calls 6"));
}
