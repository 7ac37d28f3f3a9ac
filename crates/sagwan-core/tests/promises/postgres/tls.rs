//! Each `sslmode` checks what it does in libpq.

use sagwan_core::{Config, ErrorCode, Memory};

use crate::database::Database;

/// A name for 127.0.0.1 that needs no name server, and that Sagwan takes for another machine's.
const ELSEWHERE: &str = "0x7f000001";

#[test]
fn a_password_goes_to_another_machine_in_the_clear_only_if_that_is_asked_for() {
    let Some(database) = Database::start() else { return };
    database.sql("ALTER SYSTEM SET log_connections = on");
    database.sql("SELECT pg_reload_conf()");
    let stats = |config| Memory::open(config).and_then(|memory| memory.space("kim").stats());
    let (url, port) = (database.url(), database.port);
    let remote = url.replace("127.0.0.1", ELSEWHERE);
    let unreachable_first = format!("{url}?host={},{ELSEWHERE}&port={port}", database.path("none").display());
    for url in [&remote, &unreachable_first, &format!("{url}?host=db.test&hostaddr=127.0.0.1")] {
        let error = stats(Config::new(url)).unwrap_err();
        assert!(
            error.code() == ErrorCode::TlsFailed && error.to_string().contains("sslmode=disable"),
            "{error}"
        );
    }
    assert!(!std::fs::read_to_string(database.path("log")).unwrap().contains("scram-sha-256"));

    stats(Config::new(format!("{remote}?sslmode=disable"))).unwrap();
    stats(Config::new(&remote).store_default("sslmode", "prefer")).unwrap();
    stats(Config::new(url.replace("127.0.0.1", "localhost"))).unwrap();
    assert!(std::fs::read_to_string(database.path("log")).unwrap().contains("scram-sha-256"));
}

#[test]
fn a_certificate_is_checked_as_far_as_sslmode_says() {
    let Some(database) = Database::start() else { return };
    let openssl = |args: &str| {
        let made =
            database.command("openssl").args(args.split_whitespace()).output().expect("openssl is installed");
        assert!(made.status.success(), "{made:?}");
    };
    let certify = |name: &str, more: &str| {
        openssl(&format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN={name} \
             -keyout {name}.key -out {name}.crt {more}"
        ));
    };
    let (leaf, host) =
        ("-CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE", "-addext subjectAltName=DNS:db.test");
    certify("ca", "");
    certify("stranger", "");
    certify("server", &format!("{leaf} {host}"));
    certify("sagwan", leaf);
    certify("selfsigned", host);
    let authority = "[ca]\ndefault_ca = own\n[own]\ndatabase = index\ncrlnumber = number\ndefault_md = sha256\n\
        certificate = ca.crt\nprivate_key = ca.key\ndefault_crl_days = 2\n";
    for (file, text) in [("ca.conf", authority), ("index", ""), ("number", "01")] {
        std::fs::write(database.path(file), text).unwrap();
    }
    openssl("ca -config ca.conf -gencrl -out none.crl");
    openssl("ca -config ca.conf -revoke server.crt");
    openssl("ca -config ca.conf -gencrl -out server.r0");

    let folder = database.path("").display().to_string();
    let serve = |name: &str, access: &str| {
        let settings = format!(
            "ssl = on\nssl_cert_file = '../{name}.crt'\nssl_key_file = '../{name}.key'\nssl_ca_file = '../ca.crt'"
        );
        std::fs::write(database.path("data/postgresql.auto.conf"), settings).unwrap();
        std::fs::write(database.path("data/pg_hba.conf"), format!("hostssl all all 127.0.0.1/32 {access}"))
            .unwrap();
        database.run("pg_ctl", &["stop", "--mode=fast"]);
        database.up();
    };
    // `hostaddr` says where to connect, so the host's name is only compared with the certificate.
    let expect = |parameters: &str, refusal: Option<&str>| {
        let url = format!("{}?hostaddr=127.0.0.1&{}", database.url(), parameters.replace('~', &folder));
        let error = Memory::open(Config::new(url)).and_then(|memory| memory.space("kim").stats()).err();
        let error = error.map(|error| error.to_string());
        assert_eq!(error.is_some(), refusal.is_some(), "{parameters}: {error:?}");
        assert!(
            error.iter().zip(refusal).all(|(error, cause)| error.contains(cause)),
            "{parameters}: {error:?}"
        );
    };

    serve("server", "scram-sha-256");
    expect("", None);
    expect("sslmode=disable", Some("no encryption"));
    expect("sslmode=require&channel_binding=require", None);
    expect("sslmode=require&sslrootcert=~stranger.crt", Some("UnknownIssuer"));
    expect("sslmode=verify-ca&sslrootcert=~ca.crt", None);
    expect("sslmode=verify-ca", Some("sslrootcert"));
    expect("sslmode=verify-full&sslrootcert=~ca.crt&host=db.test", None);
    expect("sslmode=verify-full&sslrootcert=~ca.crt", Some("not valid for name"));
    expect("sslmode=verify-full&sslrootcert=~absent.crt", Some("cannot read"));
    expect("sslrootcert=system&host=db.test", Some("certificate"));
    expect("ssl=true", None);
    expect("requiressl=1&sslsni=0&ssl_min_protocol_version=TLSv1.3", None);
    expect("ssl_max_protocol_version=TLSv1.2", None);
    expect("require_auth=scram-sha-256&channel_binding=require", None);
    expect("sslmode=verify-ca&sslrootcert=~ca.crt&sslcrl=~none.crl", None);
    expect("sslmode=verify-ca&sslrootcert=~ca.crt&sslcrl=~server.r0", Some("Revoked"));
    expect("sslmode=verify-ca&sslrootcert=~ca.crt&sslcrldir=~", Some("Revoked"));

    // With no sslmode, another machine's certificate is checked in full.
    expect("host=db.test", Some("add sslrootcert=FILE"));
    expect("host=db.test&sslrootcert=~ca.crt", None);
    expect("host=other.test&sslrootcert=~ca.crt", Some("not valid for name"));

    serve("selfsigned", "cert");
    let trusting = "sslmode=verify-full&host=db.test&sslcert=~sagwan.crt&sslkey=~sagwan.key&sslrootcert";
    expect(&format!("{trusting}=~selfsigned.crt"), None);
    expect(&format!("{trusting}=~ca.crt"), Some("certificate"));
    expect(&format!("{trusting}=~selfsigned.crt&sslcertmode=disable"), Some("client certificate"));
    expect("sslmode=require", Some("client certificate"));
}
