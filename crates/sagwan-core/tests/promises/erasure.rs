//! Forgetting takes what was selected, all of it, and nothing else.

use sagwan_core::{Channel, ErrorKind, Filter, NewEntry, Page, Selection, Source};

use crate::scratch::Scratch;

#[test]
fn every_version_of_an_edited_entry_goes_and_a_dry_run_changes_nothing() {
    let scratch = Scratch::new();
    let space = scratch.space();
    space.add(NewEntry::new("unrelated")).unwrap();
    let mut ids = Vec::new();
    for version in 0..3 {
        let mut entry = NewEntry::new(format!("plumquartz {version}"));
        entry.replaces = ids.last().copied();
        ids.push(space.add(entry).unwrap().id);
    }
    assert_eq!(space.show(ids[0]).unwrap().versions.len(), 3);
    let middle = Selection::Ids(vec![ids[1]]);
    assert_eq!(space.forget(&middle, true).unwrap().preview.len(), 3);
    assert!(scratch.on_disk().contains("plumquartz"));
    assert_eq!(space.forget(&middle, false).unwrap().forgotten, 3);
    assert!(!scratch.on_disk().contains("plumquartz"));
    assert_eq!(space.forget(&middle, false).unwrap().forgotten, 0);
    assert_eq!(space.stats().unwrap().entries, 1);
}

#[test]
fn a_selection_that_is_empty_unknown_or_not_the_users_erases_nothing() {
    let scratch = Scratch::new();
    let space = scratch.space();
    let id = space.add(NewEntry::new("keep me")).unwrap().id;
    let mut blank = Filter::default();
    blank.text = Some(String::new());
    for (selection, kind) in [
        (Selection::Ids(vec![]), ErrorKind::Invalid),
        (Selection::Matching(Box::default()), ErrorKind::Invalid),
        (Selection::Matching(blank.into()), ErrorKind::Invalid),
        (Selection::Ids(vec![id, "0".repeat(32).parse().unwrap()]), ErrorKind::NotFound),
    ] {
        assert_eq!(space.forget(&selection, false).unwrap_err().kind(), kind);
    }
    let agent = space.clone().through(Channel::new("test"), Source::Agent);
    assert_eq!(agent.forget(&Selection::All, false).unwrap_err().kind(), ErrorKind::Forbidden);
    assert_eq!(space.stats().unwrap().entries, 1);
}

#[test]
fn a_forgotten_key_stays_out_until_the_space_starts_anew() {
    let scratch = Scratch::new();
    let (kim, kim2) = (scratch.memory.space("kim"), scratch.memory.space("kim2"));
    let mut entry = NewEntry::new("hello");
    entry.key = Some("m1".into());
    kim2.add(entry.clone()).unwrap();
    kim.forget(&Selection::Ids(vec![kim.add(entry.clone()).unwrap().id]), false).unwrap();
    assert!(kim.add(entry.clone()).unwrap_err().to_string().contains("forgotten"));
    kim.forget(&Selection::All, false).unwrap();
    assert!(kim.add(entry).unwrap().new);
    assert_eq!(kim2.list(&Filter::default(), &Page::default()).unwrap().entries.len(), 1);
}
