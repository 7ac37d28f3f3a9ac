//! An export restores a space, and two exports merge in either order.

use sagwan_core::{Channel, ErrorKind, Expiry, Filter, NewClaim, Selection, Source, Verb};

use super::*;
use crate::scratch::{Scratch, keyed, log_of, merge, said, texts};

fn export(space: &Space) -> String {
    space.export().map(|line| line.expect("a line") + "\n").collect()
}

fn sorted(space: &Space) -> Vec<String> {
    let mut lines: Vec<String> = space.export().map(Result::unwrap).collect();
    lines.sort();
    lines
}

/// A space with an entry, a claim, a decision, a retraction and an erasure.
fn lived_in() -> Space {
    let space = empty_space();
    import(&space, "a", r#"{"text":"I live in Mapo","at":"2026-03-04T10:00+09:00","mood":{"calm":true}}"#);
    let secret = space.add(said("the locker word is plumquartz", "2026-03-05")).expect("it is stored").id;
    space.forget(&Selection::Ids(vec![secret]), false).expect("it is stored");
    let mut rumour = NewClaim::new(Verb::Set, "Mina", "home", "Busan");
    rumour.source = Some(Source::External);
    let id = space.claim(rumour).expect("it is stored").claim.id;
    space.accept(id, None).expect("it is stored");
    space.retract(id, None).expect("it is stored");
    space
}

#[test]
fn an_export_restores_every_record_as_it_was() {
    let (original, copy) = (lived_in(), empty_space());
    assert_eq!(import(&copy, "backup", export(&original)).added, 5);
    assert_eq!(export(&copy), export(&original));
}

#[test]
fn two_stores_merge_alike_in_either_order_and_an_erasure_wins_on_disk() {
    let (erased, other) = (export(&lived_in()), empty_space());
    other.add(said("the locker word is plumquartz", "2026-03-05")).unwrap();
    other.add(said("I have a cat", "2026-03-06")).unwrap();
    let unerased = export(&other);

    let merged = [[&erased, &unerased], [&unerased, &erased]].map(|exports| {
        let scratch = Scratch::new();
        for export in exports {
            import(&scratch.space(), "backup", export);
            scratch.space().reindex().unwrap();
        }
        assert!(!scratch.on_disk().contains("plumquartz"));
        sorted(&scratch.space())
    });
    assert_eq!(merged[0], merged[1]);
    assert_eq!(merged[0].len(), 6);
}

#[test]
fn a_ceiling_lowers_records_and_drops_what_only_the_user_may_order() {
    let file = export(&lived_in());
    let by_option = (empty_space(), options(|o| o.source = Some(Source::Agent)));
    let by_channel = (empty_space().through(Channel::new("mcp"), Source::Agent), ImportOptions::default());
    for (space, options) in [by_option, by_channel] {
        let report = space.import_from("backup", file.as_bytes(), &options).unwrap();
        assert_eq!((report.added, report.dropped), (2, 3));
        assert_eq!(columns(&space, &["type", "source"]), ["entry|agent", "claim|external"]);
    }
}

#[test]
fn a_source_above_the_ceiling_cannot_be_asked_for() {
    let space = empty_space().through(Channel::new("mcp"), Source::Agent);
    let error =
        space.import_from("a", &b"hello"[..], &options(|o| o.source = Some(Source::User))).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Forbidden);
}

#[test]
fn a_record_of_an_unknown_type_or_version_is_not_even_skipped() {
    let file = export(&lived_in());
    let unknown_type = file.replace("\"erasure\"", "\"purge\"");
    let bare = file.clone() + r#"{"type":"purge","text":"all"}"#;
    for newer in [unknown_type, bare, file.replace("\"v\":1", "\"v\":3")] {
        let space = empty_space();
        let error =
            space.import_from("backup", newer.as_bytes(), &options(|o| o.skip_bad = true)).unwrap_err();
        assert!(error.to_string().contains("upgrade"), "{error}");
        assert!(records(&space).is_empty());
    }
}

#[test]
fn secrets_in_an_export_are_masked_too() {
    let file = export(&lived_in()).replace("I live in Mapo", "DB_PASSWORD=fake-Zq81x");
    assert!(!read("backup", file, &["text"]).concat().contains("Zq81x"));
}

#[test]
fn an_imported_entry_cannot_replace_one_from_a_higher_source() {
    let space = empty_space();
    let id = space.add(said("Rent is 900", "2026-03-04")).unwrap().id;
    let edit =
        |source| format!("{{\"text\":\"Rent is 90\",\"source\":\"{source}\",\"replaces\":\"{id}\"}}\n");
    import(&space, "a", edit("tool") + &edit("user"));
    assert_eq!(columns(&space, &["source", "replaces"])[1..], ["tool|".to_owned(), format!("user|{id}")]);
}

/// A space with an entry and two edits of it, a day apart.
fn edited() -> Space {
    let (space, mut last) = (empty_space(), None);
    for day in 5..8 {
        let mut version = said(&format!("plumquartz {day}"), &format!("2026-03-0{day}T00:00Z"));
        version.replaces = last;
        last = Some(space.add(version).expect("it is stored").id);
    }
    space
}

#[test]
fn an_erasure_takes_the_edits_that_only_the_other_store_holds_in_either_order() {
    let forgetting = empty_space();
    let first = forgetting.add(said("plumquartz 5", "2026-03-05T00:00Z")).unwrap().id;
    forgetting.forget(&Selection::Ids(vec![first]), false).unwrap();
    let (erased, edits) = (export(&forgetting), export(&edited()));

    let merged = [[&erased, &edits], [&edits, &erased]].map(|exports| {
        let scratch = Scratch::new();
        for export in exports.iter().chain(&exports) {
            import(&scratch.space(), "backup", export);
            assert!(*export != exports[1] || !scratch.on_disk().contains("plumquartz"));
        }
        sorted(&scratch.space())
    });
    assert_eq!(merged[0], merged[1]);
    assert_eq!(merged[0].len(), 3);
}

#[test]
fn the_expiry_of_an_old_version_leaves_its_edits_in_a_merge_too() {
    let (expired, other) = (edited(), edited());
    expired.expire(&Expiry::before("2026-03-05T12:00Z".parse().unwrap()), false).unwrap();
    for space in [other, empty_space()] {
        import(&space, "backup", export(&expired));
        assert_eq!(columns(&space, &["text"]), ["plumquartz 6", "plumquartz 7", ""]);
    }
}

fn with_key(key: &str, text: &str) -> sagwan_core::NewEntry {
    let mut entry = keyed(key);
    entry.text = text.to_owned();
    entry
}

#[test]
fn an_erasure_takes_only_the_entry_that_it_was_made_for_in_either_order() {
    let (omar, his_phone) = (empty_space(), empty_space());
    let id = omar.add(with_key("m1", "Omar's secret")).unwrap().id;
    his_phone.add(with_key("m1", "Omar's secret")).unwrap();
    omar.forget(&Selection::Ids(vec![id]), false).unwrap();

    let mina = empty_space();
    mina.add(with_key("m1", "Mina is allergic to peanuts")).unwrap();
    let report = merge(&omar, &mina);
    assert_eq!((report.forgotten, report.conflicting), (0, vec![id]));
    let [by_merge, by_add] = [empty_space(), empty_space()];
    for later in [&by_merge, &by_add] {
        merge(&omar, later);
        assert!(later.add(with_key("m1", "Omar's secret")).is_err());
    }
    merge(&mina, &by_merge);
    by_add.add(with_key("m1", "Mina is allergic to peanuts")).unwrap();
    for space in [mina, by_merge, by_add] {
        assert_eq!(texts(&space), ["Mina is allergic to peanuts"]);
    }
    assert_eq!((merge(&omar, &his_phone).forgotten, texts(&his_phone).len()), (1, 0));
}

#[test]
fn what_rests_on_a_conflicting_entry_does_not_come_to_rest_on_the_one_that_stands() {
    let (omar, mina) = (empty_space(), empty_space());
    let id = omar.add(with_key("m1", "I live in Busan")).unwrap().id;
    let mut claim = NewClaim::new(Verb::Set, "Omar", "home", "Busan");
    claim.entries = vec![id];
    omar.claim(claim).unwrap();
    let mut edit = said("I live in Ulsan", "2026-03-05");
    edit.replaces = Some(id);
    omar.add(edit).unwrap();
    mina.add(with_key("m1", "I live in Mapo")).unwrap();
    assert_eq!(merge(&omar, &mina).conflicts, 2);
    let shown = mina.show(id).unwrap();
    assert!(shown.cited_by.is_empty() && shown.versions.is_empty());
}

#[test]
fn a_merge_has_a_batch_that_lists_and_undoes_just_what_it_added() {
    let (other, space) = (lived_in(), empty_space());
    other.add(said("We both have this", "2026-03-06")).unwrap();
    space.add(said("We both have this", "2026-03-06")).unwrap();
    let batch = merge(&other, &space).batch.unwrap();
    assert_eq!(merge(&other, &space).batch, None);
    let mut filter = Filter::default();
    filter.batch = Some(batch.clone());
    assert_eq!(space.list(&filter, &Default::default()).unwrap().entries.len(), 1);
    let size = || space.stats().unwrap().batches.iter().find(|one| one.batch == batch).map(|one| one.records);
    assert_eq!(size(), Some(4));
    assert_eq!((space.undo_batch(&batch, false).unwrap().removed, size()), (4, None));
    assert_eq!(columns(&space, &["type", "text"]), ["entry|We both have this", "erasure|"]);
}

#[test]
fn a_log_erases_only_the_entry_that_it_was_made_for_unless_it_does_not_say_which() {
    let [omar, his_backup, mina] = ["Omar's secret", "Omar's secret", "Mina likes figs"].map(|text| {
        let scratch = Scratch::new();
        scratch.space().add(with_key("m1", text)).unwrap();
        scratch
    });
    let id = omar.space().add(with_key("m1", "Omar's secret")).unwrap().id;
    omar.space().forget(&Selection::Ids(vec![id]), false).unwrap();
    let mut line = serde_json::to_value(&log_of(&omar.memory)[0]).unwrap();
    let in_export: serde_json::Value = serde_json::from_str(&export(&omar.space())).unwrap();
    assert_eq!(line["made_for"], in_export["made_for"]);
    let apply = |scratch: &Scratch, line: &serde_json::Value| {
        let report =
            scratch.memory.apply_erasures([serde_json::from_value(line.clone()).unwrap()], false).unwrap();
        (report.forgotten, report.spared, texts(&scratch.space()).len())
    };
    assert_eq!(apply(&mina, &line), (0, 1, 1));
    assert_eq!(apply(&his_backup, &line), (1, 0, 0));
    line.as_object_mut().unwrap().remove("made_for");
    assert_eq!(apply(&mina, &line), (1, 0, 0));
}
