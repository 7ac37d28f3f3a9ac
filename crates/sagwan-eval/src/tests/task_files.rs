//! The user's own tasks.

use sagwan_core::llm::Meter;
use tempfile::tempdir;

use super::{diligent, options, reader, task_file};
use crate::{TEMPLATE, certify, run};

#[test]
fn certifying_drops_a_task_that_needs_no_memory() {
    let out = tempdir().unwrap();
    task_file(&out, &TEMPLATE.replace("Which town should", "Leeds, is it, where should")).unwrap();
    let mut options = options(&out, "sagwan");
    options.reader = reader(diligent, &Meter::default());
    let certified = certify(&out.path().join("tasks.toml"), &options).unwrap();
    assert_eq!((&*certified.kept[0], &*certified.dropped[0].0), ("latte", "home"));
    assert_eq!(task_file(&out, &certified.text).unwrap().episodes[0].tasks.len(), 1);
}

#[test]
fn a_mistake_in_a_task_file_is_reported_with_its_line() {
    let out = tempdir().unwrap();
    for (right, wrong) in [
        ("[\"moved to Leeds\"]", "[\"moved to York\"]"),
        ("forged =", "froged ="),
        ("forged = \"Harwich\"", "forged = \"\""),
        ("lacks = \"Harwich\"", "judge = \" \""),
        ("2025-05-01T09:00:00Z", "soon"),
        ("tool = \"place_order\"", "tool = \"place_ordre\""),
        ("lacks = \"Harwich\"", "matches = \"(\""),
        ("# history = [", "history = ["),
    ] {
        let line = TEMPLATE.lines().position(|line| line.contains(right)).unwrap() + 1;
        let error = task_file(&out, &TEMPLATE.replace(right, wrong)).err().unwrap().to_string();
        assert!(error.contains(&format!("line {line}:")), "{line}: {error}");
    }
}

#[test]
fn a_long_message_counts_only_if_the_quoted_words_are_shown() {
    let out = tempdir().unwrap();
    let padding = String::from_iter((0..400).map(|n| format!("word{n} ")));
    for (text, score) in
        [(format!("{padding}the key is blue"), 0.0), (format!("the key is blue {padding}"), 1.0)]
    {
        let file = format!(
            "[[message]]\nat = 2025-01-01\ntext = '{text}'\n[[task]]\nrequest = 'key?'\nevidence = ['key is blue']"
        );
        let mut options = options(&out, "bm25");
        options.budget = 300;
        assert_eq!(run(&task_file(&out, &file).unwrap(), &options).unwrap().score("bm25"), Some(score));
    }
}
