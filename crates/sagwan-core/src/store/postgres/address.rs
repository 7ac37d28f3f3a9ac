//! A `postgres://` URL, read as libpq reads it. No message quotes a part that could be a password.

use std::collections::BTreeMap;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;

use super::tls::Tls;
use crate::{Error, Result};

/// The parameters that the driver reads as they are.
const PASSED_ON: [&str; 14] = [
    "user",
    "password",
    "dbname",
    "options",
    "application_name",
    "target_session_attrs",
    "channel_binding",
    "sslnegotiation",
    "hostaddr",
    "tcp_user_timeout",
    "keepalives",
    "keepalives_idle",
    "keepalives_interval",
    "keepalives_retries",
];
const OWN: [&str; 9] = [
    "host",
    "port",
    "sslmode",
    "sslrootcert",
    "sslcert",
    "sslkey",
    "connect_timeout",
    "query_timeout",
    "pool_size",
];
/// The keepalives notice within a minute a host that went without closing its connections.
const DEFAULTS: [(&str, &str); 9] = [
    ("host", "/var/run/postgresql,/tmp"),
    ("port", "5432"),
    ("application_name", "sagwan"),
    ("connect_timeout", "5"),
    ("query_timeout", "120"),
    ("pool_size", "10"),
    ("keepalives_idle", "20"),
    ("keepalives_interval", "5"),
    ("keepalives_retries", "4"),
];

type Parameters = BTreeMap<String, String>;

/// Where a database is, and how to talk to it.
pub(super) struct Address {
    /// In the order in which they are tried.
    pub hosts: Vec<Host>,
    pub tls: Tls,
    pub connect_timeout: Duration,
    pub query_timeout: Duration,
    pub pool_size: usize,
}

pub(super) struct Host {
    /// Host and port, for messages.
    pub name: String,
    pub config: Config,
}

impl Address {
    /// Reads `url`. `defaults` stand in for the parameters that it leaves out.
    pub fn parse(url: &str, defaults: &[(String, String)]) -> Result<Self> {
        let mut parameters: Parameters =
            DEFAULTS.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        parameters.extend(defaults.iter().cloned().chain(split(url)?).filter(|(_, value)| !value.is_empty()));
        if let Some(name) = parameters.keys().find(|name| !is_known(name)) {
            // Before an @, it may be the tail of a password that holds a question mark.
            let is_safe = url.split_once('?').is_none_or(|(_, query)| !query.contains('@'));
            let name = if is_safe { format!("the parameter {name:.40}") } else { "a parameter".to_owned() };
            return Err(malformed(&format!(
                "{name} is none of {}, {}",
                OWN.join(", "),
                PASSED_ON.join(", ")
            )));
        }
        let number = |name: &str| {
            parameters[name].parse::<u32>().map_err(|_| malformed(&format!("{name} is not a whole number")))
        };
        // As in libpq, 0 waits for ever.
        let seconds =
            |name| number(name).map(|n| Duration::from_secs(if n == 0 { u32::MAX } else { n }.into()));
        let tls = Tls::new(&parameters)?;
        Ok(Self {
            hosts: hosts(&parameters, &tls)?,
            connect_timeout: seconds("connect_timeout")?,
            query_timeout: seconds("query_timeout")?,
            pool_size: number("pool_size")?.max(1) as usize,
            tls,
        })
    }
}

fn is_known(name: &str) -> bool {
    OWN.contains(&name) || PASSED_ON.contains(&name)
}

fn malformed(why: &str) -> Error {
    Error::invalid(format!(
        "the store's URL is malformed: {why}. Write postgres://USER:PASSWORD@HOST:PORT/DATABASE?NAME=VALUE, with \
         any % or ? in the password as %25 or %3F"
    ))
}

/// The URL as a list of parameters, of which a later one overrides an earlier.
fn split(url: &str) -> Result<Vec<(String, String)>> {
    let (_, rest) = url.trim().split_once("://").ok_or_else(|| malformed("it has no ://"))?;
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (login, rest) = rest.rsplit_once('@').unwrap_or(("", rest));
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let (hosts, dbname) = rest.split_once('/').unwrap_or((rest, ""));
    let (hosts, ports): (Vec<_>, Vec<_>) = hosts
        .split(',')
        .map(|host| host.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).unwrap_or((host, "")))
        .map(|(host, port)| (host.trim_matches(['[', ']']), port))
        .unzip();
    let (hosts, ports) = (hosts.join(","), ports.join(","));
    let mut pairs =
        vec![("user", user), ("password", password), ("dbname", dbname), ("host", &hosts), ("port", &ports)];
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        pairs.push(pair.split_once('=').ok_or_else(|| malformed("a parameter has no ="))?);
    }
    let decode =
        |text| percent_decode_str(text).decode_utf8().map_err(|_| malformed("an escape is not UTF-8"));
    pairs.into_iter().map(|(name, value)| Ok((decode(name)?.into(), decode(value)?.into()))).collect()
}

fn hosts(parameters: &Parameters, tls: &Tls) -> Result<Vec<Host>> {
    let list = |name| parameters.get(name).map_or(Vec::new(), |values| values.split(',').collect());
    let (names, ports, numeric) = (list("host"), list("port"), list("hostaddr"));
    if ![1, names.len()].contains(&ports.len()) || ![0, names.len()].contains(&numeric.len()) {
        return Err(malformed("there is not one port or hostaddr for each host"));
    }
    let host = |(index, name): (usize, &&str)| {
        let port = match ports[index % ports.len()] {
            "" => 5432,
            port => port.parse::<u16>().map_err(|_| malformed("a port is not a number up to 65535"))?,
        };
        let mut own = parameters.clone();
        own.extend(numeric.get(index).map(|&address| ("hostaddr".into(), address.into())));
        // A standby lags, so it could give erased text. It is used only if it is the one host, or asked for.
        match own.get("target_session_attrs").map(String::as_str) {
            None if names.len() == 1 => {}
            None | Some("primary") => drop(own.insert("target_session_attrs".into(), "read-write".into())),
            Some(_) => {}
        }
        let mut config = driver_config(&own)?;
        config.host(*name).port(port).ssl_mode(tls.mode(name));
        Ok(Host { name: format!("{name}:{port}"), config })
    };
    names.iter().enumerate().map(host).collect()
}

fn driver_config(parameters: &Parameters) -> Result<Config> {
    let quoted =
        |name| Some(format!("{name}='{}' ", parameters.get(name)?.replace('\\', r"\\").replace('\'', r"\'")));
    // The driver's complaints name a parameter, and never its value.
    let text: String = PASSED_ON.into_iter().filter_map(quoted).collect();
    text.parse().map_err(|cause| malformed(&super::error::chain(&cause)))
}

#[cfg(test)]
mod tests {
    use tokio_postgres::config::TargetSessionAttrs;

    use super::*;

    #[test]
    fn hosts_logins_and_defaults_are_read_as_libpq_reads_them() {
        let defaults =
            [("password", "other"), ("user", "kim")].map(|(name, value)| (name.into(), value.into()));
        let address =
            Address::parse("postgres://:p@s/s'%3F\\@a:1,[::1],%2Frun:3/my%20db?pool_size=3", &defaults)
                .unwrap();
        let names: Vec<_> = address.hosts.iter().map(|host| &host.name).collect();
        assert_eq!(names, ["a:1", "::1:5432", "/run:3"]);
        let config = &address.hosts[0].config;
        assert_eq!((config.get_user(), config.get_dbname()), (Some("kim"), Some("my db")));
        assert_eq!(config.get_password(), Some(&b"p@s/s'?\\"[..]));
        assert_eq!(
            (config.get_target_session_attrs(), address.pool_size),
            (TargetSessionAttrs::ReadWrite, 3)
        );
    }

    #[test]
    fn no_password_shows_however_it_is_punctuated() {
        let mut random = fastrand::Rng::with_seed(3);
        let pieces =
            ["zq", "zq", "7", "@", ":", "/", "?", "&", "=", "#", "%", "%FF", ",", "[", "]", "'", " "];
        for _ in 0..20_000 {
            let password: String = (0..random.usize(1..7)).filter_map(|_| random.choice(pieces)).collect();
            let shown = match Address::parse(&format!("postgres://kim:{password}@host/db"), &[]) {
                Ok(address) => address.hosts.into_iter().map(|host| host.name).collect(),
                Err(error) => error.to_string(),
            };
            assert!(!shown.contains("zq"), "{password}: {shown}");
        }
    }
}
