//! One connection, with calls that block and have a deadline.
//!
//! The driver's sockets are served by the pool's own threads, and a caller only waits for their answer. It
//! enters no runtime, so it may itself be on any thread of any runtime.
//!
//! A pooler may give each transaction another session, and that session to another client. So nothing outlives a
//! transaction: no setting, no lock and no named statement.

use std::cell::Cell;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use tokio::runtime::Handle;
use tokio::task::JoinHandle;
use tokio_postgres::config::SslMode;
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, Config, Row};

use super::address::{Address, Host};
use super::error::{Fault, Outcome};

const BEGIN: &str = include_str!("begin.sql");
const BEFORE_WRITE: &str = include_str!("before_write.sql");

pub(super) struct Connection {
    client: Client,
    /// Host and port, for messages.
    pub host: String,
    /// The store's format when this connection last looked.
    pub format: Cell<i32>,
    /// The SQL for the server's timeline.
    pub timeline: &'static str,
    in_transaction: Cell<bool>,
    timeout: Duration,
    _socket: Task<Result<(), tokio_postgres::Error>>,
}

/// A task that ends with its owner, even if the server never answers.
struct Task<T>(JoinHandle<T>);

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl Connection {
    pub fn open(threads: &Handle, address: &Address, host: &Host) -> Outcome<Self> {
        let connect = |config: Config| -> Outcome<_> {
            let tls = host.tls.connector.clone();
            let mut task = Task(threads.spawn(async move { config.connect(tls).await }));
            let opened = wait(&mut task.0, address.connect_timeout)?;
            opened
                .map_err(|cause| Fault::Damaged(cause.into()))?
                .map_err(|cause| Fault::of_login(cause, host.tls.advice))
        };
        let (client, socket) = match connect(host.config.clone()) {
            Err(fault) if host.tls.is_optional && fault.may_be_due_to_tls() => {
                connect(host.config.clone().ssl_mode(SslMode::Disable).clone()).map_err(|_| fault)
            }
            result => result,
        }?;
        Ok(Self {
            client,
            host: host.name.clone(),
            format: Cell::new(0),
            timeline: "0",
            in_transaction: Cell::new(false),
            timeout: address.query_timeout,
            _socket: Task(threads.spawn(socket)),
        })
    }

    /// Whether another call may use it.
    pub fn is_idle(&self) -> bool {
        !self.client.is_closed() && !self.in_transaction.get()
    }

    /// Runs one statement in one round trip, in the open transaction or else in one of its own. It is planned for
    /// these very values, so that only their shard is asked.
    pub fn query(&self, sql: &str, values: &[&dyn Value]) -> Outcome<Vec<Row>> {
        let typed: Vec<_> = values.iter().map(|value| value.typed()).collect();
        let (client, query) = (&self.client, self.client.query_typed(sql, &typed));
        if self.in_transaction.get() {
            return Ok(wait(query, self.timeout)??);
        }
        // The driver sends each request when it is first polled. All three are awaited, since a pooler may hand
        // the session on as soon as it has committed.
        let pipeline = async {
            tokio::join!(biased; client.batch_execute(BEGIN), query, client.batch_execute("COMMIT"))
        };
        let (begun, rows, committed) = wait(pipeline, self.timeout)?;
        Ok(begun.and(rows).and_then(|rows| committed.map(|()| rows))?)
    }

    /// Starts a transaction that writes, once no other holds `lock`.
    pub fn begin(&self, lock: i64) -> Outcome<()> {
        self.in_transaction.set(true);
        self.script(&format!("{BEGIN}{BEFORE_WRITE}SELECT pg_advisory_xact_lock('{lock}'::bigint)"))
    }

    pub fn commit(&self) -> Outcome<()> {
        self.script("COMMIT").map(|()| self.in_transaction.set(false))
    }

    /// Runs statements that have no parameters, in the open transaction.
    pub fn script(&self, sql: &str) -> Outcome<()> {
        Ok(wait(self.client.batch_execute(sql), self.timeout)??)
    }

    /// The same with no deadline, for work that grows with the whole store.
    pub fn long_script(&self, sql: &str) -> Outcome<()> {
        self.script("SET LOCAL statement_timeout = 0")?;
        Ok(wait(self.client.batch_execute(sql), Duration::from_secs(u32::MAX.into()))??)
    }
}

/// A parameter that knows its SQL type.
pub(super) trait Value {
    fn typed(&self) -> (&(dyn ToSql + Sync), Type);
}

macro_rules! values {
    ($($rust:ty => $sql:ident,)*) => {
        $(impl Value for $rust {
            fn typed(&self) -> (&(dyn ToSql + Sync), Type) {
                (self, Type::$sql)
            }
        })*
    };
}

values! {
    i64 => INT8,
    &[u8] => BYTEA,
    Vec<u8> => BYTEA,
    Vec<i64> => INT8_ARRAY,
    Vec<Option<i64>> => INT8_ARRAY,
    Vec<&[u8]> => BYTEA_ARRAY,
    Vec<Option<&[u8]>> => BYTEA_ARRAY,
}

/// Blocks this thread until `future` is done, or `timeout` has passed.
pub(super) fn wait<F: Future>(future: F, timeout: Duration) -> Outcome<F::Output> {
    struct Unpark(Thread);
    impl Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }
    let (waker, started) = (Waker::from(Arc::new(Unpark(thread::current()))), Instant::now());
    // Inside a task of the caller's runtime, tokio would otherwise ask it to yield, which it cannot.
    let mut future = pin!(tokio::task::unconstrained(future));
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(&waker)) {
            return Ok(output);
        }
        thread::park_timeout(timeout.checked_sub(started.elapsed()).ok_or(Fault::Silent(timeout))?);
    }
}
