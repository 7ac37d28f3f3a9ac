//! A store in PostgreSQL gives what one in a folder gives, on any number of machines.

mod faults;
mod formats;
mod parameters;
mod pooler;
mod tls;

use std::path::Path;

use sagwan_core::{
    Budget, Config, Filter, Memory, NewClaim, NewEntry, NewKey, Request, Selection, Space, Verb,
};

use crate::browsing::the_index_changes_no_list_or_count;
use crate::database::Database;
use crate::scratch::{Scratch, exported, fill, index_files};

fn open(url: &str) -> Space {
    Memory::open(Config::new(url)).expect("the URL is good").space("default")
}

/// A copy of `primary` as it is now, which follows it once it is up.
fn standby_of(primary: &Database) -> Database {
    let standby = Database::unstarted().expect("PostgreSQL's programs");
    let data = format!("--pgdata={}", standby.path("data").display());
    primary.run("pg_basebackup", &[&data, "--write-recovery-conf", "--no-sync", "--checkpoint=fast"]);
    standby
}

fn recall(space: &Space, text: &str) -> String {
    let mut request = Request::new(text);
    (request.budget, request.now) = (Budget::Chars(1500), "2030-01-01T00:00:00Z".parse().ok());
    space.recall(&request).expect("a recall").context
}

#[test]
fn both_stores_give_the_same_recall_and_a_move_there_and_back_changes_nothing() {
    let Some(database) = Database::start() else { return };
    let (scratch, remote) = (Scratch::new(), open(&database.url()));
    let (local, examples) = (scratch.space(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples"));
    let mut claim = NewClaim::new(Verb::Set, "Mina", "home", "Seongnam");
    claim.at = "2025-07-10T00:00:00Z".parse().ok();
    let mut coffee = Filter::default();
    coffee.text = Some("coffee".into());
    for space in [&local, &remote] {
        let files = ["history.jsonl", "history.ko.jsonl"].map(|name| examples.join(name));
        space.import(&files, &Default::default()).unwrap();
        space.claim(claim.clone()).unwrap();
        assert!(
            space
                .forget(&Selection::Confirmed { filter: coffee.clone().into(), as_of: None }, false)
                .unwrap()
                .forgotten
                > 0
        );
    }
    let requests =
        ["Where does Mina live?", "What happened in March 2025?", "Book a dinner", "어디로 이사했지?"];
    for request in requests {
        assert!(recall(&local, request).lines().count() > 3);
        assert_eq!(recall(&local, request), recall(&remote, request));
    }

    let (_, secret) = local.keys().create(NewKey::default()).unwrap();
    scratch.memory.set_masking_rules("[ticket]\nhints = TKT\npattern = TKT-[0-9]+\n").unwrap();
    database.sql("CREATE DATABASE moved");
    let url = format!("{}?dbname=moved", database.url());
    scratch.memory.copy_to(&url).unwrap();
    let (moved, back) = (open(&url), Scratch::new());
    back.memory.restore_from(&url, []).unwrap();
    for space in [moved, back.space()] {
        assert_eq!(exported(&space), exported(&local));
        assert_eq!(recall(&space, requests[0]), recall(&local, requests[0]));
        assert!(space.memory().key(&secret).unwrap().is_some());
        assert_eq!(space.add(NewEntry::new("see TKT-81")).unwrap().masked, ["ticket"]);
        assert_eq!(space.memory().verify().unwrap().problems, [""; 0]);
    }
}

#[test]
fn lists_and_counts_are_the_same_with_and_without_index_files() {
    let Some(database) = Database::start() else { return };
    let cache = tempfile::tempdir().unwrap();
    let space = Memory::open(Config::new(database.url()).cache_dir(cache.path())).unwrap().space("default");
    the_index_changes_no_list_or_count(&space, &|| open(&database.url()));
    assert!(!index_files(cache.path()).is_empty());
}

#[test]
fn a_claim_that_another_machine_erased_leaves_this_ones_cache_when_facts_are_next_read() {
    let Some(database) = Database::start() else { return };
    let cache = tempfile::tempdir().unwrap();
    let here = Memory::open(Config::new(database.url()).cache_dir(cache.path())).unwrap().space("default");
    let claim = |n| NewClaim::new(Verb::Set, "Mina", format!("shelf{n}"), format!("plumquartz{n}x"));
    let first = here.claim_all((0..100).map(claim), "shelves").unwrap()[0].claim.id;
    here.index().unwrap();
    let is_cached = || {
        let holds = |file| String::from_utf8_lossy(&std::fs::read(file).unwrap()).contains("plumquartz0x");
        index_files(cache.path()).into_iter().any(holds)
    };
    assert!(is_cached());
    open(&database.url()).forget(&Selection::Ids(vec![first]), false).unwrap();
    assert_eq!(here.facts(&Default::default()).unwrap().facts.len(), 99);
    assert!(!is_cached());
}

#[test]
fn vectors_survive_a_move_there_and_back() {
    let Some(database) = Database::start() else { return };
    let (start, end) = (Scratch::of_format(1), Scratch::new());
    let there = start.memory.copy_to(&database.url()).unwrap();
    assert_eq!((there.vectors, end.memory.restore_from(&database.url(), []).unwrap().copied), (1, there));
    assert_eq!(exported(&end.memory.space("mina")), exported(&start.memory.space("mina")));
}

#[test]
fn what_one_machine_erases_leaves_the_cache_of_another_at_its_next_use() {
    let Some(database) = Database::start() else { return };
    let (cache, eraser) = (tempfile::tempdir().unwrap(), open(&database.url()));
    let other =
        || Memory::open(Config::new(database.url()).cache_dir(cache.path())).unwrap().space("default");
    let mut notes = Filter::default();
    notes.text = Some("note".into());
    let running = other();
    for (word, selection, restarts) in [
        ("quartz", Selection::Confirmed { filter: notes.clone().into(), as_of: None }, false),
        ("zircon", Selection::Confirmed { filter: notes.into(), as_of: None }, true),
        ("jasper", Selection::All, false),
        ("garnet", Selection::All, true),
    ] {
        fill(&eraser, word, 200);
        assert!(recall(&running, word).contains(word));
        let cached = || index_files(cache.path()).into_iter().map(|file| std::fs::read(file).unwrap());
        let before: Vec<_> = cached().collect();
        let forgotten = eraser.forget(&selection, false).unwrap();
        assert!(forgotten.out_of_reach.iter().any(|place| place.contains("database server's logs")));
        assert!(!recall(&if restarts { other() } else { running.clone() }, word).contains(word));
        assert!(!before.is_empty() && cached().all(|file| !before.contains(&file)), "{word}");
    }
}

#[test]
fn it_may_be_used_and_dropped_inside_a_runtime() {
    let Some(database) = Database::start() else { return };
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
        let space = open(&database.url());
        let clone = space.clone();
        tokio::task::spawn_blocking(move || clone.add(NewEntry::new("a"))).await.unwrap().unwrap();
        // More calls than tokio lets a task make before it must yield.
        assert!((0..200).all(|_| space.stats().unwrap().entries == 1));
    });
}
