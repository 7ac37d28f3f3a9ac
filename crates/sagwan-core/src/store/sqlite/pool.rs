//! Connections: one that writes, and a few that read side by side. None is opened before it is needed.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use super::{error, schema};
use crate::folders::create_private;
use crate::sync::lock;
use crate::{Error, ErrorCode, Result};

const FILE_NAME: &str = "ledger.db";
const IDLE_READERS: usize = 8;
/// More pages in memory than this gain nothing.
const MOST_PAGE_BYTES: usize = 48 << 20;
/// How long to wait for another process's lock.
const PATIENCE: Duration = Duration::from_secs(30);
/// The mean wait between two tries for a lock. SQLite's own waits grow to 100 ms, so that a writer would
/// miss the gaps between an import's transactions.
const PAUSE: Duration = Duration::from_millis(2);

/// `temp_store` keeps stored text out of temporary files.
const WRITER_PRAGMAS: &str = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;
    PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 16777216;";

pub(super) struct Pool {
    /// `None` for a database in memory, whose one connection does the reading too.
    file: Option<PathBuf>,
    /// What the connections may keep of the file between them. The writer has two thirds.
    page_bytes: usize,
    writer: Mutex<Option<Connection>>,
    readers: Mutex<Vec<Connection>>,
}

impl Pool {
    pub fn new(folder: Option<&Path>, page_bytes: usize) -> Self {
        Self {
            file: folder.map(|folder| folder.join(FILE_NAME)),
            page_bytes: page_bytes.min(MOST_PAGE_BYTES),
            writer: Mutex::default(),
            readers: Mutex::default(),
        }
    }

    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Runs `query` on one snapshot. A store that does not exist yet reads as empty, and is not created.
    pub fn read<T: Default>(&self, query: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let Some(file) = &self.file else { return self.write(query) };
        let idle = lock(&self.readers).pop();
        let (db, reusable) = match idle {
            Some(db) => (db, true),
            None if !file.try_exists().map_err(|cause| Error::io("read", file, cause))? => {
                return Ok(T::default());
            }
            None => {
                match connect(file, self.page_bytes / 3 / IDLE_READERS, |db| schema::version(db).map(drop)) {
                    Ok(db) => (db, true),
                    Err(cause) if error::is_unwritable(&cause) && !has_journal(file) => {
                        (connect_frozen(file).map_err(|_| self.explain(cause))?, false)
                    }
                    Err(cause) => return Err(self.explain(cause)),
                }
            }
        };
        let run =
            |sql| db.prepare_cached(sql).and_then(|mut s| s.execute([])).map_err(|cause| self.explain(cause));
        run("BEGIN")?;
        let answer = match self.version(&db)? {
            // Its first write is still making the tables.
            0 => T::default(),
            _ => query(&db).map_err(|cause| self.explain(cause))?,
        };
        run("COMMIT")?;
        let mut readers = lock(&self.readers);
        if reusable && readers.len() < IDLE_READERS {
            readers.push(db);
        }
        Ok(answer)
    }

    /// Runs `change` in one transaction, which is on the disk when this returns.
    pub fn write<T>(&self, change: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        self.with_writer(|db| {
            let explain = |cause| self.explain(cause);
            let tx = db.transaction_with_behavior(TransactionBehavior::Immediate).map_err(explain)?;
            self.version(&tx)?;
            let answer = change(&tx).map_err(explain)?;
            tx.commit().map_err(explain)?;
            Ok(answer)
        })
    }

    /// Moves the journal into the database and empties it, so that neither holds an old version of a page.
    pub fn scrub(&self) -> Result<()> {
        self.with_writer(|db| {
            let started = Instant::now();
            // A checkpoint does not wait for another process's checkpoint, so it is tried again here.
            while db
                .query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0))
                .map_err(|cause| self.explain(cause))?
            {
                if started.elapsed() > PATIENCE {
                    let message = "the records are gone, but their text is still on the disk because another \
                        process keeps reading the store: run the same command again once it is done";
                    return Err(Error::coded(ErrorCode::StoreBusy, message));
                }
                pause();
            }
            Ok(())
        })
    }

    fn with_writer<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        let mut slot = lock(&self.writer);
        let mut db = slot.take().map_or_else(|| self.open_writer(), Ok)?;
        let answer = work(&mut db);
        // After a failure the next write starts afresh, in case the folder was made writable meanwhile.
        *slot = (answer.is_ok() || self.file.is_none()).then_some(db);
        answer
    }

    fn open_writer(&self) -> Result<Connection> {
        let start = |db: &mut Connection| db.execute_batch(WRITER_PRAGMAS).and_then(|()| schema::migrate(db));
        let db = match &self.file {
            Some(file) => {
                create(file)?;
                connect(file, self.page_bytes / 3 * 2, start)
            }
            None => Connection::open_in_memory().and_then(|db| prepare(db, start)),
        };
        db.map_err(|cause| self.explain(cause))
    }

    /// The store's version, unless it is too new. It is checked in every transaction, since a newer program may
    /// migrate the store while this one has it open.
    fn version(&self, db: &Connection) -> Result<u32> {
        let (found, known) = (schema::version(db).map_err(|cause| self.explain(cause))?, schema::VERSION);
        if found <= known {
            return Ok(found);
        }
        let message = format!(
            "the store {} has format {found}, and this program reads {known}: a newer version of Sagwan wrote it, \
             so upgrade this one",
            self.path().display()
        );
        Err(Error::coded(ErrorCode::StoreTooNew, message))
    }

    fn path(&self) -> &Path {
        self.file.as_deref().unwrap_or(Path::new("in memory"))
    }

    fn explain(&self, cause: rusqlite::Error) -> Error {
        error::explain(self.path(), cause)
    }
}

fn pause() {
    std::thread::sleep(PAUSE.mul_f64(0.5 + fastrand::f64()));
}

fn connect(
    file: &Path,
    page_bytes: usize,
    start: fn(&mut Connection) -> rusqlite::Result<()>,
) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    prepare(Connection::open_with_flags(file, flags)?, |db| {
        db.execute_batch(&format!("PRAGMA cache_size = -{}", page_bytes >> 10)).and_then(|()| start(db))
    })
}

/// `start` is the first use of the file. It is repeated while another process is in the way.
fn prepare(
    mut db: Connection,
    start: impl Fn(&mut Connection) -> rusqlite::Result<()>,
) -> rusqlite::Result<Connection> {
    db.set_prepared_statement_cache_capacity(48);
    // Otherwise a query whose plan could depend on a bound value is compiled again each time that it runs.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    db.busy_handler(Some(|tries: i32| {
        pause();
        PAUSE * tries.unsigned_abs() < PATIENCE
    }))?;
    let started = Instant::now();
    loop {
        // The switch to a write-ahead log fails at once, without waiting, while another process reads.
        match start(&mut db) {
            Err(cause) if error::is_busy(&cause) && started.elapsed() < PATIENCE => pause(),
            result => return result.map(|()| db),
        }
    }
}

/// Opens a database in a folder where SQLite cannot make its lock files. It sees no later write.
fn connect_frozen(file: &Path) -> rusqlite::Result<Connection> {
    let path: String =
        file.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02X}")).collect();
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Connection::open_with_flags(format!("file:{path}?immutable=1"), flags)
}

fn has_journal(file: &Path) -> bool {
    fs::metadata(file.with_extension("db-wal")).is_ok_and(|journal| journal.len() > 0)
}

/// Makes the folder and an empty database that only their owner can read. The journal inherits the mode.
fn create(file: &Path) -> Result<()> {
    let Some(folder) = file.parent().filter(|_| !file.exists()) else { return Ok(()) };
    let make = || {
        create_private(folder)?;
        // Closing any handle of a file drops all of this process's locks on it, so the file is closed before
        // it gets the name under which another thread could open it.
        match tempfile::NamedTempFile::new_in(folder)?.into_temp_path().persist_noclobber(file) {
            Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => Err(failure.error),
            _ => Ok(()),
        }
    };
    make().map_err(|cause| {
        let message = format!(
            "cannot create a store in {}: {}. Choose a folder that this user can write to",
            folder.display(),
            cause.kind()
        );
        let code = match cause.kind() {
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => ErrorCode::StoreReadOnly,
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => ErrorCode::StoreFull,
            _ => ErrorCode::Storage,
        };
        Error::coded(code, message).caused_by(cause)
    })
}
