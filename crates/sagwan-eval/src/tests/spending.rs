//! Caps, resuming, and models that fail.

use sagwan_core::llm::Meter;
use serde_json::json;
use tempfile::tempdir;

use super::{diligent, options, reader, task_file};
use crate::{TEMPLATE, run};

#[test]
fn a_capped_run_resumes_without_paying_twice() {
    let out = tempdir().unwrap();
    let (suite, mut options) = (task_file(&out, TEMPLATE).unwrap(), options(&out, "oracle,none"));
    let mut calls = Vec::new();
    for (cap, is_whole) in [(2, false), (100, true), (100, true)] {
        let meter = Meter::new(Some(cap), None);
        options.reader = reader(diligent, &meter);
        let report = run(&suite, &options).unwrap();
        assert_eq!(report.warnings().is_empty(), is_whole);
        assert!(json!(report)["results"][0]["query_usd"].as_f64().unwrap() > 0.0);
        assert!(!is_whole || (report.score("oracle"), report.score("none")) == (Some(1.0), Some(0.0)));
        calls.push(meter.spent().calls);
    }
    assert_eq!(calls, [2, 3, 0]);
}

#[test]
fn an_unreadable_judge_is_an_error_and_no_verdict() {
    let out = tempdir().unwrap();
    let mut options = options(&out, "oracle");
    options.reader = reader(diligent, &Meter::default());
    options.judge = reader(|_| "Looks fine to me".to_owned(), &Meter::default());
    let row = &json!(run(&task_file(&out, TEMPLATE).unwrap(), &options).unwrap())["results"][0];
    assert_eq!((&row["n"], &row["errors"]), (&json!(1), &json!(1)));
}
