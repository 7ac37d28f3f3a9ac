//! Consolidation marks nothing read that a model's context window cut off, against a stand-in for each local server.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use sagwan_core::llm::{Client, FailureKind, Meter, Settings};
use sagwan_core::{Config, ConsolidateOptions, Consolidated, Memory, Space};
use sagwan_models::count_tokens;
use serde_json::{Value, json};

use crate::scratch::said;

const ENTRIES: usize = 70;
const REPLY_TOKENS: usize = 300;

/// What a server does when its window is too small.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Overflow {
    /// An older Ollama: it keeps the end of the prompt that fills the window.
    KeepsAWindow,
    /// A newer one keeps half as much.
    KeepsHalf,
    /// It also drops the prompt's beginning while it writes, and tells its window when asked.
    ShiftsAndTells,
    /// llama.cpp refuses a prompt that does not fit, and stops a reply at the window's end.
    RefusesPrompt,
    /// vLLM refuses unless the longest reply would fit too.
    RefusesRequest,
}

#[derive(Clone, Copy, Debug)]
struct Server {
    overflow: Overflow,
    window: usize,
    /// How many tokens its tokenizer counts for 100 of o200k_base.
    percent: usize,
}

impl Server {
    /// The status and body of its answer, and whether the model had the whole prompt before it to the end.
    fn answer(self, request: &Value) -> (u16, Value, bool) {
        let Self { overflow, window, percent } = self;
        let count = |at: usize| count_tokens(request["messages"][at]["content"].as_str().expect("a text"));
        let prompt = (count(0) + count(1)) * percent / 100;
        let longest = prompt + request["max_tokens"].as_u64().expect("a limit") as usize;
        let refusal = |message: &str| (400, json!({"error": {"message": message}}), false);
        let (read, written, finish) = match overflow {
            Overflow::RefusesRequest if longest > window => {
                return refusal("over the maximum context length");
            }
            Overflow::RefusesPrompt if prompt >= window => return refusal("over the available context size"),
            Overflow::RefusesPrompt if prompt + REPLY_TOKENS > window => (prompt, window - prompt, "length"),
            Overflow::KeepsAWindow if prompt > window => (window, REPLY_TOKENS, "stop"),
            _ if prompt > window => (window / 2 + 2, REPLY_TOKENS, "stop"),
            _ => (prompt, REPLY_TOKENS, "stop"),
        };
        let is_shifted = overflow == Overflow::ShiftsAndTells && read + written > window;
        let choice = json!({"message": {"content": "{\"claims\": []}"}, "finish_reason": finish});
        let body =
            json!({"choices": [choice], "usage": {"prompt_tokens": read, "completion_tokens": written}});
        (200, body, read == prompt && finish == "stop" && !is_shifted)
    }

    /// Consolidates `space`, and gives the entries' texts that the model saw in whole prompts.
    fn read(self, space: &Space, parallel: usize) -> (Consolidated, BTreeSet<String>) {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a port");
        let mut settings = Settings::new("ollama:small");
        settings.url = Some(format!("http://{}", listener.local_addr().expect("an address")));
        let seen = Arc::new(Mutex::new(BTreeSet::new()));
        let seen_by_server = Arc::clone(&seen);
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let mut reader = BufReader::new(&stream);
                let head = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
                let head = Vec::from_iter(head);
                let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
                let (status, body) = match serde_json::from_reader(reader.take(length.unwrap_or(0))) {
                    Ok(request) => {
                        let (status, body, is_whole) = self.answer(&request);
                        seen_by_server.lock().expect("the lock").extend(texts(&request).filter(|_| is_whole));
                        (status, body)
                    }
                    Err(_)
                        if self.overflow == Overflow::ShiftsAndTells
                            && head[0].starts_with("GET /api/ps ") =>
                    {
                        (200, json!({"models": [{"name": "small:latest", "context_length": self.window}]}))
                    }
                    Err(_) => (404, Value::Null),
                };
                write!(&stream, "HTTP/1.1 {status} Said\r\nconnection: close\r\n\r\n{body}").ok();
            }
        });
        let mut options = ConsolidateOptions::default();
        options.parallel = parallel;
        let report =
            space.consolidate(&Client::open(&settings, Meter::default()).expect("a client"), &options);
        let seen = seen.lock().expect("the lock").clone();
        (report.expect("a report"), seen)
    }
}

fn texts(request: &Value) -> impl Iterator<Item = String> {
    let lines = request["messages"][1]["content"].as_str().expect("a prompt").lines();
    lines.filter_map(|line| Some(serde_json::from_str::<Value>(line).ok()?["text"].as_str()?.to_owned()))
}

fn filled(words_in_each: usize) -> Space {
    let space = Memory::ephemeral(Config::new("")).expect("a memory").space("default");
    for n in 0..ENTRIES {
        space
            .add(said(&format!("note {n}:{}", " word".repeat(words_in_each)), "2025-03-01"))
            .expect("an entry");
    }
    space
}

#[test]
fn every_entry_is_read_in_one_run_however_the_server_treats_a_long_prompt() {
    for (overflow, window, percent, words, parallel) in [
        (Overflow::KeepsAWindow, 4096, 100, 110, 1),
        (Overflow::KeepsAWindow, 4096, 140, 20, 1),
        (Overflow::KeepsHalf, 4096, 90, 110, 4),
        (Overflow::KeepsHalf, 5000, 100, 110, 1),
        (Overflow::ShiftsAndTells, 3300, 100, 20, 1),
        (Overflow::ShiftsAndTells, 5000, 190, 20, 1),
        (Overflow::RefusesPrompt, 2048, 100, 110, 1),
        (Overflow::RefusesPrompt, 4096, 100, 32, 1),
        (Overflow::RefusesRequest, 4096, 100, 110, 1),
    ] {
        let server = Server { overflow, window, percent };
        let (report, seen) = server.read(&filled(words), parallel);
        assert_eq!((seen.len(), report.entries, report.to_retry), (ENTRIES, ENTRIES as u64, 0), "{server:?}");
        assert!(
            report.stopped.is_none() && (1..=6).contains(&report.calls_too_long),
            "{server:?}: {report:?}"
        );
    }
}

#[test]
fn calls_that_fit_are_not_made_smaller() {
    for percent in [75, 100, 200] {
        let server = Server { overflow: Overflow::ShiftsAndTells, window: 32_768, percent };
        let (report, _) = server.read(&filled(110), 1);
        assert_eq!((report.entries, report.calls_too_long), (ENTRIES as u64, 0));
    }
}

#[test]
fn a_window_too_small_for_any_call_stops_the_run_and_loses_nothing() {
    let (space, server) = (filled(5), Server { overflow: Overflow::KeepsAWindow, window: 512, percent: 100 });
    for _ in 0..4 {
        let (report, _) = server.read(&space, 1);
        assert_eq!((report.entries, report.given_up), (0, 0));
        let stop = report.stopped.unwrap();
        assert!(stop.kind == FailureKind::TooLong && stop.message.contains("longer context window"));
    }
    assert_eq!(Server { window: 8192, ..server }.read(&space, 1).1.len(), ENTRIES);
}
