//! What holds for every input: it has a limit, and nothing in it is ignored.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::scratch::{Scratch, failed, succeeded};

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// Feeds a command one line that has no end. Gives its error, and how many MiB it took first.
fn fed_without_end(scratch: &Scratch, args: &[&str]) -> (String, usize) {
    let mut command = scratch.command(args);
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().expect("the binary runs");
    let (mut stdin, mebibyte) = (child.stdin.take().expect("a pipe"), vec![b'x'; 1 << 20]);
    let taken = (0..64).take_while(|_| stdin.write_all(&mebibyte).is_ok()).count();
    drop(stdin);
    (failed(child.wait_with_output().expect("the binary ends")), taken)
}

#[test]
#[cfg(unix)]
fn an_endless_line_is_refused_at_a_stated_limit() {
    let scratch = Scratch::new();
    for (command, limit) in [
        ("recall --batch -", "8 MiB"),
        ("dates --batch -", "8 MiB"),
        ("erasures apply -", "8 MiB"),
        ("--store @/dev/stdin list", "64 KiB"),
        ("consolidate --dry-run --llm replay:. --prices /dev/stdin", "1 MiB"),
        ("setup codex", "nothing was changed"),
    ] {
        let (error, taken) = fed_without_end(&scratch, &words(command));
        assert!(error.contains(limit) && taken <= 9, "{command} took {taken} MiB: {error}");
    }
}

#[test]
fn a_batch_of_too_many_lines_is_refused() {
    let error = failed(Scratch::new().pipe(&words("recall --batch -"), "\n".repeat(1_000_001)));
    assert!(error.contains("1000000 lines"), "{error}");
}

#[test]
fn a_line_of_a_batch_is_answered_as_the_same_options_are() {
    let scratch = Scratch::new();
    for (text, option) in [("The kiln is fixed", "--scope=a"), ("The kiln is cold", "--scope=b")] {
        scratch.ok(&["add", text, option, "--at", "2025-03-04"]);
    }
    scratch.ok(&["add", "The kiln is sold", "--source", "external"]);
    let plain = scratch.json(&["recall", "kiln"]);
    for (mut line, options) in [
        (json!({"trusted_only": true, "budget": null}), "--trusted-only"),
        (json!({"budget": 24}), "--budget 24"),
        (json!({"max_chars": 55, "scope": "a"}), "--max-chars 55 --scope a"),
        (json!({"max_chars": 55, "scope": "b"}), "--max-chars 55 --scope b"),
        (json!({"min_relevance": 1}), "--min-relevance 1"),
        (json!({"explain": true, "without": ["kinds"]}), "--explain --without kinds"),
    ] {
        line["request"] = "kiln".into();
        let answer = succeeded(scratch.pipe(&words("recall --batch -"), line.to_string()));
        let answer: Value = serde_json::from_str(&answer).unwrap();
        assert_eq!(answer, scratch.json(&words(&format!("recall kiln {options}"))), "{line}");
        assert_ne!(answer, plain, "{line}");
    }
}

#[test]
fn a_field_of_a_batch_that_cannot_be_obeyed_is_refused_by_name() {
    let scratch = Scratch::new();
    for (command, line, named) in [
        ("recall", r#"{"request": "a", "trusted": true}"#, "\"trusted\""),
        ("recall", r#"{"request": "a", "trusted_only": "yes"}"#, "\"trusted_only\""),
        ("recall", r#"{"request": "a", "budget": 5, "max_chars": 5}"#, "\"max_chars\""),
        ("recall", r#"{"request": "a", "Request": "b"}"#, "duplicate field `request`"),
        ("recall", r#"{"request": "a", "without": ["luck"]}"#, "luck"),
        ("recall --trusted-only", r#"{"request": "a", "trusted_only": false}"#, "--trusted-only"),
        ("dates", r#"{"text": "today", "zone": "Asia/Seoul"}"#, "`zone`"),
    ] {
        let error = failed(scratch.pipe(&words(&format!("{command} --batch -")), line));
        assert!(error.contains("line 1") && error.contains(named), "{line}: {error}");
    }
}

#[test]
fn an_option_that_would_be_ignored_is_refused_by_name() {
    let scratch = Scratch::new();
    let entry = scratch.ok(&["add", "I live in Mapo", "--at", "2001-01-01"]);
    scratch.file("empty", "");
    for (command, named) in [
        ("recall kiln --missed 3", "--explain"),
        ("recall - --from -", "--from"),
        ("recall --batch - --from -", "--from"),
        ("facts --history --on 2025-01-01", "--on"),
        (&format!("fact set me home Mapo --entry {entry:.8} --at 2025-01-01"), "--at"),
        ("import --undo b --source tool", "--source"),
        ("import --undo b --scope shop", "--scope"),
        ("import empty --format md", "markdown"),
        ("consolidate --undo b --source user", "--source"),
        ("consolidate --undo b --max-usd 1", "--max-usd"),
        ("consolidate --dry-run --llm-url http://127.0.0.1:1", "--llm-url"),
        ("consolidate --dry-run --llm replay:. --llm-url http://127.0.0.1:1", "--llm-url"),
        ("setup claude-code --undo --yes --skip-tools", "--skip-tools"),
        ("eval run customers --messages 24 --histories 1 --repeats 3", "--repeats"),
        ("eval run customers --evidence --share-requests all", "--share-requests"),
        ("--space mina expire --older-than 1y --all-spaces", "--space"),
        ("reindex --all-spaces --space mina", "--space"),
        ("--space mina backup copy", "--space"),
        ("erasures --space mina export", "--space"),
        ("masking --set empty --space mina", "--space"),
        ("--json completions bash", "--json"),
    ] {
        let error = scratch.fails(&words(command));
        assert!(error.contains(named), "{command}: {error}");
    }
    assert_eq!(scratch.ok(&["export"]).lines().count(), 1);
}
