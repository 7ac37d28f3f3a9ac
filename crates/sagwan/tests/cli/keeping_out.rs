//! What an agent's conversation never brings into the store: files of secrets, turns made with the hook off,
//! and work in an excluded folder.

use std::fs::{self, File};

use serde_json::{Value, json};

use crate::conversation::{Conversation, HOOK, stored};
use crate::scratch::{Scratch, succeeded};
use crate::servers::{call, opening};

fn send_off(scratch: &Scratch, talk: &Conversation<'_>, name: &str, more: Value) {
    let mut command = scratch.command(&HOOK);
    command.env("SAGWAN_HOOKS", "off");
    assert_eq!(talk.send_to(command, name, more), "");
}

/// A conversation that begins with the hook on and is resumed with it off. No event follows its last lines.
fn partly_private(scratch: &Scratch) -> Conversation<'_> {
    let talk = Conversation::new(scratch, "talk", "kiln");
    talk.turn("Before.", "Open.");
    talk.write("assistant", "Late but open.");
    send_off(scratch, &talk, "SessionStart", json!({ "source": "resume" }));
    send_off(scratch, &talk, "UserPromptSubmit", json!({ "prompt": "Hush one." }));
    talk.write("user", "Hush one.");
    send_off(scratch, &talk, "Stop", json!({}));
    talk.write("assistant", "Hush two.");
    talk.write("user", "Hush three.");
    talk
}

const OPEN: [&str; 3] = ["user: Before.", "agent: Open.", "agent: Late but open."];

#[test]
fn turns_made_with_the_hook_off_stay_out_on_a_resume_and_later_ones_are_stored() {
    for hears_the_start in [true, false] {
        let scratch = Scratch::new();
        let talk = partly_private(&scratch);
        if hears_the_start {
            talk.start("resume");
        }
        talk.turn("After.", "Open again.");
        scratch.ok(&["import", ".claude/projects"]);
        assert_eq!(stored(&scratch), [&OPEN[..], &["user: After.", "agent: Open again."]].concat());
    }
}

#[test]
fn turns_made_with_the_hook_off_stay_out_of_another_conversations_start_and_of_a_fork() {
    let scratch = Scratch::new();
    let talk = partly_private(&scratch);
    let fork = Conversation::new(&scratch, "fork", "kiln");
    fork.append(&fs::read_to_string(&talk.transcript).unwrap().replace("\"talk\"", "\"fork\""));
    fork.start("fork");
    Conversation::new(&scratch, "other", "loom").start("startup");
    assert_eq!(stored(&scratch), OPEN);
}

#[test]
fn turns_made_with_the_hook_off_stay_out_of_any_import_into_any_space_or_backup() {
    let scratch = Scratch::new();
    let talk = partly_private(&scratch);
    fs::copy(&talk.transcript, scratch.path("renamed.jsonl")).unwrap();
    scratch.ok(&["backup", "copy"]);
    for (store, space, file) in
        [("store", "a", "renamed.jsonl"), ("store", "b", ".claude/projects"), ("copy", "c", "renamed.jsonl")]
    {
        let place = ["--store", store, "--space", space];
        assert_eq!(scratch.json(&[&place[..], &["import", file]].concat())["added"], OPEN.len());
        assert!(!scratch.ok(&[&place[..], &["export"]].concat()).contains("Hush"));
    }
    let files = fs::read_dir(scratch.store()).unwrap().filter_map(|file| fs::read(file.unwrap().path()).ok());
    assert!(!String::from_utf8_lossy(&files.collect::<Vec<_>>().concat()).contains("Hush"));
}

#[test]
fn a_conversation_that_never_had_the_hook_on_is_not_imported() {
    let scratch = Scratch::new();
    let talk = Conversation::new(&scratch, "talk", "kiln");
    send_off(&scratch, &talk, "SessionStart", json!({ "source": "startup" }));
    talk.write("user", "Hush.");
    assert_eq!(scratch.json(&["import", ".claude/projects"])["added"], 0);

    // The store alone is enough to end the pause in the right place.
    fs::remove_dir_all(scratch.store().join("hooks")).unwrap();
    talk.start("resume");
    talk.turn("After.", "Open.");
    assert_eq!(stored(&scratch), ["user: After.", "agent: Open."]);
}

#[test]
fn a_file_of_secrets_stays_out_when_its_call_its_result_and_a_quote_come_in_different_runs() {
    let scratch = Scratch::new();
    let talk = Conversation::new(&scratch, "talk", "kiln");
    let input = json!({ "file_path": "/kiln/.env" });
    talk.write("assistant", json!([{ "type": "tool_use", "id": "t", "name": "Read", "input": input }]));
    talk.stop();
    talk.write("user", "Go on.");
    talk.stop();
    talk.write(
        "user",
        json!([{ "type": "tool_result", "tool_use_id": "t", "content": "DOOR_KEY=marmalade" }]),
    );
    talk.stop();
    talk.turn("And?", "One moment.");
    talk.turn("Well?", "It is marmalade.");
    let entries = stored(&scratch);
    assert_eq!(entries[1], "tool: [masked:secret-file] /kiln/.env");
    assert_eq!(entries[5], "agent: It is [masked:secret-file].");
    assert_eq!(scratch.json(&["import", ".claude/projects"])["known"], 6);
}

/// The result of one call to `mcp`, started in `folder`.
fn use_tool(scratch: &Scratch, folder: &str, tool: &str, arguments: Value) -> Value {
    let input = File::open(scratch.file("calls", opening() + &call(1, tool, arguments))).expect("a file");
    let output = scratch.command(&["mcp"]).current_dir(scratch.path(folder)).stdin(input).output();
    let output = succeeded(output.expect("a run"));
    serde_json::from_str::<Value>(output.lines().last().expect("a reply")).expect("JSON")["result"].take()
}

#[test]
fn mcp_stores_nothing_in_an_excluded_folder_and_says_so() {
    let scratch = Scratch::new();
    for name in ["kiln", "loom"] {
        Conversation::new(&scratch, name, name);
    }
    scratch.ok(&["setup", "codex", "-y", "--exclude", "example.com/bora/kiln"]);
    for (folder, tool, arguments) in [
        ("kiln", "remember", json!({ "text": "Hush." })),
        ("kiln", "remember", json!({ "text": "Hush.", "scope": "elsewhere" })),
        ("kiln", "record_fact", json!({ "subject": "kiln", "attribute": "client", "value": "Hush" })),
        ("loom", "remember", json!({ "text": "Hush.", "scope": "example.com/bora/kiln" })),
    ] {
        let result = use_tool(&scratch, folder, tool, arguments);
        assert!(result["isError"] == true && result.to_string().contains("excluded"), "{result}");
    }
    assert_eq!(scratch.ok(&["export"]), "");
    use_tool(&scratch, "loom", "remember", json!({ "text": "Open." }));
    assert!(use_tool(&scratch, "kiln", "recall", json!({ "request": "open" })).to_string().contains("Open."));
}

#[test]
fn mcp_takes_its_scope_from_its_folder_for_recall_and_for_forgetting() {
    let scratch = Scratch::new();
    let filler = "It was agreed at length, and written on the wall. ".repeat(4);
    for (name, port) in [("kiln", 4101), ("loom", 4202)] {
        Conversation::new(&scratch, name, name);
        use_tool(
            &scratch,
            name,
            "remember",
            json!({ "text": format!("The server listens on {port}. {filler}") }),
        );
    }
    for (name, port, other) in [("kiln", "4101", "4202"), ("loom", "4202", "4101")] {
        let request = json!({ "request": "Where does the server listen?", "max_chars": 400 });
        let recalled = use_tool(&scratch, name, "recall", request).to_string();
        assert!(recalled.contains(port) && !recalled.contains(other), "{recalled}");
    }
    for name in ["kiln", "loom"] {
        use_tool(
            &scratch,
            name,
            "record_fact",
            json!({ "subject": name, "attribute": "host", "value": "attic" }),
        );
    }
    scratch.ok(&["forget", "--scope", "example.com/bora/kiln", "--yes"]);
    let facts = scratch.json(&["facts"])["facts"].take();
    assert!(facts[0]["subject"] == "loom" && facts[1].is_null(), "{facts}");
    assert_eq!(stored(&scratch), [format!("agent: The server listens on 4202. {filler}")]);
}

#[test]
fn after_a_space_is_erased_whole_the_hook_leaves_out_earlier_turns_and_says_so() {
    let scratch = Scratch::new();
    let talk = Conversation::new(&scratch, "talk", "kiln");
    talk.turn("Before.", "Open.");
    scratch.ok(&["forget", "--all", "--yes"]);
    talk.append(&talk.line("user", "After.", json!({ "timestamp": "2099-01-01T00:00:00Z" })));
    talk.append(&talk.line("assistant", "Late.", json!({ "timestamp": "2020-01-01T00:00:00Z" })));
    let output = scratch.pipe(&HOOK, talk.event("Stop", json!({})));
    assert!(String::from_utf8_lossy(&output.stderr).contains("before the space was erased"));
    assert_eq!(stored(&scratch), ["user: After."]);
}
