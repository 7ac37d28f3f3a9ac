//! PostgreSQL's errors, put in words that name the cause and the way out.

use std::error::Error as _;
use std::io;
use std::time::Duration;

use tokio_postgres::error::SqlState;

use crate::store::row::Malformed;
use crate::{Error, ErrorKind};

pub(super) type Outcome<T> = Result<T, Fault>;

pub(super) enum Fault {
    Driver(tokio_postgres::Error),
    /// The server said nothing for this long.
    Silent(Duration),
    Damaged(Malformed),
    /// The store's format is not the one that the program knows.
    Format {
        found: i32,
        known: i32,
    },
}

impl From<tokio_postgres::Error> for Fault {
    fn from(cause: tokio_postgres::Error) -> Self {
        Self::Driver(cause)
    }
}

impl From<Malformed> for Fault {
    fn from(cause: Malformed) -> Self {
        Self::Damaged(cause)
    }
}

impl Fault {
    /// Whether the connection was lost or leads to a demoted server, so that a new one may do better.
    pub fn calls_for_reconnecting(&self) -> bool {
        let Self::Driver(cause) = self else { return false };
        match cause.code() {
            Some(code) => {
                ["08", "57P"].iter().any(|class| code.code().starts_with(class))
                    || *code == SqlState::READ_ONLY_SQL_TRANSACTION
            }
            None => cause.is_closed() || io_cause(cause).is_some(),
        }
    }

    pub fn is_of_tls(&self) -> bool {
        let Self::Driver(cause) = self else { return false };
        io_cause(cause).and_then(io::Error::get_ref).is_some_and(|inner| inner.is::<rustls::Error>())
    }

    /// The error for this fault at `host`.
    pub fn explain(&self, host: &str) -> Error {
        use ErrorKind::{Storage, Unavailable};
        const RETRY: &str = "Check the address and that the server is running, then try again";
        const RESTORE: &str = "The database is damaged: restore a backup";
        let (kind, cause, advice) = match self {
            Self::Silent(waited) => (Unavailable, format!("no answer within {} s", waited.as_secs()), RETRY),
            Self::Damaged(cause) => (Storage, cause.to_string(), RESTORE),
            Self::Format { found, known } => (
                Storage,
                format!("the store has format {found}, and this program reads {known}"),
                "A newer version of Sagwan wrote it, so upgrade this one",
            ),
            Self::Driver(cause) if self.is_of_tls() => (
                Storage,
                chain(cause),
                "Check that sslrootcert names the authority that signed the server's certificate, and that the \
                 certificate is current and has this host in its subjectAltName",
            ),
            Self::Driver(cause) => match cause.as_db_error() {
                // The message alone: the detail may quote a row.
                Some(said) => {
                    let (kind, advice) = match said.code().code() {
                        "28P01" | "28000" => {
                            (Storage, "Check the user, the password, sslmode and pg_hba.conf")
                        }
                        "3D000" => (Storage, "Create the database, or correct its name"),
                        "42501" | "3F000" => {
                            (Storage, "Give this user the database, or CREATE on a schema in its search_path")
                        }
                        "53100" => (Storage, "The server's disk is full: free some space and try again"),
                        "53300" => (Unavailable, "Lower pool_size in the URL, or raise max_connections"),
                        "25006" => {
                            (Unavailable, "It is a standby or read-only: name the primary among the hosts")
                        }
                        "XX001" | "XX002" => (Storage, RESTORE),
                        code if ["08", "40", "53", "55", "57"].contains(&code.get(..2).unwrap_or(code)) => {
                            (Unavailable, "Try again")
                        }
                        _ => (Storage, "See the server's log"),
                    };
                    (kind, said.message().to_owned(), advice)
                }
                None if self.calls_for_reconnecting() => (Unavailable, chain(cause), RETRY),
                None => (Storage, chain(cause), "Check the URL's user, password and sslmode"),
            },
        };
        Error::new(kind, format!("PostgreSQL at {host}: {cause}. {advice}"))
    }
}

fn io_cause(error: &tokio_postgres::Error) -> Option<&io::Error> {
    error.source()?.downcast_ref()
}

/// The driver's words with their cause, which it leaves out.
pub(super) fn chain(error: &tokio_postgres::Error) -> String {
    error.source().map_or_else(|| error.to_string(), |cause| format!("{error}: {cause}"))
}
