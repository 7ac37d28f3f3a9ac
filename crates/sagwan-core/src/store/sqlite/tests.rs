//! What only a store in a file must do.

use serde_json::json;

use super::*;
use crate::ledger::Erasure;

fn record(id: Id, fields: serde_json::Value) -> Record {
    let mut object = fields.as_object().unwrap().clone();
    let time = "2025-01-01T00:00:00Z";
    let shared = json!({"id": id, "source": "user", "channel": "test", "at": time, "stored_at": time});
    object.extend(shared.as_object().unwrap().clone());
    Record::from_json(object).unwrap()
}

#[test]
fn no_stale_copy_outlives_an_erasure_among_thousands() {
    let folder = tempfile::tempdir().unwrap();
    let (store, other) =
        (Sqlite::in_folder(folder.path(), usize::MAX), Sqlite::in_folder(folder.path(), usize::MAX));
    let id = |n: usize| Id::derive("test", &[&n.to_le_bytes()]);
    let space = |n: usize| SpaceName::from(format!("space {}", n % 2));
    let word = regex::bytes::Regex::new("<([0-9]+)>").unwrap();
    let (mut random, mut live) = (fastrand::Rng::with_seed(7), Vec::new());
    for round in 0..8 {
        let new = round * 750..(round + 1) * 750;
        let entry = |n| {
            let text = format!("<{n}> ").repeat(if n % 97 == 0 { 1500 } else { random.usize(1..40) });
            record(id(n), json!({"type": "entry", "text": text, "session": format!("<{n}>")}))
        };
        store.append(&space(round), &new.clone().map(entry).collect::<Vec<_>>()).unwrap();
        live.extend(new.map(|n| (n, round % 2)));
        assert!(other.head(&space(round)).unwrap().is_some());

        let doomed = live.extract_if(.., |(_, home)| *home == round % 2 && random.bool());
        let erasure = |(n, _)| record(Erasure::id_for(id(n)), json!({"type": "erasure", "target": id(n)}));
        store.append(&space(round), &doomed.map(erasure).collect::<Vec<_>>()).unwrap();
        if round == 5 {
            store.clear(&space(0)).unwrap();
            live.retain(|(_, home)| *home != 0);
        }

        let files =
            ["ledger.db", "ledger.db-wal"].map(|name| std::fs::read(folder.path().join(name)).unwrap());
        let number = |found: regex::bytes::Captures<'_>| str::from_utf8(&found[1]).unwrap().parse().unwrap();
        let on_disk: std::collections::BTreeSet<usize> =
            word.captures_iter(&files.concat()).map(number).collect();
        assert!(on_disk.into_iter().eq(live.iter().map(|(n, _)| *n)), "round {round}");
    }
}

#[test]
fn a_newer_store_is_refused_even_by_a_process_that_has_it_open() {
    let folder = tempfile::tempdir().unwrap();
    let store = Sqlite::in_folder(folder.path(), usize::MAX);
    store.swap_setting(None, "a", None, Some("1")).unwrap();
    Connection::open(folder.path().join("ledger.db"))
        .unwrap()
        .pragma_update(None, "user_version", 99)
        .unwrap();
    for store in [store, Sqlite::in_folder(folder.path(), usize::MAX)] {
        assert!(store.setting(None, "a").unwrap_err().to_string().contains("newer version"));
        assert!(
            store.swap_setting(None, "b", None, Some("2")).unwrap_err().to_string().contains("newer version")
        );
    }
}

#[test]
fn a_changed_letter_is_never_read_as_data() {
    let folder = tempfile::tempdir().unwrap();
    let (space, id) = (SpaceName::from("mina"), Id::derive("test", &[]));
    let entry = record(id, json!({"type": "entry", "text": "The rent is 900."}));
    Sqlite::in_folder(folder.path(), usize::MAX).append(&space, &[entry]).unwrap();
    let change = "UPDATE contents SET bytes = CAST(replace(CAST(bytes AS TEXT), 'is 900', 'is 100') AS BLOB)";
    Connection::open(folder.path().join("ledger.db")).unwrap().execute(change, []).unwrap();
    let error = Sqlite::in_folder(folder.path(), usize::MAX).by_id(&space, &[id]).unwrap_err();
    assert!(
        error.code() == crate::ErrorCode::StoreDamaged && error.to_string().contains("checksum"),
        "{error}"
    );
}
