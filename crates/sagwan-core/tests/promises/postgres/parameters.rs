//! A URL that psql takes is obeyed, or refused by the name of what cannot be done.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;

use sagwan_core::{Config, ErrorCode, Memory, Result};

use super::{open, standby_of};
use crate::database::{Database, PASSWORD};
use crate::scratch::keyed;

fn entries(url: &str) -> Result<u64> {
    Ok(Memory::open(Config::new(url))?.space("default").stats()?.entries)
}

#[test]
fn urls_that_psql_takes_reach_the_same_database() {
    let Some(database) = Database::start() else { return };
    open(&database.url()).add(keyed("a")).unwrap();
    let (url, port, folder) = (database.url(), database.port, database.path("").display().to_string());
    let mut urls = [
        "keepalives=1&keepalives_idle=30&keepalives_interval=3&tcp_user_timeout=9000",
        "keepalives_count=3&connect_timeout=-1",
        "gssencmode=disable&krbsrvname=postgres&gsslib=gssapi",
        "gssencmode=prefer&sslcompression=0&sslsni=1&sslpassword=unused&requiressl=0",
        "client_encoding=LATIN1&replication=false&requirepeer=nobody&fallback_application_name=other",
        "target_session_attrs=prefer-standby",
        "target_session_attrs=primary&ssl_min_protocol_version=TLSv1.1&ssl_max_protocol_version=tlsv1.3",
    ]
    .map(|parameters| format!("{url}?{parameters}"))
    .to_vec();
    urls.push(format!("postgres://sagwan:{PASSWORD}@/postgres?hostaddr=127.0.0.1&port={port}"));
    urls.push(format!("postgresql:///postgres?user=sagwan&host={folder}&port={port}&sslmode=require"));
    for url in urls {
        assert_eq!(database.run("psql", &["--no-psqlrc", "-At", &url, "-c", "SELECT 7"]), "7");
        assert_eq!(entries(&url).map_err(|error| error.to_string()), Ok(1), "{url}");
    }

    let named = open(&format!("{url}?fallback_application_name=kiln"));
    named.stats().unwrap();
    assert_eq!(database.sql("SELECT count(*) FROM pg_stat_activity WHERE application_name = 'kiln'"), "1");
    assert_eq!(entries(&format!("{url}?ssl=true")).unwrap_err().code(), ErrorCode::TlsFailed);
}

#[test]
fn what_cannot_be_obeyed_is_refused_by_name() {
    for parameters in [
        "gssencmode=require",
        "replication=database",
        "require_auth=md5",
        "require_auth=!scram-sha-256&channel_binding=require",
        "requirepeer=postgres&host=/nowhere",
        "sslcertmode=require",
        "sslcrl=revoked.pem",
        "ssl_max_protocol_version=TLSv1.1",
        "min_protocol_version=3.2",
        "oauth_issuer=issuer",
        "sslkeylogfile=keys",
        "service=absent",
        "pool_size=4000000000",
    ] {
        let error =
            Memory::open(Config::new(format!("postgres://kim@localhost/db?{parameters}"))).err().unwrap();
        let name = parameters.split('=').next().unwrap();
        assert!(error.code() == ErrorCode::Invalid && error.to_string().contains(name), "{name}: {error}");
    }
}

#[test]
fn a_password_file_and_a_service_file_are_read() {
    let Some(database) = Database::start() else { return };
    database.sql(r"ALTER USER sagwan PASSWORD 'a:b\c'");
    let (port, passwords, services) = (database.port, database.path("pgpass"), database.path("services"));
    let lines = format!("# mine\n*:*:other:*:wrong\n127.0.0.1:{port}:*:sagwan:a\\:b\\\\c\n*:*:*:*:wrong\n");
    fs::write(&passwords, lines).unwrap();
    let (passfile, servicefile) = (passwords.display(), services.display());
    let sections = format!(
        "[other]\nport=1\n\n[memory]\n# ours\nhost=127.0.0.1\nport={port}\nuser=sagwan\ndbname=absent\n\
         passfile={passfile}\n[last]\nport=2\n"
    );
    fs::write(&services, sections).unwrap();

    let url = format!("postgres:///postgres?service=memory&servicefile={servicefile}");
    fs::set_permissions(&passwords, fs::Permissions::from_mode(0o644)).unwrap();
    assert_eq!(entries(&url).unwrap_err().code(), ErrorCode::LoginRefused);
    fs::set_permissions(&passwords, fs::Permissions::from_mode(0o600)).unwrap();
    // The URL outranks the service, and the service outranks the defaults.
    let memory = Memory::open(Config::new(url).store_default("user", "nobody")).unwrap();
    assert!(memory.space("kim").add(keyed("a")).unwrap().new);
}

#[test]
fn a_standby_is_used_only_if_it_is_asked_for() {
    let Some(primary) = Database::start() else { return };
    open(&primary.url()).add(keyed("on both")).unwrap();
    let standby = standby_of(&primary);
    fs::write(standby.path("data/postgresql.auto.conf"), "").unwrap();
    standby.up();
    open(&primary.url()).add(keyed("on the primary alone")).unwrap();

    let found = |first: &Database, second: &Database, parameters: &str| {
        let url = second.url().replace('@', &format!("@127.0.0.1:{},", first.port));
        entries(&format!("{url}?{parameters}")).unwrap()
    };
    for role in ["standby", "prefer-standby", "read-only"] {
        assert_eq!(found(&primary, &standby, &format!("target_session_attrs={role}")), 1, "{role}");
    }
    for role in ["primary", "read-write", ""] {
        assert_eq!(found(&standby, &primary, &format!("target_session_attrs={role}")), 2, "{role}");
    }
    let balanced =
        (0..24).map(|_| found(&primary, &standby, "target_session_attrs=any&load_balance_hosts=random"));
    assert_eq!(balanced.collect::<BTreeSet<_>>().len(), 2);
    for url in [standby.url(), format!("{}?target_session_attrs=standby", primary.url())] {
        assert_eq!(entries(&url).unwrap_err().code(), ErrorCode::WrongServerRole);
    }
}
