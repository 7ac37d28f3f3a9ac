//! `dates`.

use serde_json::json;

use crate::scratch::{Scratch, failed, succeeded};

#[test]
fn the_speakers_offset_decides_the_day_in_any_zone() {
    let scratch = Scratch::new();
    for zone in ["UTC", "-08:00", "+14:00"] {
        let found =
            scratch.json(&["dates", "어제 이사했다", "--at", "2026-03-01T00:30+09:00", "--zone", zone]);
        let day = json!({"text": "어제", "from": "2026-02-28", "to": "2026-02-28", "precision": "day"});
        assert_eq!(found, json!({"dates": [day]}));
    }
    assert!(!scratch.store().exists());
}

#[test]
fn a_batch_gives_a_line_for_each_text_and_names_a_bad_one() {
    let scratch = Scratch::new();
    let lines = "{\"text\": \"port 2024\"}\n\n{\"text\": \"last year\", \"at\": 1741064700}\n";
    let printed = succeeded(scratch.pipe(&["dates", "--batch", "-"], lines));
    assert!(printed.starts_with("{\"dates\":[]}\n") && printed.contains("2024-12-31"), "{printed}");
    assert!(failed(scratch.pipe(&["dates", "--batch", "-"], format!("{lines}oops"))).contains("line 4"));
}
