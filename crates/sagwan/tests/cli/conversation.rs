//! Plays Claude Code: writes a transcript, and sends the hook its events.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use crate::scratch::{Scratch, succeeded};

/// A deadline that a busy machine does not miss.
pub const HOOK: [&str; 3] = ["hook", "claude-code", "--deadline=50"];

pub struct Conversation<'a> {
    scratch: &'a Scratch,
    id: String,
    pub folder: PathBuf,
    pub transcript: PathBuf,
    records: Cell<u32>,
}

impl<'a> Conversation<'a> {
    /// A conversation in the folder `repository`, whose remote has the same name.
    pub fn new(scratch: &'a Scratch, id: &str, repository: &str) -> Self {
        let (folder, projects) = (scratch.path(repository), scratch.path(".claude/projects/kiln"));
        for folder in [&folder.join(".git"), &projects] {
            fs::create_dir_all(folder).expect("a folder");
        }
        let remote = format!("[remote \"origin\"]\nurl = git@example.com:bora/{repository}.git\n");
        fs::write(folder.join(".git/config"), remote).expect("a file");
        let transcript = projects.join(format!("{id}.jsonl"));
        Self { scratch, id: id.to_owned(), folder, transcript, records: Cell::new(0) }
    }

    /// The line of a record, with `more` fields.
    pub fn line(&self, kind: &str, content: impl Into<Value>, more: Value) -> String {
        let number = self.records.replace(self.records.get() + 1);
        let record = json!({
            "type": kind, "uuid": format!("{}-{number}", self.id), "parentUuid": null, "sessionId": self.id,
            "timestamp": format!("2026-03-04T05:{:02}:{:02}Z", number / 60, number % 60), "cwd": self.folder,
            "message": { "role": kind, "content": content.into() },
        });
        format!("{}\n", merged(record, more))
    }

    pub fn append(&self, text: &str) {
        let mut file = File::options().create(true).append(true).open(&self.transcript).expect("a file");
        file.write_all(text.as_bytes()).expect("a write");
    }

    pub fn write(&self, kind: &str, content: impl Into<Value>) {
        self.append(&self.line(kind, content, json!({})));
    }

    pub fn event(&self, name: &str, more: Value) -> String {
        let event = json!({
            "hook_event_name": name, "session_id": self.id, "transcript_path": self.transcript, "cwd": self.folder,
        });
        merged(event, more).to_string()
    }

    /// What `command` injects on an event.
    pub fn send_to(&self, mut command: Command, name: &str, more: Value) -> String {
        let event = self.scratch.file("event.json", self.event(name, more));
        let printed = succeeded(command.stdin(File::open(event).expect("a file")).output().expect("a run"));
        assert!(printed.encode_utf16().count() <= 10_000);
        if printed.is_empty() {
            return printed;
        }
        let output = &serde_json::from_str::<Value>(&printed).expect("JSON")["hookSpecificOutput"];
        assert_eq!(output["hookEventName"], name);
        output["additionalContext"].as_str().expect("a context").to_owned()
    }

    pub fn send(&self, name: &str, more: Value) -> String {
        self.send_to(self.scratch.command(&HOOK), name, more)
    }

    pub fn start(&self, source: &str) -> String {
        self.send("SessionStart", json!({ "source": source }))
    }

    pub fn prompt(&self, text: &str) -> String {
        self.send("UserPromptSubmit", json!({ "prompt": text }))
    }

    pub fn stop(&self) {
        assert_eq!(self.send("Stop", json!({})), "", "output on Stop would start the model again");
    }

    /// A whole turn, of which the hook hears at its end.
    pub fn turn(&self, typed: &str, answer: &str) {
        self.write("user", typed);
        self.write("assistant", json!([{ "type": "text", "text": answer }]));
        self.stop();
    }
}

fn merged(mut object: Value, more: Value) -> Value {
    for (key, value) in more.as_object().into_iter().flatten() {
        object[key] = value.clone();
    }
    object
}

/// Each stored entry as `source: text`, in the order said.
pub fn stored(scratch: &Scratch) -> Vec<String> {
    let records = scratch.ok(&["export"]);
    let records = records.lines().map(|line| serde_json::from_str::<Value>(line).expect("JSON"));
    let mut entries: Vec<_> = records.filter(|record| record["type"] == "entry").collect();
    entries.sort_by_key(|entry| entry["at"].to_string());
    let word = |value: &Value| value.as_str().expect("text").to_owned();
    entries.iter().map(|entry| format!("{}: {}", word(&entry["source"]), word(&entry["text"]))).collect()
}

/// `doctor`'s finding for one check, with its exit status checked against all of them.
pub fn finding(scratch: &Scratch, check: &str) -> Value {
    let output = scratch.run(&["doctor", "--json"]);
    let report: Value = serde_json::from_slice(&output.stdout).expect("JSON");
    let checks = report["checks"].as_array().expect("a list");
    assert_eq!(output.status.success(), checks.iter().all(|finding| finding["status"] != "broken"));
    assert!(checks.iter().all(|finding| (finding["status"] == "ok") == finding["mend"].is_null()));
    checks.iter().find(|finding| finding["check"] == check).cloned().unwrap_or_default()
}
