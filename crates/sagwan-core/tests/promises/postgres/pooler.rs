//! Behind a real PgBouncer in transaction mode, with its other settings at their defaults.

use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::{env, fs};

use sagwan_core::{ErrorCode, FactsQuery, NewClaim, Selection, Verb};

use super::faults::write_through;
use super::formats::load;
use super::{open, recall, standby_of};
use crate::compatibility::comes_true;
use crate::database::{Database, PASSWORD, free_port, skip};
use crate::scratch::{fill, keyed};

struct Pooler<'a> {
    database: &'a Database,
    port: u16,
    sessions: usize,
    process: Option<Child>,
}

impl<'a> Pooler<'a> {
    /// A pooler whose clients share this many sessions of `database`.
    fn start(database: &'a Database, sessions: usize) -> Option<Self> {
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = env::split_paths(&path).chain([PathBuf::from("/usr/sbin")]);
        let Some(program) = folders.map(|folder| folder.join("pgbouncer")).find(|file| file.is_file()) else {
            skip("pgbouncer is not on PATH or in /usr/sbin");
            return None;
        };
        let mut pooler = Self { database, port: free_port(), sessions, process: None };
        fs::write(database.path("users"), format!("\"sagwan\" \"{PASSWORD}\"\n")).expect("a scratch file");
        pooler.configure(database);
        let process = database.command(program).arg("pooler.ini").stderr(Stdio::null()).spawn();
        pooler.process = Some(process.expect("pgbouncer runs"));
        assert!(comes_true(|| TcpStream::connect(("127.0.0.1", pooler.port)).is_ok()));
        Some(pooler)
    }

    fn configure(&self, server: &Database) {
        let settings = format!(
            "[databases]\npostgres = host=127.0.0.1 port={}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n\
             listen_port = {}\nunix_socket_dir =\nauth_type = scram-sha-256\nauth_file = users\n\
             admin_users = sagwan\npool_mode = transaction\ndefault_pool_size = {}\n",
            server.port, self.port, self.sessions
        );
        fs::write(self.database.path("pooler.ini"), settings).expect("a scratch file");
    }

    fn url(&self) -> String {
        self.database.url().replace(&format!(":{}/", self.database.port), &format!(":{}/", self.port))
    }

    /// Runs `sql` as another client of the pooler.
    fn sql(&self, dbname: &str, sql: &str) -> String {
        let url = format!("{}?dbname={dbname}", self.url());
        self.database.run("psql", &["--no-psqlrc", "--no-align", "--tuples-only", &url, "-c", sql])
    }
}

impl Drop for Pooler<'_> {
    fn drop(&mut self) {
        if let Some(process) = &mut self.process {
            process.kill().and_then(|()| process.wait()).ok();
        }
    }
}

#[test]
fn nothing_leaks_to_the_other_clients_of_a_pooler() {
    const SESSION: &str = "SELECT pg_backend_pid(), current_setting('sagwan.timeline', true), \
        (SELECT string_agg(name || '=' || setting, ' ' ORDER BY name) FROM pg_settings), \
        (SELECT count(*) FROM pg_prepared_statements), (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory')";
    let Some(database) = Database::start() else { return };
    database.sql("ALTER DATABASE postgres SET synchronous_commit = off");
    database.sql("ALTER DATABASE postgres SET default_transaction_isolation = serializable");
    let fixture = load(&database, 1);
    let Some(pooler) = Pooler::start(&database, 1) else { return };
    let before = pooler.sql("postgres", SESSION);

    let space = open(&pooler.url());
    fixture.assert_erasures_hold_in(space.memory());
    fill(&space, "quartz", 200);
    assert!(recall(&space, "quartz").contains("quartz"));
    assert_eq!(space.forget(&Selection::All, false).unwrap().forgotten, 200);
    assert_eq!(pooler.sql("postgres", SESSION), before);

    let refused = open(&pooler.url().replace('@', "x@")).stats().unwrap_err();
    assert_eq!(refused.code(), ErrorCode::LoginRefused, "{refused}");
}

#[test]
fn clients_that_share_a_poolers_sessions_lose_no_write_and_still_use_the_indexes() {
    let Some(database) = Database::start() else { return };
    for setting in ["session_preload_libraries = auto_explain", "auto_explain.log_min_duration = 0"] {
        database.sql(&format!("ALTER DATABASE postgres SET {setting}"));
    }
    let Some(pooler) = Pooler::start(&database, 2) else { return };
    let space = open(&pooler.url());
    let confirmed = write_through(&space, || {
        // Tables this small would be read whole, if the planner had its way.
        database.sql("ANALYZE");
        pooler.sql("pgbouncer", "RECONNECT");
    });
    assert_eq!(space.stats().unwrap().entries as usize, confirmed);
    assert_eq!(space.memory().verify().unwrap().problems, [""; 0]);

    let plans = fs::read_to_string(database.path("log")).unwrap();
    assert!(plans.contains("Index Scan using sagwan_records_by_id"));
    let mut scans = plans.lines().filter(|line| line.contains("Seq Scan on sagwan_"));
    assert_eq!(scans.find(|line| !line.contains("sagwan_format")), None);
}

#[test]
fn a_failover_behind_a_pooler_voids_the_caches_though_the_connection_lasts() {
    let Some(primary) = Database::start() else { return };
    let Some(pooler) = Pooler::start(&primary, 1) else { return };
    let space = open(&pooler.url());
    space.add(keyed("kept")).unwrap();
    let standby = standby_of(&primary);
    fs::write(standby.path("data/postgresql.auto.conf"), "").unwrap();
    let home = || space.facts(&FactsQuery::default()).unwrap().facts.remove(0).value;
    space.claim(NewClaim::new(Verb::Set, "Mina", "home", "Mapo")).unwrap();
    assert_eq!(home(), "Mapo");

    standby.up();
    standby.run("pg_ctl", &["promote", "--wait"]);
    pooler.configure(&standby);
    pooler.sql("pgbouncer", "RELOAD");
    pooler.sql("pgbouncer", "WAIT_CLOSE");
    // It takes the number that the lost claim had.
    open(&standby.url()).claim(NewClaim::new(Verb::Set, "Mina", "home", "Jeju")).unwrap();
    assert_eq!(home(), "Jeju");
}
