//! A bounded set of connections. None is opened before it is needed, and a lost one is replaced.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock};
use std::time::Duration;

use tokio::runtime::{Builder, Handle, Runtime};

use super::address::Address;
use super::connection::Connection;
use super::error::{Fault, Outcome};
use super::schema;
use crate::sync::{lock, unpoisoned};
use crate::{Error, ErrorKind, Result};

/// How long to wait for a connection while all are in use.
const PATIENCE: Duration = Duration::from_secs(30);
/// They only move bytes.
const SOCKET_THREADS: usize = 2;

pub(super) struct Pool {
    address: Address,
    state: Mutex<State>,
    returned: Condvar,
    /// The host that last let us in, which is tried first.
    current_host: AtomicUsize,
    store_name: OnceLock<String>,
    threads: Handle,
    /// `None` only while it is dropped.
    runtime: Option<Runtime>,
}

#[derive(Default)]
struct State {
    idle: Vec<Connection>,
    in_use: usize,
}

/// The right to hold one connection.
struct Turn<'a>(&'a Pool);

impl Pool {
    pub fn new(address: Address) -> Result<Self> {
        let runtime = Builder::new_multi_thread()
            .worker_threads(SOCKET_THREADS)
            .thread_name("sagwan-postgres")
            .enable_all()
            .build()
            .map_err(|cause| Error::new(ErrorKind::Unavailable, format!("cannot start a thread: {cause}")))?;
        Ok(Self {
            address,
            state: Mutex::default(),
            returned: Condvar::new(),
            current_host: AtomicUsize::new(0),
            store_name: OnceLock::new(),
            threads: runtime.handle().clone(),
            runtime: Some(runtime),
        })
    }

    pub fn store_name(&self) -> Result<String> {
        match self.store_name.get() {
            Some(name) => Ok(name.clone()),
            None => self.read(schema::check).map(|name| self.store_name.get_or_init(|| name).clone()),
        }
    }

    pub fn read<T>(&self, query: impl Fn(&Connection) -> Outcome<T>) -> Result<T> {
        let (_turn, db, answer) = self.attempt(query)?;
        self.state().idle.push(db);
        Ok(answer)
    }

    /// Runs `change` in one transaction, after all others that hold `lock`.
    pub fn write<T>(&self, lock: i64, change: impl Fn(&Connection) -> Outcome<T>) -> Result<T> {
        let (_turn, db, answer) = self.attempt(|db| {
            db.begin(lock)?;
            schema::check(db)?;
            change(db)
        })?;
        // A commit is never tried again: it may have taken effect though its answer was lost.
        db.script("COMMIT").map_err(|fault| {
            fault
                .explain(&db.host)
                .at("the write was not confirmed, and repeating it with the same key is safe")
        })?;
        self.state().idle.push(db);
        Ok(answer)
    }

    /// Runs `work`, and once more on a new connection if the first was lost. After any failure the connection
    /// is closed, which ends its transaction.
    fn attempt<T>(&self, work: impl Fn(&Connection) -> Outcome<T>) -> Result<(Turn<'_>, Connection, T)> {
        let (turn, mut idle) = self.take_turn()?;
        let mut may_repeat = true;
        loop {
            let db = idle.take().map_or_else(|| self.connect(), Ok)?;
            let fault = match work(&db) {
                Ok(answer) => return Ok((turn, db, answer)),
                Err(fault) => fault,
            };
            if fault.calls_for_reconnecting() || matches!(fault, Fault::Silent(_)) {
                // The others lead to the same server.
                self.state().idle.clear();
            }
            if !(fault.calls_for_reconnecting() && std::mem::take(&mut may_repeat)) {
                return Err(fault.explain(&db.host));
            }
        }
    }

    fn take_turn(&self) -> Result<(Turn<'_>, Option<Connection>)> {
        let size = self.address.pool_size;
        let (mut state, wait) =
            unpoisoned(
                self.returned.wait_timeout_while(self.state(), PATIENCE, |state| state.in_use >= size),
            );
        if wait.timed_out() {
            let message = format!(
                "all {size} connections to PostgreSQL stay busy: try again, or raise pool_size in the URL"
            );
            return Err(Error::new(ErrorKind::Unavailable, message));
        }
        state.in_use += 1;
        state.idle.retain(|db| !db.is_closed());
        Ok((Turn(self), state.idle.pop()))
    }

    fn connect(&self) -> Result<Connection> {
        let (hosts, first) = (&self.address.hosts, self.current_host.load(Ordering::Relaxed));
        let mut errors = Vec::new();
        for (index, host) in hosts.iter().enumerate().cycle().skip(first).take(hosts.len()) {
            let opened = Connection::open(&self.threads, &self.address, host);
            match opened.and_then(|db| schema::migrate(&db).map(|()| db)) {
                Ok(db) => {
                    self.current_host.store(index, Ordering::Relaxed);
                    return Ok(db);
                }
                Err(fault) => errors.push(fault.explain(&host.name)),
            }
        }
        let mut kinds = errors.iter().map(Error::kind);
        let kind = kinds.find(|kind| *kind != ErrorKind::Unavailable).unwrap_or(ErrorKind::Unavailable);
        Err(Error::new(kind, errors.iter().map(Error::to_string).collect::<Vec<_>>().join("; ")))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.state().in_use -= 1;
        self.0.returned.notify_one();
    }
}

impl Drop for Pool {
    /// Waiting for the threads would panic inside a caller's runtime.
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}
