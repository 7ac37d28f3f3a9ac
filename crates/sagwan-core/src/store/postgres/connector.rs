//! Opens the pool's connections: picks a host, and learns what the server and the store are.

use std::sync::atomic::{AtomicUsize, Ordering};

use deadpool::managed::{Manager, Metrics, RecycleError, RecycleResult};
use tokio::runtime::Handle;

use super::address::{Address, Host, Role};
use super::connection::Connection;
use super::error::{Fault, Outcome};
use super::schema;
use crate::{Error, ErrorCode, ErrorKind, Result};

/// A promotion or a recovery to an earlier time starts a new timeline, on which a record's number may be used
/// again, so it goes into each space's epoch. Behind a pooler it can change while a connection lasts.
const TIMELINE: &str = "CASE WHEN pg_is_in_recovery() THEN 0 \
    ELSE ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::bigint END";

pub(super) struct Connector {
    pub address: Address,
    threads: Handle,
    /// The host that last let us in, which is tried first.
    current_host: AtomicUsize,
}

impl Connector {
    pub fn new(address: Address, threads: Handle) -> Self {
        Self { address, threads, current_host: AtomicUsize::new(0) }
    }

    fn connect(&self) -> Result<Connection> {
        let mut hosts: Vec<_> = self.address.hosts.iter().enumerate().collect();
        hosts.rotate_left(self.current_host.load(Ordering::Relaxed));
        if self.address.is_balanced {
            fastrand::shuffle(&mut hosts);
        }
        let mut errors = Vec::new();
        for role in self.address.roles {
            errors.clear();
            for (index, host) in &hosts {
                match self.open(host, *role) {
                    Ok(db) => {
                        self.current_host.store(*index, Ordering::Relaxed);
                        return Ok(db);
                    }
                    Err(fault) => errors.push(fault.explain(&host.name)),
                }
            }
        }
        // A lasting fault says more than a host that is down.
        let message = errors.iter().map(Error::to_string).collect::<Vec<_>>().join("; ");
        let gravest = errors.into_iter().min_by_key(|error| error.kind() == ErrorKind::Unavailable);
        Err(gravest.unwrap_or_else(|| Error::coded(ErrorCode::StoreUnreachable, "")).reworded(message))
    }

    fn open(&self, host: &Host, role: Role) -> Outcome<Connection> {
        let mut db = Connection::open(&self.threads, &self.address, host)?;
        check_role(&db, role)?;
        // A server that hides its log does without.
        match db.query(&format!("SELECT {TIMELINE}"), &[]) {
            Ok(_) => db.timeline = TIMELINE,
            Err(fault) if fault.is_passing() => return Err(fault),
            Err(_) => {}
        }
        schema::open(&db).map(|()| db)
    }
}

fn check_role(db: &Connection, role: Role) -> Outcome<()> {
    const STANDBY: &str = "pg_is_in_recovery()";
    const READ_ONLY: &str = "current_setting('transaction_read_only')::bool";
    let (test, is_wanted, complaint) = match role {
        Role::Any => return Ok(()),
        Role::Primary => (STANDBY, false, "it is a standby, which lags and may still hold erased text"),
        Role::Standby => (STANDBY, true, "it is not a standby"),
        Role::ReadWrite => (READ_ONLY, false, "it is read-only"),
        Role::ReadOnly => (READ_ONLY, true, "it is not read-only"),
    };
    let rows = db.query(&format!("SELECT 1 WHERE {test} = {is_wanted}"), &[])?;
    if rows.is_empty() { Err(Fault::WrongRole(complaint)) } else { Ok(()) }
}

/// The pool's futures are polled by the calling thread alone, so these may block.
impl Manager for Connector {
    type Type = Connection;
    type Error = Error;

    async fn create(&self) -> Result<Connection> {
        self.connect()
    }

    async fn recycle(&self, db: &mut Connection, _: &Metrics) -> RecycleResult<Error> {
        if db.is_idle() { Ok(()) } else { Err(RecycleError::message("closed, or left in a transaction")) }
    }
}
