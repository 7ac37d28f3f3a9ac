//! The same message gets the same id on any machine.

use jiff::tz::{Offset, TimeZone};

use crate::scratch::{Scratch, said};

#[test]
fn an_id_does_not_depend_on_the_zone() {
    let here = Scratch::new();
    let there = Scratch::with(|config| config.zone(TimeZone::fixed(Offset::constant(9))));
    for text in ["hello", "DB_PASSWORD=fake-Zq81x"] {
        let entry = said(text, "2025-03-01T09:00");
        assert_eq!(here.space().add(entry.clone()).unwrap().id, there.space().add(entry).unwrap().id);
    }
}

#[test]
fn the_same_words_said_again_are_a_new_entry() {
    let scratch = Scratch::new();
    let ids: std::collections::BTreeSet<_> =
        (0..20).map(|_| scratch.space().add(said("ok", "2025-03-01T09:00Z")).unwrap().id).collect();
    assert_eq!(ids.len(), 20);
}

#[test]
fn messages_added_together_are_all_stored_or_none() {
    let scratch = Scratch::new();
    let (space, ok) = (scratch.space(), said("ok", "2025-03-01T09:00Z"));
    let first = space.add(ok.clone()).unwrap();
    assert!(space.add_all(vec![ok.clone(), said(" ", "2025-03-01T09:00Z")]).is_err());
    let added = space.add_all(vec![ok; 3]).unwrap();
    let ids: std::collections::BTreeSet<_> = added.iter().chain([&first]).map(|added| added.id).collect();
    assert_eq!((ids.len(), space.stats().unwrap().entries), (4, 4));
}

#[test]
fn ids_are_derived_as_the_format_says() {
    let hash = |parts: &[&[u8]]| {
        let bytes = parts.iter().flat_map(|part| [&(part.len() as u64).to_le_bytes(), *part].concat());
        blake3::hash(&bytes.collect::<Vec<u8>>()).to_hex()[..32].to_owned()
    };
    let scratch = Scratch::new();
    let mut entry = said("hello", "2025-03-01T09:00+09:00");
    entry.speaker = Some("Mina".into());
    let expected = hash(&[b"entry/said", b"2025-03-01T00:00:00Z", b"Mina", b"", b"hello", &[0; 8]]);
    assert_eq!(scratch.space().add(entry.clone()).unwrap().id.to_string(), expected);
    entry.key = Some("m1".into());
    assert_eq!(scratch.space().add(entry).unwrap().id.to_string(), hash(&[b"entry/key", b"m1"]));
}
