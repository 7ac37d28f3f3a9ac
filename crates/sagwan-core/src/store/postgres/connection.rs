//! One connection, with calls that block and have a deadline.
//!
//! The driver's sockets are served by the pool's own threads, and a caller only waits for their answer. It
//! enters no runtime, so it may itself be on any thread of any runtime.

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

pub(super) struct Connection {
    client: Client,
    /// Host and port, for messages.
    pub host: String,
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
            let tls = address.tls.connector.clone();
            let mut task = Task(threads.spawn(async move { config.connect(tls).await }));
            Ok(wait(&mut task.0, address.connect_timeout)?
                .map_err(|cause| Fault::Damaged(cause.into()))??)
        };
        let (client, socket) = match connect(host.config.clone()) {
            Err(fault) if fault.is_of_tls() && address.tls.is_optional => {
                connect(host.config.clone().ssl_mode(SslMode::Disable).clone()).map_err(|_| fault)
            }
            result => result,
        }?;
        let _socket = Task(threads.spawn(socket));
        let connection = Self { client, host: host.name.clone(), timeout: address.query_timeout, _socket };
        connection.script(include_str!("session.sql"))?;
        Ok(connection)
    }

    pub fn is_closed(&self) -> bool {
        self.client.is_closed()
    }

    /// Runs statements that have no parameters.
    pub fn script(&self, sql: &str) -> Outcome<()> {
        Ok(wait(self.client.batch_execute(sql), self.timeout)??)
    }

    /// Runs one statement in one round trip. It is planned for these very values, so that only their shard is asked.
    pub fn query(&self, sql: &str, values: &[&dyn Value]) -> Outcome<Vec<Row>> {
        let typed: Vec<_> = values.iter().map(|value| value.typed()).collect();
        Ok(wait(self.client.query_typed(sql, &typed), self.timeout)??)
    }

    /// Starts a transaction once no other holds `lock`.
    pub fn begin(&self, lock: i64) -> Outcome<()> {
        self.script(&format!("BEGIN; SELECT pg_advisory_xact_lock('{lock}'::bigint)"))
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

fn wait<F: Future>(future: F, timeout: Duration) -> Outcome<F::Output> {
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
