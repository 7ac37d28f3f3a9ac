//! The environment's choice of model reaches the library.

use std::net::TcpListener;
use std::process::Output;
use std::thread;

use crate::scratch::{Scratch, failed, succeeded};

fn run(scratch: &Scratch, args: &[&str], variables: &[(&str, &str)]) -> Output {
    let mut command = scratch.command(args);
    command.env_remove("SAGWAN_MODEL").env("SAGWAN_MODEL_DIR", scratch.path("shelf"));
    command.env("HF_ENDPOINT", dead_hub()).envs(variables.iter().copied()).output().expect("the binary runs")
}

/// A server that hangs up on everyone.
fn dead_hub() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a port");
    let url = format!("http://{}", listener.local_addr().expect("an address"));
    thread::spawn(move || listener.incoming().for_each(drop));
    url
}

#[test]
fn download_says_why_a_model_cannot_be_had() {
    let scratch = Scratch::new();
    for (variables, reason) in [
        (&[][..], "cannot download config.json from http://127.0.0.1"),
        (&[("HF_HUB_OFFLINE", "1")], "shelf"),
        (&[("SAGWAN_MODEL", "./gone")], "no such folder"),
        (&[("SAGWAN_MODEL", "none"), ("SAGWAN_RERANKER", "./lost")], "./lost"),
    ] {
        let stderr = failed(run(&scratch, &["download"], variables));
        assert!(stderr.contains(reason), "{stderr}");
    }
    assert_eq!(scratch.json(&["download"]), serde_json::json!({ "models": [] }));
}

#[test]
fn with_no_network_recall_warns_once_and_uses_keywords() {
    let scratch = Scratch::new();
    for text in ["The parcel is with the neighbour.", &"Nothing much happened today. ".repeat(100)] {
        assert!(run(&scratch, &["add", text], &[]).status.success());
    }
    assert!(!scratch.path("shelf").exists(), "a write loads no model");
    let output = run(&scratch, &["recall", "parcel", "--max-chars", "500"], &[]);
    assert_eq!(String::from_utf8_lossy(&output.stderr).matches("warning:").count(), 1);
    assert!(succeeded(output).contains("neighbour"));
}
