//! A Mem0 memory is not recalled after its expiration date.

use sagwan_core::{Request, Space};
use serde_json::json;

use super::{bury, recall, request};
use crate::scratch::{Scratch, files_under, said};

/// One memory as Mem0's routes keep it, one as an import does, and an entry whose own data has such a field.
fn write(space: &Space) {
    let mut routed = said("Always take the Heron ferry to work.", "2025-01-01");
    routed.meta = Some(json!({"mem0": {"expiration_date": "2025-03-31"}}));
    let mut own = said("Always carry my passport on the ferry.", "2025-01-01");
    own.meta = Some(json!({"expiration_date": "2025-03-31"}));
    space.add_all(vec![routed, own]).expect("entries");
    let export = json!({"results": [{
        "id": "m1", "memory": "Has a Plover ferry pass", "user_id": "mina",
        "created_at": "2025-01-01T00:00:00Z", "expiration_date": "2025-03-31",
    }]});
    space.import_from("mem0.json", export.to_string().as_bytes(), &Default::default()).expect("an import");
}

fn on(day: &str) -> Request {
    let mut asked = request("Which ferry do I take?", 900);
    asked.now = Some(format!("{day}T12:00:00Z").parse().expect("a time"));
    asked
}

fn held(text: &str) -> [bool; 3] {
    ["Heron", "Plover", "passport"].map(|word| text.contains(word))
}

#[test]
fn an_expired_memory_is_left_out_by_the_requests_clock() {
    for is_buried in [false, true] {
        let scratch = Scratch::new();
        let space = scratch.space();
        if is_buried {
            bury(&space, []);
        }
        write(&space);
        let mut anyway = on("2025-04-01");
        anyway.include_expired = true;
        let today = request("Which ferry do I take?", 900);
        for (asked, shown) in
            [(on("2025-03-31"), true), (on("2025-04-01"), false), (today, false), (anyway, true)]
        {
            let answer = recall(&space, &asked);
            assert_eq!((held(&answer.context), answer.complete), ([shown, shown, true], !is_buried));
            let found = space.find(&asked, 10, |_| true).unwrap();
            assert_eq!(held(&serde_json::to_string(&found).unwrap()), [shown, shown, true]);
            assert_eq!(held(&space.standing_rules(&asked).unwrap().context), [shown, false, true]);
        }
    }
}

#[test]
fn an_expired_memory_stays_out_of_the_notes() {
    let scratch = Scratch::new();
    write(&scratch.space());
    scratch.space().write_notes(&scratch.path("notes"), None).unwrap();
    let read = |file| std::fs::read_to_string(file).unwrap();
    let notes: String = files_under(&scratch.path("notes")).into_iter().map(read).collect();
    assert_eq!(held(&notes), [false, false, true]);
}
