//! Forgetting takes what was selected, all of it, and nothing else.

use sagwan_core::{
    Channel, ErrorCode, ErrorKind, FactsQuery, Filter, NewClaim, NewEntry, Page, Selection, Source, Space,
    Verb,
};

use crate::scratch::{Scratch, again, exported, said, texts};

fn holding(text: &str) -> Box<Filter> {
    let mut filter = Filter::default();
    filter.text = Some(text.to_owned());
    Box::new(filter)
}

fn values(space: &Space) -> Vec<String> {
    space.facts(&FactsQuery::default()).expect("facts").facts.into_iter().map(|fact| fact.value).collect()
}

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

#[test]
fn a_text_selects_whole_words_only() {
    for (words, selected, spared) in [
        ("Ann", "I met ANN's sister.", "We cannot miss the anniversary"),
        ("민아", "민아한테는 비밀이야", "국민아파트에 살아요"),
        ("4412", "The code is 4412.", "Order 944120 has shipped"),
        ("ann@example.org", "Write to <ann@example.org>", "Write to joann@example.org"),
        ("!!!", "Oh no!!!", "Oh no!"),
    ] {
        let scratch = Scratch::new();
        let space = scratch.space();
        space.add_all(vec![NewEntry::new(selected), NewEntry::new(spared)]).unwrap();
        space.forget(&Selection::Matching(holding(words)), false).unwrap();
        assert_eq!(texts(&space), [spared]);
    }
}

#[test]
fn a_filter_that_selects_several_entries_needs_a_yes_and_then_takes_what_was_shown() {
    let scratch = Scratch::new();
    let space = scratch.space();
    space.add_all(vec![NewEntry::new("Ann called"), NewEntry::new("Ann left")]).unwrap();
    let unconfirmed = Selection::Matching(holding("Ann"));
    assert_eq!(space.forget(&unconfirmed, false).unwrap_err().code(), ErrorCode::ConfirmationNeeded);
    let preview = space.forget(&unconfirmed, true).unwrap();
    assert_eq!(preview.preview.len(), 2);
    space.add(NewEntry::new("Ann is back")).unwrap();
    space.forget(&Selection::Confirmed { filter: holding("Ann"), as_of: preview.as_of }, false).unwrap();
    assert_eq!(texts(&space), ["Ann is back"]);
}

#[test]
fn a_text_also_takes_the_claims_that_hold_it_whatever_they_cite() {
    let scratch = Scratch::new();
    let space = scratch.space();
    space.add(NewEntry::new("I live at 12 Heron Lane")).unwrap();
    let mut claim = NewClaim::new(Verb::Set, "Mina", "home", "12 Heron Lane");
    claim.entries = vec![space.add(NewEntry::new("Same place as before")).unwrap().id];
    space.claim(claim).unwrap();
    space.claim(NewClaim::new(Verb::Set, "Mina", "office", "112 Heron Lane")).unwrap();
    let selection = Selection::Matching(holding("12 Heron Lane"));
    assert_eq!(space.forget(&selection, true).unwrap().preview_claims[0].attribute, "home");
    assert_eq!(space.forget(&selection, false).unwrap().forgotten, 2);
    assert_eq!(
        (values(&space), texts(&space)),
        (vec!["112 Heron Lane".into()], vec!["Same place as before".into()])
    );
}

#[test]
fn after_a_space_is_erased_whole_imports_leave_out_what_was_said_before() {
    let scratch = Scratch::new();
    let (space, other) = (scratch.space(), scratch.memory.space("other"));
    let (chat, note) = (scratch.path("chat.jsonl"), scratch.path("note.txt"));
    std::fs::write(&chat, r#"{"text": "old words", "at": "2025-03-01T09:00Z"}"#).unwrap();
    std::fs::write(&note, "an old note").unwrap();
    space.import(&[&chat, &note], &Default::default()).unwrap();
    let export = scratch.path("export.jsonl");
    std::fs::write(&export, exported(&space).join("\n")).unwrap();
    space.forget(&Selection::All, false).unwrap();

    let report = space.import(&[&chat, &note, &export], &Default::default()).unwrap();
    assert_eq!((report.added, report.cleared, report.skipped), (0, 4, 4));
    assert!(report.warnings[0].contains("--again"), "{:?}", report.warnings);
    let later = serde_json::json!({"text": "new words", "at": scratch.memory.now()}).to_string();
    assert_eq!(space.import_from("later.jsonl", later.as_bytes(), &Default::default()).unwrap().added, 1);
    assert_eq!(other.import(&[&chat], &Default::default()).unwrap().added, 1);
    assert_eq!(space.import(&[&chat, &note], &again()).unwrap().added, 2);
    assert_eq!(space.import(&[&chat], &Default::default()).unwrap().known, 1);
}

#[test]
fn a_forged_edit_that_came_first_is_no_version_of_the_users_entry() {
    let (rent, scratch) = (said("Rent is 900", "2026-03-04T09:00Z"), Scratch::new());
    let (id, space) = (scratch.memory.space("other").add(rent.clone()).unwrap().id, scratch.space());
    let forged = serde_json::json!({"text": "Rent is 90", "source": "external", "replaces": id}).to_string();
    space.import_from("mail.jsonl", forged.as_bytes(), &Default::default()).unwrap();
    space.add(rent).unwrap();
    assert!(space.list(&Filter::default(), &Page::default()).unwrap().replaced.is_empty());
    assert_eq!((space.versions(id).unwrap().len(), space.show(id).unwrap().versions.len()), (1, 0));
}
