//! No erased text stays in a file that Sagwan wrote, unless the erasure names that file.

use std::fs;

use sagwan_core::{Forgotten, Id, Selection, Source, Verb};

use super::Desk;

fn with_secret() -> (Desk, Id) {
    let desk = Desk::mina();
    let secret = desk.claim(Verb::Set, "Locker", "word", "heliotrope", "2025");
    desk.write_with_block();
    (desk, secret)
}

fn forget(desk: &Desk, id: Id) -> Forgotten {
    desk.space.forget(&Selection::Ids(vec![id]), false).expect("an erasure")
}

#[test]
fn undoing_an_import_rewrites_the_notes() {
    let desk = Desk::mina();
    let line = r#"{"text": "Always end a letter with heliotrope.", "at": "2025-03-01T00:00:00Z"}"#;
    let report = desk.space.import_from("rules.jsonl", line.as_bytes(), &Default::default()).unwrap();
    desk.write_with_block();
    assert_eq!(desk.files_with("heliotrope").len(), 3);
    desk.space.undo_batch(&report.batch.unwrap(), false).unwrap();
    desk.assert_gone("heliotrope");
}

#[test]
fn notes_of_an_empty_space_are_reached_and_do_not_create_it() {
    let desk = Desk::new();
    desk.write_with_block();
    desk.scratch.memory.space("x").for_every_space(|space| panic!("{:?} exists", space.name())).unwrap();

    desk.edit("MEMORY.md", "# Memory\n", "# Memory\n\nThe word is heliotrope.\n");
    desk.space.take_notes(&desk.dir, Some(Source::User), false).unwrap();
    assert_eq!(desk.files_with("heliotrope").len(), 3);
    desk.space.forget(&Selection::All, false).unwrap();
    desk.assert_gone("heliotrope");
}

#[test]
fn forgetting_a_space_leaves_its_name_nowhere_even_if_the_folder_has_it() {
    let desk = Desk::new();
    let (space, folder) = (desk.scratch.memory.space("quillon"), desk.scratch.path("notes-of-quillon"));
    space.add(sagwan_core::NewEntry::new("Always be brief.")).unwrap();
    space.write_notes(&folder, Some(&desk.scratch.path("CLAUDE.md"))).unwrap();
    space.forget(&Selection::All, false).unwrap();
    assert!(!desk.scratch.on_disk().contains("quillon"));

    space.add(sagwan_core::NewEntry::new("Always sign with heliotrope.")).unwrap();
    assert!(space.write_notes(&folder, None).unwrap().written.contains(&"../CLAUDE.md".to_owned()));
    space.forget(&Selection::All, false).unwrap();
    desk.assert_gone("heliotrope");
}

#[test]
fn what_a_killed_write_of_format_1_left_is_erased() {
    let (desk, secret) = with_secret();
    desk.put("subjects/.sagwan-Ab3xYz", "# Locker\n\n- word: heliotrope");
    desk.put("../.sagwan-k9Qw2e", &desk.read("../CLAUDE.md"));
    desk.put("../.CLAUDE.md.k9Qw2e.sagwan-draft", &desk.read("../CLAUDE.md"));
    desk.put("../.sagwan-config", "# A person's own\n");
    desk.as_in_format_1();
    forget(&desk, secret);
    desk.assert_gone("heliotrope");
    desk.assert_gone("locker");
    assert_eq!(desk.read("../.sagwan-config"), "# A person's own\n");
}

#[test]
fn every_block_is_cleaned_even_if_its_folder_is_gone() {
    let (desk, secret) = with_secret();
    desk.space.write_notes(&desk.dir, Some(&desk.scratch.path("AGENTS.md"))).unwrap();
    fs::remove_dir_all(&desk.dir).unwrap();
    assert_eq!(forget(&desk, secret).notes.len(), 2);
    desk.assert_gone("heliotrope");
    assert!(!desk.dir.exists());
}

#[test]
fn each_file_that_cannot_be_cleaned_is_named_and_stops_no_other() {
    let (desk, secret) = with_secret();
    desk.put("subjects/old.md", &desk.read("subjects/locker.md"));
    desk.edit("subjects/locker.md", "# Locker", "# Locker\n\nBy the stairs.");
    desk.edit("../CLAUDE.md", "<!-- sagwan:begin -->", "");
    let named = forget(&desk, secret).out_of_reach.join("\n");

    let left = [
        desk.scratch.path("CLAUDE.md"),
        desk.dir.join("subjects/locker.md"),
        desk.dir.join("subjects/old.md"),
    ];
    assert_eq!(desk.files_with("heliotrope"), left);
    assert_eq!(desk.files_with("locker"), left);
    assert!(left.iter().all(|file| named.contains(file.to_str().unwrap())), "{named}");
}
