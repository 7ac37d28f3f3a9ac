//! Only the store and the space that wrote a folder change it unasked.

use std::fs;
use std::path::Path;

use sagwan_core::{Config, ErrorCode, Memory, NewClaim, NotesOptions, Selection, Space, Verb};

use super::Desk;

fn open(store: &Path) -> Space {
    Memory::open(Config::new(store.to_string_lossy())).expect("the store opens").space("default")
}

/// Copies the files of a store, as `cp -r` does.
fn copy_files(from: &Path, to: &Path) {
    fs::create_dir(to).expect("a new folder");
    for name in ["ledger.db", "ledger.db-wal"].into_iter().filter(|name| from.join(name).exists()) {
        // Another process does it, since closing the file here would drop the open store's locks.
        assert!(
            std::process::Command::new("cp").arg(from.join(name)).arg(to).status().expect("cp").success()
        );
    }
}

/// Forgets all of `copy`, which must leave the notes alone and say so.
fn assert_notes_survive(desk: &Desk, copy: &Space) {
    let before = desk.files();
    let forgotten = copy.forget(&Selection::All, false).expect("an erasure");
    assert_eq!(desk.files(), before);
    let named = forgotten.out_of_reach.join("\n");
    assert!(named.contains(&*desk.dir.to_string_lossy()) && named.contains("`notes write`"), "{named}");
}

#[cfg(unix)]
#[test]
fn no_copy_of_a_store_changes_its_notes() {
    for is_of_format_1 in [false, true] {
        let desk = Desk::mina();
        desk.write_with_block();
        if is_of_format_1 {
            desk.as_in_format_1();
        }
        let [backup, copy] = ["backup", "copy"].map(|name| desk.scratch.path(name));
        desk.scratch.memory.copy_to(backup.to_str().unwrap()).unwrap();
        copy_files(&desk.scratch.store(), &copy);
        for store in [backup, copy].map(|store| open(&store)) {
            assert_eq!(store.take_notes(&desk.dir, None, false).unwrap_err().code(), ErrorCode::OthersNotes);
            assert_notes_survive(&desk, &store);
        }
        desk.space.forget(&Selection::All, false).unwrap();
        desk.assert_gone("seongnam");
    }
}

#[cfg(unix)]
#[test]
fn no_dump_of_a_database_changes_its_notes() {
    let Some(database) = crate::database::Database::start() else { return };
    let mut desk = Desk::new();
    desk.space = open(database.url().as_ref());
    desk.claim(Verb::Set, "Mina", "home", "Seongnam", "2025");
    desk.write_with_block();
    database.run("pg_dump", &["--file=dump.sql", "postgres"]);
    database.sql("CREATE DATABASE drill");
    database.run("psql", &["--no-psqlrc", "--file=dump.sql", "drill"]);

    let drill = database.url().strip_suffix("postgres").unwrap().to_owned() + "drill";
    assert_notes_survive(&desk, &open(drill.as_ref()));
    open(database.url().replace("127.0.0.1", "localhost").as_ref()).forget(&Selection::All, false).unwrap();
    desk.assert_gone("seongnam");
}

#[test]
fn a_moved_or_replaced_store_says_so_and_adopts_its_notes_at_the_next_write() {
    for is_replaced in [false, true] {
        let mut desk = Desk::new();
        let [first, second] = ["first", "second"].map(|name| desk.scratch.path(name));
        desk.space = open(&first);
        desk.claim(Verb::Set, "Mina", "home", "Seongnam", "2025");
        desk.write_with_block();
        if is_replaced {
            desk.space.memory().copy_to(second.to_str().unwrap()).unwrap();
            desk.space = open(&second);
            fs::remove_dir_all(&first).unwrap();
            desk.space.memory().copy_to(first.to_str().unwrap()).unwrap();
            desk.space = open(&first);
        } else {
            desk.space = open(&second);
            fs::rename(&first, &second).unwrap();
        }
        assert_notes_survive(&desk, &desk.space);
        assert!(desk.write().adopted);
        desk.assert_gone("seongnam");
        assert!(!desk.write().adopted);
    }
}

#[test]
fn another_store_or_space_takes_a_folder_or_a_block_only_when_told_to() {
    let desk = Desk::mina();
    desk.write_with_block();
    let (before, block) = (desk.files(), desk.scratch.path("CLAUDE.md"));
    let others = [open(&desk.scratch.path("other")), desk.scratch.memory.space("other")];
    for other in &others {
        other.claim(NewClaim::new(Verb::Set, "Omar", "home", "Daegu")).unwrap();
        for (folder, block) in [(&desk.dir, None), (&desk.scratch.path("more"), Some(&*block))] {
            assert_eq!(other.write_notes(folder, block).unwrap_err().code(), ErrorCode::OthersNotes);
        }
    }
    assert_eq!(desk.files(), before);

    let mut options = NotesOptions::default();
    options.adopt = true;
    assert!(others[0].write_notes_with(&desk.dir, &options).unwrap().adopted);
    desk.assert_gone("seongnam");
    assert_notes_survive(&desk, &desk.space);
}
