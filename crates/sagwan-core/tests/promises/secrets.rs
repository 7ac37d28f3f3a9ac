//! Nothing that leaves a store confirms a guess at masked or redacted words, and such messages are still known
//! again.

use std::collections::BTreeSet;

use sagwan_core::{Config, Memory, NewClaim, Selection, Space, Verb};
use serde_json::json;

use crate::scratch::{Scratch, exported, log_of, merge, said, texts};

const RULE: &str = "[pin]\npattern = PIN (?<secret>[0-9]{4})";

/// A store whose clock stands still, so that two of them differ only by what they are told.
fn store(rules: &str) -> Scratch {
    Scratch::with(|config| config.masking(rules).clock(|| "2026-03-04T09:00Z".parse().expect("a time")))
}

fn import(space: &Space, file: &str) -> u64 {
    space.import_from("chat.jsonl", file.as_bytes(), &Default::default()).expect("an import").added
}

fn dated(code: &str) -> String {
    json!({"text": format!("My PIN {code}, at Heron Lane"), "at": "2025-03-01T09:00Z"}).to_string()
}

/// Every id and hash in the export and the log.
fn hashes(scratch: &Scratch) -> BTreeSet<String> {
    let all = exported(&scratch.space()).concat() + &json!(log_of(&scratch.memory)).to_string();
    all.split(|c: char| !c.is_ascii_hexdigit()).filter(|word| word.len() == 32).map(str::to_owned).collect()
}

fn redact(space: &Space, words: &str) {
    let id = space.list(&Default::default(), &Default::default()).expect("a list").entries[0].id;
    space.redact(id, words, false).expect("a redaction");
}

#[test]
fn the_right_guess_at_a_masked_code_gives_the_same_ids_as_a_wrong_one() {
    let [right, wrong] = ["4412", "0000"].map(|code| {
        let scratch = store(RULE);
        let space = scratch.space();
        import(&space, &dated(code));
        import(
            &space,
            &format!("{}\n{}", json!({"text": format!("PIN {code}")}), json!({"text": "and so on"})),
        );
        import(&space, &json!({"text": "hello", "key": format!("PIN {code}")}).to_string());
        let id = space.add(said(&format!("Again, PIN {code}"), "2025-03-02")).unwrap().id;
        space.claim(NewClaim::new(Verb::Set, "Mina", "door", format!("PIN {code}"))).unwrap();
        space.forget(&Selection::Ids(vec![id]), false).unwrap();
        hashes(&scratch)
    });
    assert_eq!((right.len(), &right), (7, &wrong));
}

#[test]
fn the_right_guess_at_a_redacted_code_gives_the_same_ids_as_a_wrong_one() {
    for words in [&["CODE"][..], &["Heron", "CODE"], &["CODE", "Heron"]] {
        let [right, wrong] = ["4412", "0000"].map(|code| {
            let scratch = store("");
            let space = scratch.space();
            import(&space, &dated(code));
            let mut claim = NewClaim::new(Verb::Set, "Mina", "door", code);
            claim.entries = vec![space.list(&Default::default(), &Default::default()).unwrap().entries[0].id];
            space.accept(space.claim(claim).unwrap().claim.id, None).unwrap();
            words.iter().for_each(|words| redact(&space, &words.replace("CODE", code)));
            hashes(&scratch)
        });
        assert_eq!((right.len(), &right), (3, &wrong), "{words:?}");
    }
}

#[test]
fn other_masking_rules_neither_double_nor_revive_a_message() {
    let file = [
        dated("4412"),
        dated("9977"),
        json!({"text": "PIN 1234"}).to_string(),
        json!({"text": "so"}).to_string(),
    ];
    for (before, after) in [(RULE, "[*]"), ("[*]", RULE)] {
        let scratch = store(before);
        assert_eq!(import(&scratch.space(), &file.join("\n")), 4);
        let first = scratch.space().list(&Default::default(), &Default::default()).unwrap().entries[0].id;
        scratch.space().forget(&Selection::Ids(vec![first]), false).unwrap();
        let later = Memory::open(Config::new(scratch.store().to_string_lossy()).masking(after)).unwrap();
        assert_eq!(import(&later.space("default"), &file.join("\n")), 0);
    }
}

#[test]
fn a_redaction_reaches_other_stores_by_a_merge_and_by_the_log_and_spares_a_look_alike() {
    let file = [dated("4412"), dated("9977")].join("\n");
    let [live, twin, fresh, restored, early, late] = [(); 6].map(|()| Scratch::new());
    let path = |scratch: &Scratch| scratch.store().to_string_lossy().into_owned();
    live.memory.space("other").add(said("hello", "2025-01-01")).unwrap();
    live.memory.copy_to(&path(&early)).unwrap();
    import(&live.space(), &file);
    import(&twin.space(), &file);
    live.memory.copy_to(&path(&late)).unwrap();
    redact(&live.space(), "4412");

    for other in [&twin, &fresh] {
        merge(&live.space(), &other.space());
    }
    restored.memory.restore_from(&path(&early), log_of(&live.memory)).unwrap();
    assert_eq!(late.memory.apply_erasures(log_of(&live.memory), false).unwrap().forgotten, 1);
    for scratch in [&live, &twin, &fresh, &restored, &late] {
        import(&scratch.space(), &file);
        assert!(!scratch.on_disk().contains("PIN 4412"));
        assert!(texts(&scratch.space()).contains(&"My PIN 9977, at Heron Lane".to_owned()));
    }
    assert_eq!([&twin, &fresh].map(|other| texts(&other.space()).len()), [2, 2]);
}
