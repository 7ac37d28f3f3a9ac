//! What every store must do. Each case takes an empty store; PostgreSQL's tests run them too.

use serde_json::{Value, json};

use super::Appended::{Added, Differs, Erased, Known};
use super::{Counted, Order, Scan, Seq, Store, Stored, WriteRecords};
use crate::ledger::{Erasure, Id, Kind, Record, Source, SpaceName};

type Case = fn(&dyn Store);

macro_rules! suite {
    ($($case:ident,)*) => {
        /// For a store that is too slow to set up for each case.
        pub(super) const CASES: &[(&str, Case)] = &[$((stringify!($case), $case)),*];

        mod sqlite {
            $(#[test]
            fn $case() {
                super::$case(&crate::store::Sqlite::in_folder(tempfile::tempdir().unwrap().path(), 0));
                super::$case(&crate::store::Sqlite::in_memory());
            })*
        }
    };
}

suite! {
    records_come_back_as_given,
    a_known_id_is_told_from_a_differing_one,
    an_erasure_wins_in_either_order,
    a_record_cannot_block_an_erasure_by_taking_its_id,
    removal_does_not_keep_a_record_out,
    clearing_starts_one_space_anew,
    scans_filter_and_page,
    vectors_go_with_their_record,
    settings_swap_only_from_the_old_value,
    threads_get_gapless_numbers,
    any_text_names_a_space_or_a_setting,
    tallies_go_by_the_speakers_day,
    loaded_records_keep_their_numbers,
    a_page_of_large_entries_ends_early,
    random_writes_end_as_they_do_one_by_one,
}

fn id(name: &str) -> Id {
    Id::derive("test", &[name.as_bytes()])
}

fn record(id: Id, fields: Value) -> Record {
    let base = json!({"type": "entry", "id": id, "source": "user", "channel": "test",
        "at": "2025-03-01T09:00:00+09:00", "stored_at": "2025-04-01T00:00:00Z"});
    Record::from_json([base, fields].iter().flat_map(|part| part.as_object().unwrap().clone()).collect())
        .unwrap()
}

fn entry(text: &str) -> Record {
    record(id(text), json!({"text": text}))
}

fn claim(cited: &str) -> Record {
    let fields = json!({"type": "claim", "verb": "set", "subject": "s", "attribute": "a", "value": "v",
        "cites": [id(cited)], "since": {"phrase": "2025", "from": "2025-01-01", "to": "2025-12-31", "precision": "year"}});
    record(id("claim"), fields)
}

fn erasure(text: &str) -> Record {
    record(Erasure::id_for(id(text)), json!({"type": "erasure", "target": id(text)}))
}

fn space() -> SpaceName {
    "kim".into()
}

fn all(store: &dyn Store, space: &SpaceName) -> Vec<Record> {
    store.read(space, &Scan::default()).unwrap().into_iter().map(|stored| stored.record).collect()
}

fn seqs(found: Vec<Stored>) -> Vec<Seq> {
    found.iter().map(|stored| stored.seq).collect()
}

fn records_come_back_as_given(store: &dyn Store) {
    let full = json!({"text": "a\0b 한글", "speaker": "Mina", "session": "s", "scope": "r", "key": "k", "position": 3,
        "replaces": id("a"), "meta": {"n": [1.5, null]}, "batch": "b", "later_field": {"x": 1},
        "at": "1969-12-31T23:59:58.123456789-03:30", "at_basis": "assumed_offset"});
    let records = [record(id("full"), full), claim("full"), erasure("other")];
    assert_eq!(store.head(&space()).unwrap(), None);
    store.append(&space(), &records).unwrap();
    assert_eq!(all(store, &space()), records);
    for record in &records {
        assert!(record.unknown.keys().all(|name| name == "later_field"));
        assert_eq!(&Record::from_json(serde_json::from_str(&record.to_json()).unwrap()).unwrap(), record);
    }
    assert_eq!(seqs(store.by_id(&space(), &[id("none"), id("claim")]).unwrap()), [2]);
    assert_eq!(seqs(store.by_seq(&space(), &[3, 9, 1]).unwrap()), [3, 1]);
    assert_eq!(seqs(store.linked_to(&space(), &[id("a"), id("full")]).unwrap()), [1, 2]);
}

fn a_known_id_is_told_from_a_differing_one(store: &dyn Store) {
    let records = [entry("a"), entry("a"), record(id("a"), json!({"text": "other"}))];
    assert_eq!(store.append(&space(), &records).unwrap(), [Added, Known, Differs]);
    assert_eq!(all(store, &space()), [entry("a")]);
}

fn an_erasure_wins_in_either_order(store: &dyn Store) {
    store.append(&space(), &[entry("a"), claim("a"), erasure("a")]).unwrap();
    let outcomes = store.append(&"other".into(), &[erasure("a"), claim("a"), entry("a"), erasure("a")]);
    assert_eq!(outcomes.unwrap(), [Added, Erased, Erased, Known]);
    assert_eq!([all(store, &space()), all(store, &"other".into())], [[erasure("a")], [erasure("a")]]);
    assert_eq!(store.removed_since(&space(), 0).unwrap(), [1, 2]);
    assert_eq!(store.removed_since(&space(), 1).unwrap(), [2]);
}

fn a_record_cannot_block_an_erasure_by_taking_its_id(store: &dyn Store) {
    store
        .append(&space(), &[record(erasure("a").id, json!({"text": "x"})), entry("a"), erasure("a")])
        .unwrap();
    assert_eq!(all(store, &space()), [erasure("a")]);
}

fn removal_does_not_keep_a_record_out(store: &dyn Store) {
    store.append(&space(), &[entry("a"), claim("a"), erasure("b")]).unwrap();
    store.remove(&space(), &[id("a")]).unwrap();
    assert_eq!(store.append(&space(), &[entry("a"), entry("b")]).unwrap(), [Added, Erased]);
    assert_eq!(seqs(store.read(&space(), &Scan::default()).unwrap()), [3, 4]);
    store.remove(&space(), &[erasure("b").id]).unwrap();
    assert_eq!(store.append(&space(), &[entry("b")]).unwrap(), [Added]);
}

fn clearing_starts_one_space_anew(store: &dyn Store) {
    store.append(&"kim2".into(), &[entry("a")]).unwrap();
    store.append(&space(), &[entry("b"), erasure("a")]).unwrap();
    store.swap_setting(Some(&space()), "cursor", None, Some("1")).unwrap();
    let epoch = store.head(&space()).unwrap().unwrap().epoch;
    store.clear(&space()).unwrap();
    assert_eq!(store.spaces(None, 9).unwrap().len(), 1);
    assert_eq!(store.append(&space(), &[entry("a")]).unwrap(), [Added]);
    assert_ne!(store.head(&space()).unwrap().unwrap().epoch, epoch);
    assert_eq!(store.setting(Some(&space()), "cursor").unwrap(), None);
    assert_eq!([all(store, &space()), all(store, &"kim2".into())], [[entry("a")], [entry("a")]]);
}

fn scans_filter_and_page(store: &dyn Store) {
    let early =
        json!({"text": "c", "at": "2020-01-01T00:00:00Z", "source": "tool", "session": "s", "batch": "b"});
    store.append(&space(), &[entry("a"), entry("b"), record(id("c"), early), claim("a")]).unwrap();
    let new_year = Some("2020-01-01T00:00:00Z".parse().unwrap());
    for (scan, expected) in [
        (Scan { after: 1, through: Some(3), ..Scan::default() }, &[2, 3][..]),
        (Scan { kinds: vec![Kind::Claim], ..Scan::default() }, &[4]),
        (Scan { sources: vec![Source::Tool], ..Scan::default() }, &[3]),
        (Scan { session: Some("s".into()), batch: Some("b".into()), ..Scan::default() }, &[3]),
        (Scan { said_before: new_year, ..Scan::default() }, &[]),
        (Scan { said_from: new_year, order: Order::Oldest, ..Scan::default() }, &[3, 1, 2]),
        (Scan { order: Order::Newest, ..Scan::default() }, &[2, 1, 3]),
    ] {
        let (mut paged, mut found) = (Scan { limit: Some(1), ..scan.clone() }, Vec::new());
        while let Some(last) = store.read(&space(), &paged).unwrap().pop() {
            paged.resume_after(&last);
            found.push(last.seq);
        }
        assert_eq!(found, expected, "{scan:?}");
    }
}

fn vectors_go_with_their_record(store: &dyn Store) {
    store.append(&space(), &[entry("a"), entry("b")]).unwrap();
    let epoch = store.head(&space()).unwrap().unwrap().epoch;
    store.put_vectors(&space(), epoch ^ 1, "m", &[(2, vec![9])]).unwrap();
    store.put_vectors(&space(), epoch, "m", &[(1, vec![1]), (2, vec![2]), (3, vec![3])]).unwrap();
    store.append(&space(), &[erasure("a")]).unwrap();
    assert_eq!(store.vectors(&space(), "m", 0, Seq::MAX).unwrap(), [(2, vec![2])]);
    assert_eq!(store.models(&space()).unwrap(), ["m"]);
    assert_eq!(store.vectors(&space(), "other", 0, Seq::MAX).unwrap(), []);
}

fn settings_swap_only_from_the_old_value(store: &dyn Store) {
    assert!(store.swap_setting(None, "key/a", None, Some("1")).unwrap());
    assert!(store.swap_setting(None, "lease", None, Some("2")).unwrap());
    assert!(!store.swap_setting(None, "key/a", None, Some("3")).unwrap());
    assert_eq!(store.settings(None, "key/").unwrap(), [("key/a".to_owned(), "1".to_owned())]);
    assert_eq!(store.setting(Some(&space()), "key/a").unwrap(), None);
    assert!(store.swap_setting(None, "key/a", Some("1"), None).unwrap());
    assert_eq!(store.setting(None, "key/a").unwrap(), None);
}

fn threads_get_gapless_numbers(store: &dyn Store) {
    std::thread::scope(|threads| {
        for thread in 0..4 {
            threads.spawn(move || {
                for turn in 0..25 {
                    let entry = entry(&format!("{thread}/{turn}"));
                    store.append(&space(), std::slice::from_ref(&entry)).unwrap();
                    assert!(all(store, &space()).contains(&entry));
                }
            });
        }
    });
    assert_eq!(seqs(store.read(&space(), &Scan::default()).unwrap()), Vec::from_iter(1..=100));
}

fn any_text_names_a_space_or_a_setting(store: &dyn Store) {
    let mut random = fastrand::Rng::with_seed(1);
    let long: String = (0..9000).map(|_| random.alphanumeric()).collect();
    let mut names = ["", "a\0b", "a", "A", "a ", "é", "e\u{301}", "'; --", "\\x00", "한", &long]
        .map(str::to_owned)
        .to_vec();
    names.extend([format!("{long}b"), format!("{long}a")]);
    for name in &names {
        let (space, labels) =
            (name.as_str().into(), json!({"text": name, "channel": name, "batch": name, "scope": name}));
        store.append(&space, &[record(id("a"), labels.clone())]).unwrap();
        let scan = Scan { batch: Some(name.clone()), scope: Some(name.clone()), ..Scan::default() };
        assert_eq!(store.read(&space, &scan).unwrap()[0].record, record(id("a"), labels));
        assert!(store.swap_setting(Some(&space), name, None, Some(name)).unwrap());
        assert_eq!(store.settings(Some(&space), name).unwrap(), [(name.clone(), name.clone())]);
    }
    let mut listed: Vec<SpaceName> = Vec::new();
    while let Some(row) = store.spaces(listed.last(), 1).unwrap().pop() {
        assert_eq!(store.space(&row.name).unwrap().as_ref(), Some(&row));
        listed.push(row.name);
    }
    names.sort();
    assert!(listed.iter().map(SpaceName::as_str).eq(&names));
}

fn tallies_go_by_the_speakers_day(store: &dyn Store) {
    let times = [
        "1969-12-31T00:00:00Z",
        "1969-12-31T23:59:59.5Z",
        "1970-01-01T00:30:00+09:00",
        "1970-01-01T23:00:00-08:00",
    ];
    store.append(&space(), &times.map(|at| record(id(at), json!({"text": "한", "at": at})))).unwrap();
    store.append(&space(), &[erasure("other"), entry("later")]).unwrap();
    let others = store.tally(&space(), Counted::Others).unwrap();
    assert_eq!(Vec::from_iter(others.iter().map(|t| (t.kind, t.records))), [(Kind::Erasure, 1)]);
    let last = store.tally(&space(), Counted::Entries { after: 4, through: 6 }).unwrap();
    assert_eq!(Vec::from_iter(last.iter().map(|t| (t.records, t.text_bytes))), [(1, 5)]);
    let tallies = store.tally(&space(), Counted::Entries { after: 0, through: 5 }).unwrap();
    let mut days: Vec<_> =
        tallies.iter().map(|t| format!("{} {} {}", t.day.unwrap(), t.records, t.text_bytes)).collect();
    days.sort();
    assert_eq!(days, ["1969-12-31 2 6", "1970-01-01 2 6"]);
}

fn loaded_records_keep_their_numbers(store: &dyn Store) {
    let loaded = [Stored { seq: 2, record: entry("a") }, Stored { seq: 5, record: erasure("b") }];
    store.load(&space(), &loaded, 7).unwrap();
    assert_eq!(store.append(&space(), &[entry("b"), entry("c")]).unwrap(), [Erased, Added]);
    assert_eq!(seqs(store.read(&space(), &Scan::default()).unwrap()), [2, 5, 8]);
    assert_eq!(store.space(&space()).unwrap().unwrap().entries, 2);
}

fn a_page_of_large_entries_ends_early(store: &dyn Store) {
    let text = "word ".repeat(1_200_000);
    store
        .append(&space(), &["a", "b", "c", "d"].map(|name| record(id(name), json!({"text": text}))))
        .unwrap();
    assert_eq!(seqs(store.read(&space(), &Scan::default()).unwrap()), [1, 2, 3]);
}

/// A store may work in bulk, if the outcome is that of one record at a time.
fn random_writes_end_as_they_do_one_by_one(store: &dyn Store) {
    let (model, mut random) = (super::Sqlite::in_memory(), fastrand::Rng::with_seed(5));
    for _ in 0..20 {
        let any = |_| {
            let (name, other) = (random.u8(..60).to_string(), random.u8(..60).to_string());
            match random.u8(..10) {
                0..2 => erasure(&name),
                2..4 => Record { id: id(&format!("claim {other}")), ..claim(&name) },
                4 => record(id(&name), json!({"text": other, "replaces": id(&other)})),
                _ => entry(&name),
            }
        };
        let records: Vec<Record> = (0..12).map(any).collect();
        let singly = records.chunks(1).flat_map(|one| model.append(&space(), one).unwrap());
        assert_eq!(store.append(&space(), &records).unwrap(), singly.collect::<Vec<_>>());
    }
    let state = |store: &dyn Store| {
        let mut removed = store.removed_since(&space(), 0).unwrap();
        removed.sort_unstable();
        (store.read(&space(), &Scan::default()).unwrap(), store.space(&space()).unwrap(), removed)
    };
    assert_eq!(state(store), state(&model));
}
