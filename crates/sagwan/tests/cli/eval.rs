//! `eval`.

use crate::scratch::Scratch;

#[test]
fn a_run_writes_both_reports_and_never_opens_the_store() {
    let scratch = Scratch::new();
    scratch.ok(&["eval", "init"]);
    assert!(scratch.fails(&["eval", "init"]).contains("tasks.toml"));
    let report = scratch.json(&["eval", "run", "tasks.toml", "--memory", "sagwan,none", "--out", "out"]);
    let row = &report["results"][0];
    assert!(
        row["memory"] == "sagwan" && row["measure"] == "evidence" && row["n"] == 2 && row["score"] == 1.0
    );
    assert!(row["interval"][1] == 1.0 && row["ingest_usd"] == 0.0 && row["query_usd"] == 0.0);
    assert!(row["median_ms"].is_number() && report["results"][1]["score"] == 0.0);
    assert!(scratch.path("out/report.json").is_file() && scratch.path("out/report.html").is_file());
    assert!(!scratch.store().exists());
    assert!(scratch.fails(&["eval", "run", "customers", "--memory", "sagwam"]).contains("raw-log"));
}
