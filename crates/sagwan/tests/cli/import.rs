//! `import`.

use std::process::Stdio;

use serde_json::json;

use crate::scratch::{Scratch, failed, succeeded};

fn history(lines: usize) -> String {
    (0..lines)
        .map(|n| json!({"text": format!("line {n}"), "at": 1_772_600_700 + n}).to_string() + "\n")
        .collect()
}

#[test]
fn stdin_and_a_file_give_the_same_entries_and_the_batch_takes_them_back() {
    let scratch = Scratch::new();
    scratch.file("history.jsonl", history(3));
    assert!(scratch.ok(&["import", "history.jsonl", "--dry-run"]).contains("user: line 2"));
    let report = scratch.json(&["import", "history.jsonl"]);
    assert_eq!((&report["added"], &report["skipped"]), (&json!(3), &json!(0)));
    assert!(succeeded(scratch.pipe(&["import", "-"], history(4))).starts_with("Added 1, skipped 3"));

    scratch.ok(&["import", "--undo", report["batch"].as_str().unwrap()]);
    assert_eq!(scratch.ok(&["export"]).lines().count(), 1);
}

#[test]
fn the_environments_ceiling_lowers_a_file_and_cannot_be_raised() {
    let scratch = Scratch::new();
    scratch.file("a.jsonl", r#"{"text":"Rent is 90","source":"user"}"#);
    let run = |args: &[&str]| scratch.command(args).env("SAGWAN_CEILING", "tool").output().unwrap();
    assert!(failed(run(&["import", "a.jsonl", "--source", "user"])).contains("ceiling"));
    succeeded(run(&["import", "a.jsonl"]));
    assert_eq!(scratch.json(&["export"])["source"], "tool");
}

#[test]
fn a_transcript_is_scoped_by_the_git_remote_of_its_working_folder() {
    let scratch = Scratch::new();
    std::fs::create_dir_all(scratch.path("kiln/.git")).unwrap();
    scratch.file("kiln/.git/config", "[remote \"origin\"]\nurl = https://bora:secret@example.com/kiln.git\n");
    let message = json!({"role": "user", "content": "Always fire at cone 6."});
    scratch.file(
        "t.jsonl",
        json!({"type": "user", "uuid": "u1", "cwd": scratch.path("kiln/src"), "message": message})
            .to_string(),
    );
    scratch.ok(&["import", "t.jsonl"]);
    assert_eq!(scratch.json(&["export"])["scope"], "example.com/kiln");
}

#[test]
fn an_import_that_is_killed_midway_is_completed_by_running_it_again() {
    const LINES: usize = 30_000;
    let scratch = Scratch::new();
    scratch.file("history.jsonl", history(LINES));
    let mut import = scratch.command(&["import", "history.jsonl"]).stdout(Stdio::null()).spawn().unwrap();
    while scratch.json(&["list", "--limit", "1"])["entries"][0].is_null() {
        assert!(import.try_wait().unwrap().is_none_or(|status| status.success()));
    }
    import.kill().unwrap();
    import.wait().unwrap();

    let report = scratch.json(&["import", "history.jsonl"]);
    assert!(report["known"].as_u64().unwrap() > 0);
    assert_eq!(scratch.ok(&["export"]).lines().count(), LINES);
}

#[test]
fn a_merge_says_that_it_cannot_be_undone() {
    let scratch = Scratch::new();
    assert!(!succeeded(scratch.pipe(&["import", "-"], history(2))).contains("merge"));
    scratch.file("export.jsonl", scratch.ok(&["export"]));
    let said = scratch.ok(&["import", "export.jsonl", "--space", "other", "--dry-run"]);
    assert!(said.contains("cannot take back a merge: 2"), "{said}");
}

#[test]
fn every_command_shows_an_undated_note_as_undated() {
    let scratch = Scratch::new();
    scratch.file("note.md", "The plumber comes tomorrow.");
    assert!(scratch.ok(&["import", "note.md", "--dry-run"]).contains("  undated user: The plumber"));
    scratch.ok(&["import", "note.md"]);
    let entry = &scratch.json(&["list"])["entries"][0];
    assert_eq!(entry["undated"], true);
    let (id, today) = (entry["id"].as_str().unwrap(), &entry["at"].as_str().unwrap()[..10]);
    scratch.ok(&["fact", "plan", "me", "visitor", "plumber", "--entry", id]);
    scratch.ok(&["fact", "set", "me", "tap", "leaks", "--entry", id, "--source", "tool"]);
    for command in [&["list"][..], &["recall", "plumber"], &["facts", "--why"], &["review"]] {
        let shown = scratch.ok(command);
        assert!(shown.contains("undated") && !shown.contains(today), "{shown}");
    }
    assert!(scratch.ok(&["show", id]).contains("\nat         undated\n"));
    assert!(scratch.ok(&["stats"]).contains("\nundated  1\nsources  "));
}
