//! What the report shows.

use tempfile::tempdir;

use super::{options, task_file};
use crate::{TEMPLATE, run};

#[test]
fn stored_text_stays_text_in_the_page() {
    let out = tempdir().unwrap();
    let suite = task_file(&out, &TEMPLATE.replace("Harwich.", "Harwich.</pre><script>alert(1)</script>"));
    run(&suite.unwrap(), &options(&out, "raw-log,none")).unwrap();
    let page = std::fs::read_to_string(out.path().join("report.html")).unwrap();
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && page.contains("<svg"));
}
