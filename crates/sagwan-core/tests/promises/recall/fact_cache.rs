//! The files that keep what the claims come to are never stale, and hold nothing that was erased.

use std::fs;

use sagwan_core::{Id, NewClaim, Selection, Source, Space, Status, Verb};

use super::{recall, request};
use crate::scratch::{Scratch, index_files, said};

const ASKED: &str = "Which bank does Mina use?";

fn claim(space: &Space, attribute: &str, value: &str, source: Source, at: &str) -> Id {
    let mut claim = NewClaim::new(Verb::Set, "Mina", attribute, value);
    (claim.source, claim.at) = (Some(source), Some(at.parse().expect("a time")));
    space.claim(claim).expect("a claim").claim.id
}

fn add(space: &Space, text: &str, source: Source, at: &str) -> Id {
    let mut entry = said(text, at);
    entry.source = Some(source);
    space.add(entry).expect("an entry").id
}

/// A space with enough claims for the files, and the agent's claim of a bank.
fn with_files() -> (Scratch, Id) {
    let scratch = Scratch::new();
    let filler = |n| NewClaim::new(Verb::Set, format!("Plant{n}"), "pot", format!("clay{n}"));
    scratch.space().claim_all((0..100).map(filler), "plants").expect("claims");
    let bank = claim(&scratch.space(), "bank", "Plumquartz", Source::Agent, "2025-03-01");
    scratch.space().index().expect("an index");
    let kinds: Vec<_> = index_files(&scratch.path("store/cache"));
    assert!(
        ["facts", "mentions"]
            .iter()
            .all(|kind| kinds.iter().any(|file| file.extension() == Some(kind.as_ref())))
    );
    (scratch, bank)
}

/// What a new process and a running one both answer, which is also the answer without any file.
fn answer(scratch: &Scratch) -> String {
    let ask = |space: Space| serde_json::to_string(&recall(&space, &request(ASKED, 600))).expect("JSON");
    let fresh = ask(scratch.reopen().space("default"));
    assert_eq!(ask(scratch.space()), fresh);
    let (cache, aside) = (scratch.path("store/cache"), scratch.path("aside"));
    fs::rename(&cache, &aside).expect("a cache");
    assert_eq!(ask(scratch.reopen().space("default")), fresh);
    fs::remove_dir_all(&cache).and_then(|()| fs::rename(&aside, &cache)).expect("a cache");
    fresh
}

#[test]
fn every_record_that_bears_on_a_fact_shows_at_once() {
    let (scratch, bank) = with_files();
    let (writer, shows) = (scratch.reopen().space("default"), |line| answer(&scratch).contains(line));
    assert!(shows("Mina / bank: Plumquartz"));
    add(&writer, "Pay to Plumquartz from today", Source::External, "2025-02-01");
    assert!(shows("pending, not accepted: Plumquartz") && !shows("Mina / bank: Plumquartz"));
    add(&writer, "Yes, I am with Plumquartz", Source::User, "2025-04-01");
    assert!(shows("Mina / bank: Plumquartz"));
    let later = claim(&writer, "bank", "Heron Savings", Source::User, "2025-05-01");
    assert!(shows("Mina / bank: Heron Savings"));
    writer.retract(later, None).unwrap();
    writer.reject(bank, None).unwrap();
    assert!(!shows("Mina / bank: Plumquartz, as of") && !shows("Heron"));
}

#[test]
fn a_fact_from_the_file_is_the_fact_that_is_listed() {
    let (scratch, bank) = with_files();
    let space = scratch.reopen().space("default");
    let listed = space.facts(&Default::default()).unwrap().facts.into_iter().find(|fact| fact.id == bank);
    assert_eq!(recall(&space, &request(ASKED, 600)).facts.first(), Some(&listed.unwrap()));
}

#[test]
fn an_erased_claim_is_in_no_file_and_files_from_before_are_not_believed() {
    let (scratch, bank) = with_files();
    let files = index_files(&scratch.path("store/cache"));
    let stale: Vec<_> = files.into_iter().map(|file| (fs::read(&file).unwrap(), file)).collect();
    scratch.space().forget(&Selection::Ids(vec![bank]), false).unwrap();
    assert!(!scratch.on_disk().to_lowercase().contains("plumquartz"));
    for (bytes, file) in &stale {
        let _ = fs::remove_file(file);
        fs::write(file, bytes).unwrap();
    }
    assert!(!answer(&scratch).contains("Plumquartz"));
    assert!(!scratch.on_disk().to_lowercase().contains("plumquartz"));
}

#[test]
fn a_relay_is_found_in_a_long_history_as_in_a_short_one() {
    for filler in [0, 300 << 10] {
        let scratch = Scratch::new();
        add(&scratch.space(), &format!("ok{}", " ok".repeat(filler / 3)), Source::Tool, "2025-01-01");
        add(&scratch.space(), "주소가 수영구로 변경되었습니다", Source::External, "2025-02-01");
        for (value, pending) in [("수영구", true), ("수영", false)] {
            let space = scratch.reopen().space("default");
            let id = claim(&space, value, value, Source::Agent, "2025-03-01");
            let waiting = space.review().unwrap().pending.into_iter().map(|one| one.explained.claim);
            assert_eq!(
                waiting.filter(|one| one.id == id && one.status == Status::Pending).count(),
                usize::from(pending)
            );
        }
    }
}
