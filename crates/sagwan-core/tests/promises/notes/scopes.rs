//! Notes inside a repository hold nothing that was said in another.

use sagwan_core::{Id, NewClaim, NotesOptions, Selection, Source, Verb};

use super::Desk;
use crate::scratch::said;

const WORDS: [&str; 6] = ["ruleshop", "rulebank", "ruleall", "factshop", "factbank", "factall"];
const OF_THE_SHOP: [&str; 4] = ["ruleshop", "ruleall", "factshop", "factall"];

/// A rule and a fact for each of two repositories and for none. The notes go into the first.
fn two_repositories() -> Desk {
    let mut desk = Desk::new();
    for name in ["shop", "bank", "all"] {
        let mut rule = said(&format!("Always run rule{name} before a commit."), "2025-03-01");
        rule.scope = (name != "all").then(|| format!("example.com/bora/{name}"));
        let mut claim = NewClaim::new(Verb::Set, format!("fact{name}"), "port", "8080");
        claim.entries = vec![desk.space.add(rule).expect("an entry").id];
        desk.space.claim(claim).expect("a claim");
    }
    for name in ["shop", "bank"] {
        let config = format!("[remote \"origin\"]\n\turl = git@example.com:bora/{name}.git\n");
        desk.put(&format!("../{name}/.git/config"), &config);
    }
    desk.dir = desk.scratch.path("shop/memory");
    desk
}

fn shown(desk: &Desk) -> Vec<&'static str> {
    WORDS.into_iter().filter(|word| !desk.files_with(word).is_empty()).collect()
}

/// Adds a fact and forgets it, so that the notes are written again.
fn refresh(desk: &Desk) {
    let id: Id = desk.claim(Verb::Set, "Locker", "word", "heliotrope", "2025");
    desk.space.forget(&Selection::Ids(vec![id]), false).expect("an erasure");
}

#[test]
fn inside_a_repository_only_its_own_scope_is_written() {
    for (folder, block, expected) in [
        ("shop/memory", None, &OF_THE_SHOP[..]),
        ("outside", Some("shop/CLAUDE.md"), &OF_THE_SHOP),
        ("shop/memory", Some("bank/CLAUDE.md"), &["ruleall", "factall"]),
        ("outside", None, &WORDS),
    ] {
        let desk = two_repositories();
        let block = block.map(|file| desk.scratch.path(file));
        desk.space.write_notes(&desk.scratch.path(folder), block.as_deref()).unwrap();
        assert_eq!(shown(&desk), expected);
        refresh(&desk);
        assert_eq!(shown(&desk), expected);
    }
}

#[test]
fn more_scopes_can_be_asked_for_and_an_erasure_keeps_the_choice() {
    for all_scopes in [false, true] {
        let desk = two_repositories();
        let mut options = NotesOptions::default();
        options.all_scopes = all_scopes;
        options.scopes.extend((!all_scopes).then(|| "example.com/bora/bank".to_owned()));
        desk.space.write_notes_with(&desk.dir, &options).unwrap();
        refresh(&desk);
        assert_eq!(shown(&desk), WORDS);
        desk.write();
        assert_eq!(shown(&desk), OF_THE_SHOP);
    }
}

#[test]
fn new_text_in_one_repositorys_notes_stays_out_of_anothers() {
    let mut desk = two_repositories();
    desk.write();
    desk.edit("MEMORY.md", "## Subjects", "Deploy from the heliotrope branch.\n\n## Subjects");
    desk.edit("subjects/factall.md", "- port: 8080", "- host: heliotrope\n- port: 9090");
    desk.space.take_notes(&desk.dir, Some(Source::User), false).unwrap();
    assert_eq!(desk.read("MEMORY.md").matches("heliotrope").count(), 2);

    desk.dir = desk.scratch.path("bank/memory");
    desk.write();
    let index = desk.read("MEMORY.md");
    assert!(index.contains("port: 9090") && !index.contains("heliotrope"), "{index}");
}

#[test]
fn a_fact_that_was_recorded_in_one_repository_stays_out_of_anothers_notes() {
    let desk = two_repositories();
    for (name, value) in [("shop", "heliotrope"), ("bank", "gooseberry")] {
        let mut claim = NewClaim::new(Verb::Set, "Deploy", format!("{name} host"), value);
        claim.scope = Some(format!("example.com/bora/{name}"));
        desk.space.claim(claim).unwrap();
    }
    desk.write();
    assert!(!desk.files_with("heliotrope").is_empty());
    assert!(desk.files_with("gooseberry").is_empty());
}
