//! A database of each format opens whole, whatever happens to its migration.

use sagwan_core::{Config, ErrorCode, Memory};

use super::standby_of;
use crate::compatibility::{
    FORMATS, Fixture, NEWEST, assert_ends, comes_true, is_other_process, other_process,
};
use crate::database::{Database, PASSWORD};
use crate::scratch::{Scratch, keyed};

/// Makes the fixture of `format` all that the database holds.
pub(super) fn load(database: &Database, format: u32) -> Fixture {
    let fixture = Fixture::new(format, "postgres");
    database.sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    database.sql(&fixture.read("dump.sql"));
    fixture
}

fn open(url: &str) -> Memory {
    Memory::open(Config::new(url)).expect("the URL is good")
}

/// The store's format, and how many of its rows are marked as undated.
fn state(database: &Database) -> [u32; 2] {
    ["SELECT version FROM sagwan_format", "SELECT count(*) FROM sagwan_records WHERE said_basis = 3"]
        .map(|sql| database.sql(sql).parse().expect("a number"))
}

#[test]
fn a_database_of_each_format_opens_whole_and_its_erasures_hold() {
    let Some(database) = Database::start() else { return };
    for format in FORMATS {
        let (fixture, memory) = (load(&database, format), open(&database.url()));
        fixture.assert_is_in(&memory);
        fixture.assert_erasures_hold_in(&memory);
        assert_eq!(state(&database), [NEWEST, 1]);
    }
    database.sql("UPDATE sagwan_format SET version = 99");
    assert_eq!(open(&database.url()).space("mina").stats().unwrap_err().code(), ErrorCode::StoreTooNew);
}

#[test]
fn an_older_database_is_read_and_restored_from_without_a_write() {
    let Some(database) = Database::start() else { return };
    let (fixture, restored) = (load(&database, 1), Scratch::new());
    assert_eq!(restored.memory.restore_from(&database.url(), []).unwrap().copied.vectors, 1);
    fixture.assert_erasures_hold_in(&restored.memory);

    database.sql(&format!("CREATE USER reader PASSWORD '{PASSWORD}' IN ROLE pg_read_all_data"));
    let standby = standby_of(&database);
    standby.up();
    for (url, refusal) in [
        (format!("{}?user=reader", database.url()), ErrorCode::StoreReadOnly),
        (format!("{}?target_session_attrs=any", standby.url()), ErrorCode::WrongServerRole),
    ] {
        fixture.assert_is_in(&open(&url));
        assert_eq!(open(&url).space("mina").add(keyed("new")).unwrap_err().code(), refusal);
    }
    assert_eq!(state(&database), [1, 0]);
}

#[test]
fn processes_that_migrate_at_once_all_succeed() {
    if is_other_process() {
        return;
    }
    let Some(database) = Database::start() else { return };
    let fixture = load(&database, 1);
    let processes = [(); 6].map(|()| other_process(&database.url()).spawn().unwrap());
    processes.into_iter().for_each(|process| assert_ends(process, &fixture, "done"));
    let memory = open(&database.url());
    assert_eq!((state(&database), memory.space("visitors").stats().unwrap().entries), ([NEWEST, 1], 6));
    fixture.assert_is_in(&memory);
}

#[test]
fn a_killed_migration_leaves_a_database_that_opens() {
    /// A trigger's function that sleeps the first time, until it is killed.
    const STALL: &str = "CREATE SEQUENCE tries; CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS \
        $$ BEGIN PERFORM pg_sleep(600) WHERE nextval('tries') = 1; RETURN NULL; END $$";
    const STALLED: &str = "FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
    let moments = [
        "TRIGGER stall BEFORE UPDATE ON sagwan_records",
        "TRIGGER stall AFTER UPDATE ON sagwan_records",
        "CONSTRAINT TRIGGER stall AFTER UPDATE ON sagwan_format INITIALLY DEFERRED FOR EACH ROW",
    ];
    if is_other_process() {
        return;
    }
    let Some(database) = Database::start() else { return };
    let kill_backend = || database.sql(&format!("SELECT pg_terminate_backend(pid, 60000) {STALLED}"));
    for (moment, victim) in moments.iter().flat_map(|at| ["client", "backend", "server"].map(|who| (at, who)))
    {
        let fixture = load(&database, 1);
        database.sql(&format!("{STALL}; CREATE {moment} EXECUTE FUNCTION stall()"));
        let mut process = other_process(&database.url()).spawn().unwrap();
        assert!(comes_true(|| database.sql(&format!("SELECT count(*) {STALLED}")) == "1"));
        if victim == "backend" {
            // The process takes a new connection, and starts again.
            kill_backend();
            assert_ends(process, &fixture, "done");
        } else {
            process.kill().unwrap();
            process.wait().unwrap();
            if victim == "server" {
                database.run("pg_ctl", &["stop", "--mode=immediate"]);
                database.up();
            }
            kill_backend();
            fixture.assert_is_in(&open(&database.url()));
            assert_eq!(state(&database), [1, 0], "{moment}, {victim}");
            database.sql("SELECT setval('tries', 2)");
        }
        fixture.assert_erasures_hold_in(&open(&database.url()));
        assert_eq!(state(&database), [NEWEST, 1], "{moment}, {victim}");
    }
}
