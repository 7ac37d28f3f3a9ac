//! The environment variables that say how to reach a store, and where its caches go.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use sagwan_core::Config;

use super::variable;
use crate::folders;

/// libpq's variables, with the parameter of a URL that each stands in for.
const LIBPQ: [(&str, &str); 29] = [
    ("PGHOST", "host"),
    ("PGHOSTADDR", "hostaddr"),
    ("PGPORT", "port"),
    ("PGUSER", "user"),
    ("PGPASSWORD", "password"),
    ("PGPASSFILE", "passfile"),
    ("PGDATABASE", "dbname"),
    ("PGSERVICE", "service"),
    ("PGSERVICEFILE", "servicefile"),
    ("PGOPTIONS", "options"),
    ("PGAPPNAME", "application_name"),
    ("PGSSLMODE", "sslmode"),
    ("PGSSLNEGOTIATION", "sslnegotiation"),
    ("PGSSLROOTCERT", "sslrootcert"),
    ("PGSSLCERT", "sslcert"),
    ("PGSSLKEY", "sslkey"),
    ("PGSSLCERTMODE", "sslcertmode"),
    ("PGSSLCRL", "sslcrl"),
    ("PGSSLCRLDIR", "sslcrldir"),
    ("PGSSLSNI", "sslsni"),
    ("PGSSLMINPROTOCOLVERSION", "ssl_min_protocol_version"),
    ("PGSSLMAXPROTOCOLVERSION", "ssl_max_protocol_version"),
    ("PGGSSENCMODE", "gssencmode"),
    ("PGREQUIREAUTH", "require_auth"),
    ("PGREQUIREPEER", "requirepeer"),
    ("PGCHANNELBINDING", "channel_binding"),
    ("PGCONNECT_TIMEOUT", "connect_timeout"),
    ("PGTARGETSESSIONATTRS", "target_session_attrs"),
    ("PGLOADBALANCEHOSTS", "load_balance_hosts"),
];

pub fn configure(mut config: Config) -> Result<Config> {
    if let Ok(home) = folders::home() {
        for (parameter, file) in [("passfile", ".pgpass"), ("servicefile", ".pg_service.conf")] {
            config = config.store_default(parameter, home.join(file).to_string_lossy());
        }
    }
    for (name, parameter) in LIBPQ {
        // Another program's variable must not stop a store that has no use for it.
        if let Ok(Some(value)) = variable(name) {
            config = config.store_default(parameter, value);
        }
    }
    if let Some(folder) =
        variable("SAGWAN_CACHE_DIR")?.map(PathBuf::from).or_else(|| folders::cache("stores"))
    {
        config = config.cache_dir(folder);
    }
    if let Some(size) = variable("SAGWAN_CACHE_DISK_MB")? {
        let size: u64 =
            size.trim().parse().ok().context("SAGWAN_CACHE_DISK_MB is not a whole number of MiB")?;
        config = config.cache_disk_bytes(size.saturating_mul(1 << 20));
    }
    Ok(config)
}
