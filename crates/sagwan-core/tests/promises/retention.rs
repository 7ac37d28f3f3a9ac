//! Expiry and redaction take what they name and nothing else, whatever the clock does.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use jiff::Timestamp;
use sagwan_core::{
    Channel, ErrorKind, Expiry, FactsQuery, NewClaim, NewEntry, Request, Selection, Source, Verb,
};
use serde_json::json;

use crate::scratch::{Scratch, exported, keyed, said};

#[test]
fn expiry_goes_by_age_and_source_and_takes_the_citing_claims() {
    let scratch = Scratch::new();
    let space = scratch.space();
    let add = |text, at, source| {
        let mut entry = said(text, at);
        entry.source = Some(source);
        space.add(entry).unwrap().id
    };
    let mut claim = NewClaim::new(Verb::Set, "Mina", "stone", "quartz");
    claim.entries = vec![add("old quartz", "2023-12-31T23:59:59Z", Source::Tool)];
    space.claim(claim).unwrap();
    add("on the line", "2024-01-01T00:00:00Z", Source::Tool);
    add("old words of the user", "2020-01-01T00:00:00Z", Source::User);

    let mut expiry = Expiry::before("2024-01-01T00:00:00Z".parse().unwrap());
    expiry.by_stored = true;
    assert_eq!(space.expire(&expiry, false).unwrap().forgotten, 0);
    (expiry.by_stored, expiry.sources) = (false, vec![Source::Tool, Source::External]);
    for dry_run in [true, false] {
        let expired = space.expire(&expiry, dry_run).unwrap();
        assert_eq!(
            (expired.forgotten, expired.claims, scratch.on_disk().contains("quartz")),
            (1, 1, dry_run)
        );
    }
    assert_eq!(space.stats().unwrap().entries, 2);
    assert_eq!(space.expire(&Expiry::before(Timestamp::MAX), false).unwrap_err().kind(), ErrorKind::Invalid);
    let agent = space.through(Channel::new("test"), Source::Agent);
    assert_eq!(agent.expire(&expiry, false).unwrap_err().kind(), ErrorKind::Forbidden);
}

#[test]
fn an_expiry_that_was_cut_short_is_completed_by_the_next() {
    let scratch = Scratch::new();
    scratch.space().add(said("quartz", "2020-01-01")).unwrap();
    // As a killed process leaves it: taken out, but still in the journal.
    let db = rusqlite::Connection::open(scratch.path("store/ledger.db")).unwrap();
    db.execute_batch("PRAGMA secure_delete = ON; DELETE FROM records; UPDATE contents SET bytes = NULL")
        .unwrap();
    assert!(scratch.on_disk().contains("quartz"));
    scratch.space().expire(&Expiry::before(scratch.memory.now()), false).unwrap();
    assert!(!scratch.on_disk().contains("quartz"));
}

#[test]
fn redacted_words_leave_every_field_and_version_and_do_not_come_back() {
    let scratch = Scratch::new();
    let space = scratch.space();
    let file = json!({"text": "Call Plumquartz on Friday", "at": "2025-03-01T09:00:00+09:00", "speaker": "Mina",
        "meta": {"plumquartz": ["PLUMQUARTZ"]}, "origin": "plumquartz.txt"});
    let import =
        |text: &str| space.import_from("a.jsonl", text.as_bytes(), &Default::default()).unwrap().added;
    import(&file.to_string());
    let first = space.recall(&Request::new("call")).unwrap().entries[0].entry.id;
    let mut edit = NewEntry::new("Call plumquartz on Monday");
    edit.replaces = Some(first);
    space.add(edit).unwrap();
    let old_export = exported(&space).join("\n");

    assert_eq!(space.redact(first, "absent", false).unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(space.redact(first, " ", false).unwrap_err().kind(), ErrorKind::Invalid);
    let rehearsed = space.redact(first, "plumquartz", true).unwrap();
    assert_eq!(exported(&space).join("\n"), old_export);
    let done = space.redact(first, "plumquartz", false).unwrap();
    assert_eq!((&done.entry, done.redacted), (&rehearsed.entry, 5));
    assert_eq!(
        (&*done.entry.text, done.entry.speaker.as_deref()),
        ("Call [redacted] on Friday", Some("Mina"))
    );
    assert_eq!(space.show(done.entry.id).unwrap().versions[1].text, "Call [redacted] on Monday");

    assert_eq!([import(&file.to_string()), import(&old_export)], [0, 0]);
    assert!(!scratch.on_disk().to_lowercase().contains("plumquartz"));
    assert_eq!(space.stats().unwrap().entries, 2);
}

#[test]
fn a_clock_that_steps_back_loses_hides_and_revives_nothing() {
    let seconds = Arc::new(AtomicI64::new(1_750_000_000));
    let clock = Arc::clone(&seconds);
    let read = move || Timestamp::from_second(clock.load(Ordering::SeqCst)).unwrap();
    let (scratch, backup) = (Scratch::with(|config| config.clock(read)), Scratch::new());
    let space = scratch.space();
    let step_back = || seconds.fetch_sub(3600, Ordering::SeqCst);

    space.add(NewEntry::new("first")).unwrap();
    let secret = space.add(keyed("quartz")).unwrap().id;
    step_back();
    space.add(NewEntry::new("second")).unwrap();
    space.forget(&Selection::Ids(vec![secret]), false).unwrap();
    assert!(space.add(keyed("quartz")).is_err());
    assert!(exported(&space)[0].contains("first") && exported(&space)[1].contains("second"));
    assert_eq!(space.recall(&Request::new("first")).unwrap().entries.len(), 2);

    scratch.memory.copy_to(&backup.store().to_string_lossy()).unwrap();
    step_back();
    space.forget(&Selection::All, false).unwrap();
    space.erasures(|line| backup.memory.apply_erasures([line], false).map(drop)).unwrap();
    assert_eq!(exported(&backup.space()), [""; 0]);
}

#[test]
fn an_ended_value_that_cites_no_entry_expires_and_changes_nothing_that_stays() {
    let scratch = Scratch::new();
    let space = scratch.space();
    for (verb, attribute, value, at, many) in [
        (Verb::Set, "home", "Quartzville", "2019-01-01", false),
        (Verb::Set, "home", "Mapo", "2020-01-01", false),
        (Verb::Set, "car", "Zircon GT", "2019-01-01", false),
        (Verb::End, "car", "Zircon GT", "2020-01-01", false),
        (Verb::Plan, "trip", "Jeju", "2019-01-01", false),
        // Only this claim says that the hobbies that stay hold side by side.
        (Verb::Set, "hobby", "chess", "2018-01-01", true),
        (Verb::End, "hobby", "chess", "2018-06-01", false),
        (Verb::Set, "hobby", "pottery", "2019-01-01", false),
        (Verb::Set, "hobby", "rowing", "2020-01-01", false),
    ] {
        let mut claim = NewClaim::new(verb, "Mina", attribute, value);
        (claim.at, claim.many) = (Some(at.parse().unwrap()), many);
        space.claim(claim).unwrap();
    }
    let before = space.facts(&FactsQuery::default()).unwrap();
    assert_eq!(
        space.expire(&Expiry::before("2024-01-01T00:00Z".parse().unwrap()), false).unwrap().forgotten,
        3
    );
    assert_eq!((before.facts.len(), space.facts(&FactsQuery::default()).unwrap()), (3, before));
    assert!(!scratch.on_disk().contains("Quartzville") && !scratch.on_disk().contains("Zircon"));
}
