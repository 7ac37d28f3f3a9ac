//! A user who keeps the defaults loses nothing and leaks nothing.

use serde_json::json;

use crate::conversation::{Conversation, stored};
use crate::scratch::{Scratch, failed, succeeded};

#[test]
fn a_filter_that_selects_several_entries_shows_them_and_erases_nothing_without_a_yes() {
    let scratch = Scratch::new();
    for text in ["Ann called", "Ann left", "I cannot come"] {
        scratch.ok(&["add", text, "--at", "2025-03-01"]);
    }
    for filter in [["--text", "Ann"], ["--from", "2025-01-01"]] {
        let output = scratch.run(&[&["forget"][..], &filter].concat());
        assert!(String::from_utf8_lossy(&output.stdout).contains("Ann left"));
        assert!(failed(output).contains("--yes"));
    }
    assert_eq!(scratch.json(&["forget", "--text", "Ann", "--yes"])["forgotten"], 2);
    assert_eq!(scratch.json(&["stats"])["entries"], 1);
}

#[test]
fn an_empty_selector_is_refused_by_every_command_that_destroys() {
    let scratch = Scratch::new();
    let id = scratch.json(&["add", "keep me", "--at", "2020-01-01"])["id"].as_str().unwrap().to_owned();
    let claim = scratch.json(&["fact", "set", "Mina", "home", "Mapo"])["id"].as_str().unwrap().to_owned();
    scratch.file("empty", "");
    let before = scratch.ok(&["export"]);
    for args in [
        &["forget", "--all", "--yes"][..],
        &["expire", "--older-than", "1d"],
        &["redact", &id, "keep"],
        &["import", "--undo", "batch"],
        &["consolidate", "--undo", "consolidate-1"],
        &["fact", "retract", &claim],
        &["review", "reject", &claim],
        &["erasures", "apply", "empty"],
        &["keys", "create"],
    ] {
        for name in ["SAGWAN_SPACE", "SAGWAN_STORE", "SAGWAN_CEILING"] {
            let error = failed(scratch.command(args).env(name, "").output().unwrap());
            assert!(error.contains(&format!("{name} is set but empty")), "{args:?}: {error}");
        }
        assert!(scratch.fails(&[&["--space", ""], args].concat()).contains("--space"));
    }
    assert_eq!(scratch.ok(&["export"]), before);
}

#[test]
fn a_key_made_for_a_space_reaches_only_that_space() {
    let scratch = Scratch::new();
    let reach = |args: &[&str]| scratch.json(&[&["keys", "create"], args].concat())["only_space"].clone();
    assert_eq!(reach(&["--space", "mina"]), "mina");
    assert_eq!(reach(&["--space", "mina", "--only-space", "omar"]), "omar");
    assert_eq!([reach(&["--space", "mina", "--all-spaces"]), reach(&[])], [json!(null), json!(null)]);
    let made = scratch.command(&["--json", "keys", "create"]).env("SAGWAN_SPACE", "mina").output().unwrap();
    assert!(succeeded(made).contains(r#""only_space":"mina""#));
}

#[test]
fn a_restore_needs_the_log_of_erasures_unless_that_is_waived() {
    let scratch = Scratch::new();
    scratch.ok(&["add", "hello"]);
    scratch.ok(&["backup", "backup"]);
    assert!(scratch.fails(&["--store", "new", "restore", "backup"]).contains("--erasures"));
    assert!(!scratch.path("new").exists());
    assert_eq!(scratch.json(&["--store", "new", "restore", "backup", "--without-erasures"])["records"], 1);
}

#[test]
fn after_a_space_is_erased_neither_the_hook_nor_an_import_brings_a_transcript_back() {
    let scratch = Scratch::new();
    let conversation = Conversation::new(&scratch, "one", "kiln");
    conversation.turn("The glaze is plumquartz.", "Noted.");
    scratch.ok(&["forget", "--all", "--yes"]);
    // As if the bookmarks were lost, so that the hook reads the transcript from its start.
    std::fs::remove_dir_all(scratch.store().join("hooks")).unwrap();
    conversation.stop();
    let transcript = conversation.transcript.to_string_lossy().into_owned();
    let output = scratch.run(&["import", &transcript]);
    assert!(String::from_utf8_lossy(&output.stderr).contains("--again"));
    assert_eq!(stored(&scratch), [""; 0]);
    assert_eq!(scratch.json(&["import", &transcript, "--again"])["added"], 2);
}

#[test]
fn an_empty_selector_is_refused_by_an_import_that_could_erase() {
    let scratch = Scratch::new();
    let add = |space| scratch.json(&["add", "keep me", "--at", "2020-01-01", "--space", space]);
    add("default");
    scratch.ok(&["forget", add("other")["id"].as_str().unwrap(), "--space", "other"]);
    scratch.file("export.jsonl", scratch.ok(&["export", "--space", "other"]));
    scratch.file("plain.txt", "Some notes.");
    let import = |file| scratch.command(&["import", file]).env("SAGWAN_SPACE", "").output().unwrap();
    for file in ["export.jsonl", "-"] {
        assert!(failed(import(file)).contains("SAGWAN_SPACE is set but empty"));
    }
    assert!(import("plain.txt").status.success());
    assert_eq!(scratch.json(&["stats"])["entries"], 2);
}
