//! A store of each format version opens whole. The stores under `tests/stores` are never made again.

use sagwan_core::{ErrorKind, FactsQuery, Request};

use crate::scratch::{Scratch, exported, keyed};

#[test]
fn a_store_of_format_1_opens_whole() {
    let scratch = Scratch::of_format(1);
    let space = scratch.memory.space("mina");

    assert_eq!(scratch.memory.verify().unwrap().problems, [""; 0]);
    assert_eq!(exported(&space), include_str!("../stores/1/export.jsonl").lines().collect::<Vec<_>>());
    let types: Vec<_> = space.stats().unwrap().records.into_keys().collect();
    assert_eq!(types, ["alias", "claim", "decision", "entry", "erasure", "retraction"]);
    let values: Vec<_> =
        space.facts(&FactsQuery::default()).unwrap().facts.into_iter().map(|fact| fact.value).collect();
    assert_eq!(values, ["Seongnam", "potter"]);
    assert!(space.recall(&Request::new("latte")).unwrap().context.contains("oat milk"));

    // Ids are still derived as they were.
    assert!(!space.add(keyed("kept")).unwrap().new);
    assert_eq!(space.add(keyed("erased")).unwrap_err().kind(), ErrorKind::Conflict);
    assert_eq!(space.keys().list().unwrap()[0].only_space.as_deref(), Some("mina"));
    let mut cleared = 0;
    let count = |_| {
        cleared += 1;
        Ok(())
    };
    scratch.memory.space("gone").erasures(count).unwrap();
    let copied = scratch.memory.copy_to(&scratch.path("copy").to_string_lossy()).unwrap();
    assert_eq!((cleared, copied.spaces, copied.vectors), (1, 2, 1));
}
