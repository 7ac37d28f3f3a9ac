//! The suite of every store, on one server and on shards, and what only a database must do.

#[path = "../../../tests/promises/database.rs"]
mod database;

use self::database::{Database, PASSWORD};
use super::*;
use crate::store::suite::CASES;

fn open(database: &Database) -> Postgres {
    Postgres::at(&database.url(), &[]).unwrap()
}

fn run_suite(database: &Database) {
    for (name, case) in CASES {
        println!("{name}");
        database.sql(
            "DELETE FROM sagwan_spaces; DELETE FROM sagwan_records; DELETE FROM sagwan_links; \
             DELETE FROM sagwan_removals; DELETE FROM sagwan_vectors; DELETE FROM sagwan_settings",
        );
        case(&open(database));
    }
}

#[test]
fn servers_that_start_at_once_migrate_once_and_pass_the_suite() {
    let Some(database) = Database::start() else { return };
    let start = std::sync::Barrier::new(8);
    let names: Vec<_> = std::thread::scope(|threads| {
        let name = || {
            let store = open(&database);
            start.wait();
            store.shared_name().unwrap()
        };
        [(); 8].map(|()| threads.spawn(name)).map(|thread| thread.join().unwrap()).into()
    });
    assert!(names.iter().all(|name| name.is_some() && *name == names[0]));
    run_suite(&database);

    let running = open(&database);
    running.head(&"kim".into()).unwrap();
    database.sql("UPDATE sagwan_format SET version = 99");
    for store in [running, open(&database)] {
        assert!(store.head(&"kim".into()).unwrap_err().to_string().contains("newer version"));
        assert!(
            store.swap_setting(None, "a", None, Some("1")).unwrap_err().to_string().contains("newer version")
        );
    }
}

#[test]
fn a_coordinator_with_two_workers_passes_the_suite_and_spreads_the_spaces() {
    let Some(coordinator) = Database::start() else { return };
    let workers = [(); 2].map(|()| Database::start().unwrap());
    coordinator.sql("CREATE EXTENSION postgres_fdw");
    for worker in &workers {
        open(worker).shared_name().unwrap();
        let port = worker.port;
        coordinator.sql(&format!(
            "CREATE SERVER worker{port} FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '127.0.0.1', port '{port}', \
             dbname 'postgres', options '-c enable_seqscan=off -c enable_bitmapscan=off -c enable_sort=off -c jit=off'); \
             CREATE USER MAPPING FOR sagwan SERVER worker{port} OPTIONS (user 'sagwan', password '{PASSWORD}')"
        ));
    }
    let store = open(&coordinator);
    store.shared_name().unwrap();
    coordinator.sql(include_str!("../../../../../examples/shard.sql"));
    // The suite's first write then migrates through the coordinator.
    coordinator.sql("UPDATE sagwan_format SET version = 1");
    run_suite(&coordinator);

    let spaces: Vec<SpaceName> = (0..40).map(|n| format!("customer {n}").into()).collect();
    spaces.iter().for_each(|space| store.load(space, &[], 1).unwrap());
    let held = workers.each_ref().map(|worker| {
        worker.sql("SELECT count(*) FROM sagwan_spaces WHERE name LIKE 'customer%'").parse::<usize>().unwrap()
    });
    assert!(held[0] + held[1] == 40 && held.iter().all(|count| *count >= 10), "{held:?}");

    // A space needs its own worker and no other.
    workers[1].run("pg_ctl", &["stop", "--mode=fast"]);
    let works =
        |space: &&SpaceName| store.load(space, &[], 2).is_ok() && store.read(space, &Scan::default()).is_ok();
    assert_eq!(spaces.iter().filter(works).count(), held[0]);
}
