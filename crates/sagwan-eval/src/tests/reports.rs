//! What the report shows.

use sagwan_core::llm::Meter;
use serde_json::json;
use tempfile::{TempDir, tempdir};

use super::{diligent, options, reader, task_file};
use crate::{Suite, SuiteOptions, TEMPLATE, run};

fn page(out: &TempDir) -> String {
    std::fs::read_to_string(out.path().join("report.html")).unwrap()
}

#[test]
fn stored_text_stays_text_in_the_page() {
    const MARKUP: &str = "</pre></dd></title><script>alert(1)</script>";
    let out = tempdir().unwrap();
    let file = TEMPLATE
        .replace("Harwich.", MARKUP)
        .replace("Which town", MARKUP)
        .replace("contains = \"Leeds", &format!("contains = \"{MARKUP}"))
        .replace("id = \"home\"", &format!("id = '{MARKUP}'\nkind = '{MARKUP}'"));
    let mut options = options(&out, &format!("raw-log,{MARKUP}=http://127.0.0.1:0"));
    let call = |_: &_| json!({"answers": ["<script>"], "calls": [{"tool": "<script>"}]}).to_string();
    options.reader = reader(call, &Meter::default());
    run(&task_file(&out, &file).unwrap(), &options).unwrap();
    assert!(page(&out).contains("&lt;script&gt;") && !page(&out).contains("<script"));
}

#[test]
fn a_kind_keeps_to_its_cell_in_the_terminal() {
    let out = tempdir().unwrap();
    let suite = task_file(&out, &TEMPLATE.replace("id = \"home\"", "kind = \"주소\\n변경\"")).unwrap();
    let text = run(&suite, &options(&out, "none")).unwrap().to_string();
    assert!(text.contains("\n  task       0.0% of 1\n  주소 변경  0.0% of 1\n"), "{text}");
}

#[test]
fn the_report_says_what_was_left_out_and_how_sagwan_searched() {
    let out = tempdir().unwrap();
    let suite = task_file(&out, &TEMPLATE.replace("evidence = [\"moved to Leeds\"]", "")).unwrap();
    let text = run(&suite, &options(&out, "sagwan")).unwrap().to_string();
    assert!(text.contains("no evidence: 1.") && text.contains("keywords alone"), "{text}");
    assert!(!page(&out).contains("length of the history"), "one length makes no curve");
}

#[test]
fn the_price_of_a_raw_log_shows_to_grow_with_the_history() {
    let wanted = SuiteOptions { messages: vec![24, 300], histories: Some(1), ..Default::default() };
    let out = tempdir().unwrap();
    let mut options = options(&out, "raw-log,bm25");
    (options.reader, options.budget) = (reader(diligent, &Meter::default()), 200);
    let report = json!(run(&Suite::open("customers", &wanted).unwrap(), &options).unwrap());
    let growth = |memory: usize| {
        let usd = |length| report["breakdowns"][memory]["reading_by_history"][length]["query_usd"].as_f64();
        usd("300").unwrap() / usd("24").unwrap()
    };
    assert!(growth(0) > 3.0 && growth(1) < 1.2);
    let page = page(&out);
    assert!(page.contains("against cost") && page.contains("length of the history") && !page.contains("NaN"));
}
