//! Each `sslmode` checks what it does in libpq.

use sagwan_core::{Config, Memory};

use crate::database::Database;

#[test]
fn a_certificate_is_checked_as_far_as_sslmode_says() {
    let Some(database) = Database::start() else { return };
    let certify = |name: &str, more: &str| {
        let args = format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN={name} \
             -keyout {name}.key -out {name}.crt {more}"
        );
        let made =
            database.command("openssl").args(args.split_whitespace()).output().expect("openssl is installed");
        assert!(made.status.success(), "{made:?}");
    };
    let (leaf, host) =
        ("-CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE", "-addext subjectAltName=DNS:db.test");
    certify("ca", "");
    certify("stranger", "");
    certify("server", &format!("{leaf} {host}"));
    certify("sagwan", leaf);
    certify("selfsigned", host);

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

    serve("selfsigned", "cert");
    let trusting = "sslmode=verify-full&host=db.test&sslcert=~sagwan.crt&sslkey=~sagwan.key&sslrootcert";
    expect(&format!("{trusting}=~selfsigned.crt"), None);
    expect(&format!("{trusting}=~ca.crt"), Some("certificate"));
    expect("sslmode=require", Some("client certificate"));
}
