//! A store of each format opens whole. Those under `tests/stores` are never made again. The tests of the PostgreSQL
//! ones are in `postgres/formats.rs`.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use rusqlite::Connection;
use sagwan_core::{Config, ErrorCode, ErrorKind, FactsQuery, Memory, Request, Source};
use serde_json::Value;

use crate::scratch::{Scratch, exported, keyed};

/// The formats that have fixtures. The last is the one that the program writes.
pub const FORMATS: [u32; 2] = [1, 2];
pub const NEWEST: u32 = FORMATS[FORMATS.len() - 1];

/// What `tests/stores/make.sh` saved.
pub struct Fixture {
    format: u32,
    folder: PathBuf,
}

fn stores() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stores")
}

/// The records of an export, without the version of its format.
fn records(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Value> {
    let record = |line: &str| {
        let mut record: Value = serde_json::from_str(line).expect("a line of JSON");
        record["v"].take();
        record
    };
    lines.into_iter().map(|line| record(line.as_ref())).collect()
}

impl Fixture {
    pub fn new(format: u32, database: &str) -> Self {
        Self { format, folder: stores().join(format!("{format}/{database}")) }
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.folder.join(file)).expect("a file of the fixture")
    }

    /// What an export of `space` must hold.
    fn records(&self, space: &str) -> Vec<Value> {
        let mut records = records(self.read(&format!("{space}.jsonl")).lines());
        for record in &mut records {
            if self.format == 1 && record["text"] == "The kiln is booked for tomorrow." {
                record["at_basis"] = "undated".into();
            }
        }
        records
    }

    /// Checks all that `memory` holds of this fixture, and only reads.
    pub fn assert_is_in(&self, memory: &Memory) {
        assert_eq!(memory.verify().expect("a verdict").problems, [""; 0]);
        for space in ["mina", "omar"] {
            assert_eq!(records(exported(&memory.space(space))), self.records(space));
        }
        let mina = memory.space("mina");
        let facts = mina.facts(&FactsQuery::default()).expect("the facts").facts;
        assert_eq!(facts.iter().map(|fact| &fact.value).collect::<Vec<_>>(), ["Seongnam", "potter"]);
        let pending = serde_json::to_string(&mina.review().expect("a review").pending).expect("JSON");
        assert!(pending.contains("Quickcash") && !pending.contains("Atlantis"), "{pending}");
        assert!(mina.recall(&Request::new("latte")).expect("a recall").context.contains("oat milk"));
        // The undated entry belongs to no month.
        let stats = mina.stats().expect("the counts");
        assert_eq!((stats.entries, stats.months.values().sum::<u64>()), (8, 7));
        assert_eq!(memory.space("gone").stats().expect("the counts").entries, 0);

        let key = |name| memory.key(&format!("sk-sagwan-{}", self.read(name).trim())).expect("a look-up");
        let working = key("working.key").expect("the key works");
        assert_eq!((working.only_space.as_deref(), working.ceiling), (Some("mina"), Source::Agent));
        assert_eq!(key("revoked.key"), None);
    }

    /// Checks that the files and keys from which `memory` was filled add nothing: neither what it holds, nor what
    /// was erased.
    pub fn assert_erasures_hold_in(&self, memory: &Memory) {
        let (mina, files) =
            (memory.space("mina"), ["history.jsonl", "undated.txt"].map(|name| stores().join(name)));
        let report = mina.import(&files, &Default::default()).expect("an import");
        assert_eq!((report.added, report.known, report.erased), (0, 3, 2));
        let report = memory.space("gone").import(&files[..1], &Default::default()).expect("an import");
        assert_eq!((report.added, report.cleared), (0, 4));
        assert!(!mina.add(keyed("kept")).expect("a known entry").new);
        assert_eq!(mina.add(keyed("erased")).expect_err("it was erased").kind(), ErrorKind::Conflict);
        self.assert_is_in(memory);
    }

    /// A copy of a SQLite fixture.
    fn copy(&self) -> Scratch {
        let scratch = Scratch::new();
        fs::create_dir(scratch.store()).expect("a scratch folder");
        fs::copy(self.folder.join("ledger.db"), scratch.path("store/ledger.db")).expect("a copy");
        scratch
    }
}

const OTHER_STORE: &str = "SAGWAN_TEST_OTHER_STORE";

/// The running test again, as a process that [is another user of `store`](is_other_process).
pub fn other_process(store: &str) -> Command {
    // This name works even for a user who may not enter the program's folder.
    let own = Some(PathBuf::from("/proc/self/exe")).filter(|own| own.exists());
    let mut command = Command::new(own.unwrap_or_else(|| env::current_exe().expect("the test's program")));
    command.args([
        std::thread::current().name().expect("a test's name"),
        "--exact",
        "--nocapture",
        "--quiet",
    ]);
    command.env(OTHER_STORE, store).stdout(Stdio::piped());
    command
}

/// In an [`other_process`], prints the space `mina`, adds an entry to `visitors`, and prints how that went.
pub fn is_other_process() -> bool {
    let Ok(store) = env::var(OTHER_STORE) else { return false };
    // With no cache, SQLite writes each changed page to its journal at once.
    let memory = Memory::open(Config::new(store).cache_bytes(0)).expect("the store opens");
    println!("\n{}", exported(&memory.space("mina")).join("\n"));
    let added = memory.space("visitors").add(keyed(&std::process::id().to_string()));
    println!("write: {}", added.map_or_else(|error| error.code().as_str(), |_| "done"));
    true
}

/// Waits for an [`other_process`], which must have read `fixture` and then ended its write with `outcome`.
pub fn assert_ends(process: Child, fixture: &Fixture, outcome: &str) {
    let printed = String::from_utf8(process.wait_with_output().expect("it ends").stdout).expect("UTF-8");
    assert_eq!(records(printed.lines().filter(|line| line.starts_with('{'))), fixture.records("mina"));
    assert!(printed.contains(&format!("write: {outcome}")), "{printed}");
}

/// Waits until `is_so`, for two minutes at most, and says whether it came to that.
#[must_use]
pub fn comes_true(mut is_so: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while started.elapsed() < Duration::from_secs(120) {
        if is_so() {
            return true;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    false
}

fn database(scratch: &Scratch) -> Connection {
    Connection::open(scratch.path("store/ledger.db")).expect("the database opens")
}

/// The store's format, and how many of its rows are marked as undated.
fn state(scratch: &Scratch) -> (u32, u32) {
    let sql =
        "SELECT user_version, (SELECT count(*) FROM records WHERE said_basis = 3) FROM pragma_user_version";
    database(scratch).query_row(sql, [], |row| Ok((row.get(0)?, row.get(1)?))).expect("a row")
}

#[test]
fn a_store_of_each_format_opens_whole_and_its_erasures_hold() {
    for format in FORMATS {
        let fixture = Fixture::new(format, "sqlite");
        let scratch = fixture.copy();
        fixture.assert_is_in(&scratch.memory);
        fixture.assert_erasures_hold_in(&scratch.memory);
        assert_eq!(state(&scratch), (NEWEST, 1));
    }
}

#[test]
fn restoring_an_older_backup_leaves_it_as_it_was() {
    let fixture = Fixture::new(1, "sqlite");
    let (backup, restored) = (fixture.copy(), Scratch::new());
    assert_eq!(
        restored.memory.restore_from(&backup.store().to_string_lossy(), []).unwrap().copied.vectors,
        1
    );
    fixture.assert_erasures_hold_in(&restored.memory);
    let bytes = |folder: &Path| fs::read(folder.join("ledger.db")).unwrap();
    assert!(bytes(&backup.store()) == bytes(&fixture.folder));
    assert_eq!(state(&backup), (1, 0));
}

#[test]
#[cfg(unix)]
fn an_older_store_in_a_read_only_folder_is_read_and_refuses_writes() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    if is_other_process() {
        return;
    }
    let fixture = Fixture::new(1, "sqlite");
    let scratch = fixture.copy();
    let allow =
        |name, mode| fs::set_permissions(scratch.path(name), fs::Permissions::from_mode(mode)).unwrap();
    allow("", 0o755);
    allow("store/ledger.db", 0o444);
    allow("store", 0o555);
    let mut reader = other_process(&scratch.store().to_string_lossy());
    // Permissions do not bind root.
    if scratch.store().metadata().unwrap().uid() == 0 {
        reader.uid(65534).gid(65534);
    }
    assert_ends(reader.spawn().unwrap(), &fixture, "store_read_only");
    allow("store", 0o755);
}

#[test]
fn processes_that_migrate_at_once_all_succeed() {
    if is_other_process() {
        return;
    }
    let fixture = Fixture::new(1, "sqlite");
    let scratch = fixture.copy();
    let processes = [(); 6].map(|()| other_process(&scratch.store().to_string_lossy()).spawn().unwrap());
    processes.into_iter().for_each(|process| assert_ends(process, &fixture, "done"));
    assert_eq!(
        (state(&scratch), scratch.memory.space("visitors").stats().unwrap().entries),
        ((NEWEST, 1), 6)
    );
    fixture.assert_is_in(&scratch.memory);
}

#[test]
fn a_killed_migration_leaves_a_store_that_opens() {
    // Rows of no space, which make the migration long. At the last one it spins until it is killed.
    const BALLAST: &str = "
        WITH RECURSIVE n(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM n WHERE n < 30000)
        INSERT INTO records (space, seq, id, kind, source, said, said_nanos, said_offset, said_basis, stored, channel,
            batch, content, text_bytes) SELECT 99, n, randomblob(16), 0, 3, n, 0, 0, 2, n, 'import', 'b', 0, 0 FROM n;
        CREATE TRIGGER spin AFTER UPDATE ON records WHEN new.seq = 30000 BEGIN
            SELECT count(*) FROM (WITH RECURSIVE n(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM n) SELECT n FROM n);
        END";
    if is_other_process() {
        return;
    }
    let fixture = Fixture::new(1, "sqlite");
    let scratch = fixture.copy();
    database(&scratch).execute_batch(BALLAST).unwrap();
    for journal_bytes in [0, 1, 200_000, 1_000_000] {
        let mut process = other_process(&scratch.store().to_string_lossy()).spawn().unwrap();
        let journal = scratch.path("store/ledger.db-wal");
        let came_to_it = comes_true(|| journal.metadata().is_ok_and(|file| file.len() >= journal_bytes));
        process.kill().unwrap();
        assert!(came_to_it);
        assert!(!process.wait().unwrap().success());
        fixture.assert_is_in(&scratch.reopen());
        assert_eq!(state(&scratch), (1, 0));
    }
    database(&scratch).execute_batch("DROP TRIGGER spin").unwrap();
    fixture.assert_erasures_hold_in(&scratch.memory);
    assert_eq!(state(&scratch), (NEWEST, 30_001));
}

#[test]
fn a_store_that_cannot_be_used_gives_a_code_and_its_cause() {
    let (newer, damaged) = (Scratch::of_format(1), Scratch::of_format(1));
    database(&newer).pragma_update(None, "user_version", 99).unwrap();
    assert_eq!(newer.space().stats().unwrap_err().code(), ErrorCode::StoreTooNew);
    fs::write(damaged.path("store/ledger.db"), [7; 4096]).unwrap();
    let error = damaged.space().stats().unwrap_err();
    assert_eq!(error.code(), ErrorCode::StoreDamaged);
    assert!(std::error::Error::source(&error).is_some_and(|cause| cause.is::<rusqlite::Error>()));
}

#[test]
fn a_small_store_of_format_1_keeps_its_ids_and_its_vectors() {
    let scratch = Scratch::of_format(1);
    let space = scratch.memory.space("mina");

    assert_eq!(scratch.memory.verify().unwrap().problems, [""; 0]);
    assert_eq!(records(exported(&space)), records(include_str!("../stores/1/export.jsonl").lines()));
    let types: Vec<_> = space.stats().unwrap().records.into_keys().collect();
    assert_eq!(types, ["alias", "claim", "decision", "entry", "erasure", "retraction"]);
    let values: Vec<_> =
        space.facts(&FactsQuery::default()).unwrap().facts.into_iter().map(|fact| fact.value).collect();
    assert_eq!(values, ["Seongnam", "potter"]);
    assert!(space.recall(&Request::new("latte")).unwrap().context.contains("oat milk"));

    // Ids are still derived as they were.
    assert!(!space.add(keyed("kept")).unwrap().new);
    assert_eq!(space.add(keyed("erased")).unwrap_err().kind(), ErrorKind::Conflict);
    assert_eq!(space.keys().list().unwrap()[0].only_space.as_deref(), Some("mina"));
    let mut cleared = 0;
    let count = |_| {
        cleared += 1;
        Ok(())
    };
    scratch.memory.space("gone").erasures(count).unwrap();
    let copied = scratch.memory.copy_to(&scratch.path("copy").to_string_lossy()).unwrap();
    assert_eq!((cleared, copied.spaces, copied.vectors), (1, 2, 1));
}
