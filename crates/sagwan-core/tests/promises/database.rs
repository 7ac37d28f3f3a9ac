//! A PostgreSQL server of a test's own, in a scratch folder and on a free port of loopback.
//!
//! The store's unit tests and the binary's tests include this file too.

use std::io::Write;
use std::net::TcpListener;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

pub const PASSWORD: &str = "plum-quartz-81";
/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

pub struct Database {
    pub port: u16,
    folder: TempDir,
    programs: PathBuf,
    is_root: bool,
}

impl Database {
    /// A running server. Without PostgreSQL's programs it says that the test is skipped and gives `None`, or
    /// fails if `SAGWAN_REQUIRE_POSTGRES` is set.
    pub fn start() -> Option<Self> {
        let database = Self::unstarted()?;
        fs::write(database.path("password"), PASSWORD).expect("a scratch file");
        let access =
            ["--username=sagwan", "--pwfile=password", "--auth-local=trust", "--auth-host=scram-sha-256"];
        database.run("initdb", &[&access[..], &["--no-sync", "--no-locale", "--data-checksums"]].concat());
        database.up();
        Some(database)
    }

    /// The same without a data folder.
    pub fn unstarted() -> Option<Self> {
        let Some(programs) = find_programs() else {
            skip("PostgreSQL's initdb is not on PATH or under /usr/lib/postgresql");
            return None;
        };
        let folder = TempDir::new().expect("a scratch folder");
        let is_root = fs::metadata(folder.path()).expect("a scratch folder").uid() == 0;
        if is_root {
            std::os::unix::fs::chown(folder.path(), Some(NOBODY), Some(NOBODY))
                .expect("root may give it away");
        }
        Some(Self { port: free_port(), folder, programs, is_root })
    }

    pub fn url(&self) -> String {
        format!("postgres://sagwan:{PASSWORD}@127.0.0.1:{}/postgres", self.port)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn up(&self) {
        let options = format!(
            "-h 127.0.0.1 -p {} -k '{}' -c shared_buffers=16MB",
            self.port,
            self.folder.path().display()
        );
        self.run("pg_ctl", &["start", "--wait", "--log=log", "-o", &options]);
    }

    /// Runs one of PostgreSQL's programs on this server, and gives its output.
    pub fn run(&self, program: &str, args: &[&str]) -> String {
        let output = self.command(self.programs.join(program)).args(args).output().expect("the program runs");
        let log = fs::read_to_string(self.path("log")).unwrap_or_default();
        assert!(output.status.success(), "{program}: {}\n{log}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    pub fn sql(&self, sql: &str) -> String {
        self.run("psql", &["--no-psqlrc", "--no-align", "--tuples-only", "postgres", "-c", sql])
    }

    /// A program as the server's user, in its folder, and pointed at it alone.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.folder.path())
            .env_clear()
            .envs(env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("PGDATA", self.path("data")).env("PGHOST", self.folder.path()).env("LC_ALL", "C");
        command.env("PGPORT", self.port.to_string()).env("PGUSER", "sagwan");
        if self.is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        // It may be down already.
        self.command(self.programs.join("pg_ctl")).args(["stop", "--mode=immediate"]).output().ok();
    }
}

/// Says that the running test is skipped, or fails it if `SAGWAN_REQUIRE_POSTGRES` is set.
pub fn skip(why: &str) {
    assert!(env::var_os("SAGWAN_REQUIRE_POSTGRES").is_none_or(|value| value.is_empty()), "{why}");
    // The test runner would swallow eprintln.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    writeln!(std::io::stderr(), "SKIPPED {test}: {why}").expect("stderr is open");
}

/// It lies below the ports that the system hands out, so that it stays free while its server is down.
pub fn free_port() -> u16 {
    let mut ports = std::iter::repeat_with(|| fastrand::u16(20_000..32_000));
    ports.find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).expect("the search has no end")
}

fn find_programs() -> Option<PathBuf> {
    let debian = fs::read_dir("/usr/lib/postgresql")
        .into_iter()
        .flatten()
        .flatten()
        .map(|found| found.path().join("bin"));
    let path = env::var_os("PATH").unwrap_or_default();
    debian.chain(env::split_paths(&path)).find(|folder| folder.join("initdb").is_file())
}
