//! The `Host` and `Origin` checks, which keep a web page of another site from using the server.

use std::net::IpAddr;

use axum::http::HeaderMap;
use axum::http::header::{HOST, ORIGIN};
use axum::http::uri::Authority;

use crate::failure::{Code, Failure, Result};

pub(crate) struct Hosts {
    names: Vec<String>,
    /// Beyond loopback a server has names that we cannot know, and always asks for a key.
    any: bool,
}

impl Hosts {
    pub fn new(allowed: &[String], bound: IpAddr) -> Self {
        let names = allowed.iter().filter_map(|name| name_in(name)).collect();
        Self { names, any: allowed.is_empty() && !bound.is_loopback() }
    }

    pub fn check(&self, headers: &HeaderMap) -> Result<()> {
        let header = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host = header(HOST);
        // Only a name can be rebound to this machine by someone else's DNS.
        let is_ours = |name: String| {
            let is_address = name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
            is_address || name == "localhost" || self.names.contains(&name)
        };
        if let Some(host) = host.filter(|host| !self.any && !name_in(host).is_some_and(is_ours)) {
            let message = format!("the Host \"{host:.100}\" is not this server's: name it with --allow-host");
            return Err(Failure::new(Code::Forbidden, message));
        }
        let Some(origin) = header(ORIGIN) else { return Ok(()) };
        let site = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://"));
        let is_same = site.zip(host).is_some_and(|(site, host)| site.eq_ignore_ascii_case(host));
        if is_same || site.and_then(name_in).is_some_and(|name| self.names.contains(&name)) {
            return Ok(());
        }
        let message = format!(
            "the Origin \"{origin:.100}\" is another site: if it is a proxy of yours, name it with --allow-host"
        );
        Err(Failure::new(Code::Forbidden, message))
    }
}

fn name_in(authority: &str) -> Option<String> {
    let authority: Authority = authority.parse().ok().filter(|_| !authority.contains('@'))?;
    Some(authority.host().trim_end_matches('.').to_ascii_lowercase())
}
