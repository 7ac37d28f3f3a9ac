//! Secrets are masked before they are stored, and nothing else is touched.

use sagwan_core::{NewEntry, Space};
use serde_json::json;

use crate::scratch::Scratch;

fn stored(space: &Space, text: &str) -> String {
    let id = space.add(NewEntry::new(text)).expect("it is stored").id;
    space.show(id).expect("it is found").record["text"].as_str().expect("a text").to_owned()
}

#[test]
fn each_kind_of_secret_is_masked_once_and_its_surroundings_stay() {
    let scratch = Scratch::new();
    let made_up = "Fake0".repeat(8);
    let pem = format!("-----BEGIN RSA PRIVATE KEY-----\n{made_up}\n{made_up}");
    for (before, secret, after, rule) in [
        ("키는 ", format!("sk-ant-api03-{made_up}"), "입니다", "api-key"),
        ("", format!("AKIA{}", "FAKE".repeat(4)), ".", "api-key"),
        ("use ", format!("ghp_{made_up}"), " now", "token"),
        ("", format!("eyJ{made_up}.eyJ{made_up}.{made_up}"), "", "jwt"),
        ("Authorization: Bearer ", made_up.clone(), "", "authorization"),
        ("key:\n", format!("{pem}\n-----END RSA PRIVATE KEY-----"), "\nthanks", "private-key"),
        ("", pem.clone(), "\nand it was cut off", "private-key"),
        ("postgres://app:", "p@ss".into(), "@db.example/x", "url-password"),
        ("DB_PASSWORD=", "fake-Zq81x".into(), " ./run", "password"),
        ("{\"password\": \"", "two words".into(), "\"}", "password"),
        ("password: ", "hunter22".into(), ", she said", "credential"),
        ("card ", "4111 1111 1111 1111".into(), " 12/29", "card"),
        ("카드 ", "5555-5555-5555-4444".into(), "로 결제", "card"),
        ("until 2029 ", "4111 1111 1111 1111".into(), "", "card"),
        ("visa-", "4242424242424242".into(), "", "card"),
        ("printed\\n", format!("ghp_{made_up}"), "\\n", "token"),
        ("PASSWORD=", "우리집123".into(), "", "password"),
        ("amex ", "378282246310005".into(), ".", "card"),
        ("번호는 ", "900101-1234567".into(), "입니다", "resident-number"),
        ("주민번호 ", "9001011234567".into(), "", "resident-number"),
    ] {
        let expected = format!("{before}[masked:{rule}]{after}");
        assert_eq!(stored(&scratch.space(), &format!("{before}{secret}{after}")), expected);
        assert_eq!(stored(&scratch.space(), &expected), expected);
        assert!(!scratch.on_disk().contains(&secret));
    }
}

#[test]
fn what_only_looks_like_a_secret_survives() {
    let scratch = Scratch::new();
    for text in [
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "550e8400-e29b-41d4-a716-446655440000 and 41111111-1111-1111-4111-111111111111",
        "order number 4111111111111111, 주문번호: 4111-1111-1111-1111",
        "4111 1111 1111 1112 fails the check, and so does 0.4111111111111111",
        "at 1701011234567 or 1701011234567890 or 20250301093000, call 010-1234-5678",
        "the task-management-and-planning-board, sk-learn-is-a-nice-library",
        "password = request.form['password']; token = get_token(v2); MAX_TOKENS=4096",
        "API_KEY=$API_KEY and API_KEY=<yours> at http://localhost:8080/@me",
        "My secret: always add salt. I forgot my password.",
    ] {
        assert_eq!(stored(&scratch.space(), text), text);
    }
}

#[test]
fn every_field_is_masked() {
    let scratch = Scratch::new();
    let secret = "DB_PASSWORD=fake-Zq81x";
    let mut entry = NewEntry::new(secret);
    [entry.speaker, entry.session, entry.scope, entry.key] = [secret; 4].map(|s| Some(s.to_owned()));
    entry.meta = Some(json!({secret: [secret], "password": "fake-Zq81x", "n": 4111111111111111_u64}));
    assert_eq!(scratch.space().add(entry).unwrap().masked, ["card", "password"]);
    let disk = scratch.on_disk();
    assert!(disk.contains("DB_PASSWORD") && !disk.contains("Zq81x") && !disk.contains("4111111111111111"));
}

#[test]
fn a_file_in_the_store_changes_the_rules_and_a_faulty_one_stops_writes() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.store()).unwrap();
    let file = scratch.store().join("masking.rules");
    std::fs::write(&file, "[badge]\npatern = B-[0-9]+").unwrap();
    assert!(
        scratch.space().add(NewEntry::new("B-12")).unwrap_err().to_string().contains("masking.rules: line 2")
    );
    std::fs::write(&file, "\u{feff}[card]\r\n\r\n[badge]\r\npattern = B-[0-9]+\r\n").unwrap();
    assert_eq!(stored(&scratch.space(), "B-12 4111111111111111"), "[masked:badge] 4111111111111111");
}
