//! Seeded mutations of valid input: each is refused cleanly or stored faithfully, and none panics.
//!
//! `SAGWAN_FUZZ_ROUNDS` makes the runs longer.

use std::path::Path;

use fastrand::Rng;
use sagwan_core::{Config, ErrorKind, ImportOptions, Memory, NewEntry, Request, Space};
use serde_json::{Value, json};

use crate::scratch::{exported, files_under};

/// What means something to one of the parsers.
const TOKENS: [&str; 32] = [
    "\"",
    "\\",
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    "\n",
    "\r",
    "\0",
    "\t",
    " ",
    "-",
    "=",
    "#",
    "(",
    "*",
    "---\n",
    "null",
    "\u{feff}",
    "\u{2028}",
    "한",
    "İ",
    "🙂",
    "\\ud800",
    "1e999",
    "99999999999999999999",
    "0000",
    "9999",
    "오후 ",
    "(?<secret>)",
];

/// Runs `check` with a generator for each round, and names the seed of one that panics.
fn rounds(default: u64, check: impl Fn(&mut Rng)) {
    let times = std::env::var("SAGWAN_FUZZ_ROUNDS").map_or(default, |times| times.parse().expect("a number"));
    let fails = |seed: &u64| {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(&mut Rng::with_seed(*seed)))).is_err()
    };
    assert_eq!((0..times).filter(fails).take(8).collect::<Vec<_>>(), [0; 0], "the seeds that fail");
}

fn mutate(random: &mut Rng, sample: &[u8]) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..random.usize(1..4) {
        let start = random.usize(..=bytes.len());
        let end = (start + random.usize(..24)).min(bytes.len());
        let token = TOKENS[random.usize(..TOKENS.len())].bytes();
        match random.u8(..12) {
            0 => bytes.truncate(start),
            1 => bytes.insert(start, random.u8(..)),
            2 => drop(bytes.drain(start..end)),
            3 => drop(bytes.splice(start..start, bytes[start..end].to_vec())),
            4 => drop(bytes.splice(start..end, token)),
            5..8 => drop(bytes.splice(start..start, token)),
            _ => bytes[start..end]
                .iter_mut()
                .filter(|b| b.is_ascii_digit())
                .for_each(|b| *b = random.u8(b'0'..=b'9')),
        }
    }
    bytes
}

/// Replaces one value somewhere in `value`, so that the JSON stays well formed.
fn mutate_value(random: &mut Rng, value: &mut Value) {
    let children: Vec<&mut Value> = match value {
        Value::Array(items) if random.u8(..8) > 0 => items.iter_mut().collect(),
        Value::Object(fields) if random.u8(..8) > 0 => fields.values_mut().collect(),
        Value::String(text) if random.bool() => {
            *text = String::from_utf8_lossy(&mutate(random, text.as_bytes())).into_owned();
            return;
        }
        _ => {
            let odd = json!([
                null,
                true,
                "",
                [],
                {},
                -1,
                0,
                1e300,
                u64::MAX,
                i64::MIN,
                253_402_300_799_i64,
                "9999-12-31",
                "9999-12-30T21:59:59Z",
                "0000-01-01T00:00:00+23:59",
                "0001-01-01",
                "erasure",
                "claim"
            ]);
            *value = odd[random.usize(..17)].clone();
            return;
        }
    };
    if let Some(child) = random.choice(children) {
        mutate_value(random, child);
    }
}

fn mutate_file(random: &mut Rng, sample: &[u8]) -> Vec<u8> {
    match serde_json::Deserializer::from_slice(sample).into_iter().collect::<Result<Vec<Value>, _>>() {
        Ok(mut values) if random.u8(..3) > 0 => {
            for _ in 0..random.usize(1..4) {
                let place = random.usize(..values.len());
                mutate_value(random, &mut values[place]);
            }
            values.iter().flat_map(|value| format!("{value}\n").into_bytes()).collect()
        }
        _ => mutate(random, sample),
    }
}

/// Imports mutations of the files under `tests/PATH`.
fn fuzz_imports(path: &str, times: u64) {
    let samples = files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(path));
    let memory = Memory::ephemeral(Config::new("")).expect("a memory");
    rounds(times, |random| {
        let [space, copy] = [(); 2].map(|()| memory.space(random.u64(..).to_string()));
        let sample = &samples[random.usize(..samples.len())];
        let bytes = mutate_file(random, &std::fs::read(sample).expect("a sample"));
        let mut options = ImportOptions::default();
        (options.skip_bad, options.defer_indexing) = (random.bool(), true);
        let import = || space.import_from(&sample.to_string_lossy(), &bytes[..], &options);
        match import() {
            Ok(_) => {
                assert_eq!(import().expect("a second import").added, 0);
                check_stored(&space, &copy);
            }
            Err(error) => {
                assert!(
                    matches!(error.kind(), ErrorKind::Invalid | ErrorKind::TooLarge | ErrorKind::Conflict),
                    "{error}"
                );
                assert_eq!(exported(&space), [""; 0]);
            }
        }
    });
}

/// What was let in can be counted, recalled, and exported without loss.
fn check_stored(space: &Space, copy: &Space) {
    let lines = exported(space);
    if !lines.is_empty() {
        copy.import_from("export.jsonl", lines.join("\n").as_bytes(), &ImportOptions::default())
            .expect("an export");
        assert_eq!(exported(copy), lines);
        copy.stats().expect("the counts");
        copy.recall(&Request::new("Where did Mina live last year?")).expect("a recall");
    }
}

#[test]
fn histories_of_every_format() {
    fuzz_imports("histories", 400);
}

#[test]
fn exported_records_of_every_type() {
    fuzz_imports("stores/1/export.jsonl", 300);
}

/// A server takes [`ErrorKind::Storage`] for its own fault, and logs the message, which here quotes the file.
#[test]
fn an_unknown_record_type_is_the_files_fault_and_not_the_stores() {
    let space = Memory::ephemeral(Config::new("")).unwrap().space("default");
    let file = include_str!("../stores/1/export.jsonl").replace("retraction", "later");
    let error = space.import_from("export.jsonl", file.as_bytes(), &ImportOptions::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Conflict);
}

#[test]
fn masking_rules() {
    const RULES: &str = "# Ours\n[ticket]\nhints = TKT tkt\npattern = (?i)TKT-(?<secret>[0-9]{2,8})\ncheck = not-words\n\n\
        [badge]\nhints = 사번\npattern = 사번 ?\\d+\n\n[jwt]\n";
    rounds(300, |random| {
        let rules = String::from_utf8_lossy(&mutate(random, RULES.as_bytes())).into_owned();
        let space = Memory::ephemeral(Config::new("").masking(rules)).unwrap().space("default");
        match space.add(NewEntry::new("TKT-1234, 사번 77 한 tkt-")) {
            Ok(added) => assert!(space.show(added.id).is_ok()),
            Err(error) => {
                assert!(error.kind() == ErrorKind::Invalid && exported(&space).is_empty(), "{error}")
            }
        }
    });
}
