//! Secrets are masked before they are stored, and nothing else is touched.

use sagwan_core::{Config, Memory, NewEntry, Space};
use serde_json::json;

use crate::database::Database;
use crate::scratch::{Scratch, exported};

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

/// Stores each text with `secret` in place of §, and expects only that to be masked, and only once.
fn assert_masked(secret: &str, texts: &[&str]) {
    let space = Memory::ephemeral(Config::new("")).expect("a memory").space("default");
    for text in texts {
        let kept = stored(&space, &text.replace('§', secret));
        let (before, after) = text.split_once('§').expect("a place for the secret");
        let mark = kept.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)).unwrap_or_default();
        let rule = mark.strip_prefix("[masked:").and_then(|rest| rest.strip_suffix(']'));
        assert!(rule.is_some_and(|rule| !rule.contains(']')), "{text:?} is stored as {kept:?}");
        assert_eq!(stored(&space, &kept), kept);
    }
}

#[test]
fn a_secret_is_masked_however_a_language_assigns_it() {
    let texts = [
        "os.environ[\"SMTP_PASSWORD\"] = \"§\"",
        "    admin_password: str = \"§\"",
        "const API_KEY: &'static str = \"§\";",
        "var dbPassword string = \"§\"",
        "'passphrase' => '§',",
        "password := \"§\"",
        "char wifi_password[] = \"§\";",
        "let secret = String::from(\"§\");",
        "define('AUTH_PASSWORD', '§');",
        "source.setPassword(\"§\");",
        "const p = process.env.DB_PASSWORD ?? '§';",
        "SECRET_KEY_BASE=§ rails s",
        "ENV ROOT_PASSWORD §",
        "${ADMIN_PASSWORD:-§}",
        "db:\n  password: §\n  port: 1",
        "- name: SMTP_PASSWORD\n  value: §\n",
        "<login><password>§</password></login>",
        "<add key=\"ApiKey\" value=\"§\"/>",
        "Server=db;Password=§;User Id=sa",
        "{\\\"password\\\": \\\"§\\\"}",
        "ALTER ROLE app PASSWORD '§';",
    ];
    assert_masked("Wq3v81zRt", &texts);
    assert_masked("marigolds", &texts);
}

#[test]
fn a_secret_is_masked_after_a_label_in_a_note() {
    assert_masked(
        "Wq3v81zRt",
        &[
            "**Password:** §",
            "- **Token**: `§`",
            "passphrase：§",
            "Password (staging): §",
            "<b>Password:</b> §",
            "| db password | § |",
            "공유기 비밀번호는 §입니다",
            "API 키: §",
            "The password for the NAS is §.",
            "Client secret:\n§\n",
        ],
    );
}

#[test]
fn a_secret_is_masked_on_a_command_line_and_in_pgpass_and_netrc() {
    let texts = [
        "backup --password § --all",
        "curl -sS \\\n  -u mina:§ https://example.com",
        "curl --user 'mina:§' https://example.com",
        "mysqldump -uroot -p§ shop",
        "sshpass -p '§' ssh nas",
        "docker login -u ci -p § example.com",
        "redis-cli -a § ping",
        "unzip -P § scans.zip",
        "echo § | sudo -S true",
        "localhost:5432:*:mina:§\n",
        "     2→*:*:shop:app:§",
        "machine example.com login mina password §",
        "machine example.com\n  login mina\n  password §\n",
        "https://mina:§@example.com?to=omar@example.com",
    ];
    assert_masked("Wq3v81zRt", &texts);
    assert_masked("marigolds", &texts);
}

#[test]
fn colour_codes_hide_no_secret() {
    let token = format!("ghp_{}", "Fake0".repeat(8));
    assert_masked(&token, &["\x1b[1;32m§\x1b[0m", "got\x1b[31m§", "\"\\u001b[33m§\\u001b[0m\""]);
    assert_masked(&token.replace("ghp_", "ghp_\x1b[m\x1b[K"), &["\x1b[01;31m\x1b[K§ is set"]);
    assert_masked("marigolds", &["\x1b[34m\"password\"\x1b[0m: \x1b[32m\"§\"\x1b[0m"]);
}

#[test]
fn a_private_key_is_masked_when_cut_off_at_either_end_or_behind_line_numbers() {
    let line = "Fake0".repeat(12);
    let (begin, end) = ("-----BEGIN EC PRIVATE KEY-----", "-----END EC PRIVATE KEY-----");
    for gap in ["\n     2→", "\n     2\t", "\n2: ", "\nkeys/a.pem-2-", "\n+", "\nweb-1  | ", "\\n\" +\n  \""]
    {
        assert_masked(&format!("{begin}{gap}{line}{gap}{line}"), &["1 §\nThat is all of it."]);
    }
    assert_masked(&format!("{line}\n 8 | {line}\n 9 | Fake==\n10 | {end}"), &[" 7 | §\ndone"]);
}

#[test]
fn tokens_of_many_vendors_are_masked_whatever_their_length() {
    for prefix in
        ["glrt-", "hvs.", "dapi", "r8_", "ntn_", "lin_api_", "sb_secret_", "dckr_pat_", "ATATT3", "glc_"]
    {
        assert_masked(&format!("{prefix}{}", "Fake0".repeat(8)), &["try § first"]);
    }
    let long = "Fake0".repeat(500);
    assert_masked(&format!("ghp_{long}"), &["try § first"]);
    assert_masked(&long, &["session_token: § and more", "{\"api_key\": \"§\"}", "mysql -p§ shop"]);
}

#[test]
fn what_refers_to_a_secret_survives() {
    let space = Memory::ephemeral(Config::new("")).unwrap().space("default");
    for text in [
        "SMTP_PASSWORD=$SMTP_PASS2 API_KEY=${KEY_2} TOKEN=%TOKEN2% password: \"{{ vault_pw1 }}\"",
        "password: $dbPass2, API_KEY=$(cat key2.txt), password = f\"{prefix}2024\"",
        "PWD=/home/mina2/work OLDPWD=/srv/app1 PASSWORD_FILE=/run/secrets/db1 private_key: ~/.ssh/id_ed25519",
        "signing_key: Ed448PrivateKey, secret: Base64String, private_key: ec.Secp256k1Key, token: &[f32]",
        "password: SecretStr\npassword: Optional[str] = None\napi_key: string;\npassword: password\n",
        "API_KEY=config(\"API_KEY\") SECRET_KEY=os.environ[\"KEY2\"] DB_PASSWORD=settings.DB_PASSWORD",
        "connect(password=password2, token=self.token_v2, api_key=keys[0], secret=new_secret2)",
        "password = input(\"Password: \") + getpass(\"again\"); secret = hashlib.sha256(seed).digest()",
        "git switch sk-1042-add-oauth2-to-the-login-page && echo $npm_config_user_agent_v2",
        "http://localhost:8080?to=mina@example.com and http://127.0.0.1:3000#mina@home",
        "docker run -u 1000:1000 --name mysql -p3306:3306 mysql; mysql -u root -p shop; ssh -p2222 nas",
        "Use --password to give it, or --password-file pw1.txt. The token is base64-encoded.",
        "\"password\": \"Enter your password\", CLIENT_SECRET = \"client_secret\", \"token_type\": \"oauth2\"",
        "key: 9fceb02d0ae598e95dc970b74767f19372d61af8, cache_key = \"Wq3v81zRtWq3v81zRtWq3v81zRt\"",
        "BEGIN = \"-----BEGIN PRIVATE KEY-----\"\nEND = \"-----END PRIVATE KEY-----\"",
        "비밀번호는 내 생일이야. 암호화: AES256GCM, 쿠키: chocolate2",
    ] {
        assert_eq!(stored(&space, text), text);
    }
}

#[test]
fn a_rule_of_the_users_may_give_names_prefixes_and_what_comes_before() {
    let rules =
        "[door]\nnames = door_code\ncheck = literal\n[ours]\nprefixes = acme_\n[ours]\nafter = unlock -k +";
    let space = Memory::ephemeral(Config::new("").masking(rules)).unwrap().space("default");
    assert_eq!(
        stored(&space, "doorCode: 4412, acme_0123456789abcdef, unlock -k 'two words'"),
        "doorCode: [masked:door], [masked:ours], unlock -k '[masked:ours]'"
    );
}

/// `running` has written before `other`, another process, changes the rules.
fn new_rules_hold_at_once(running: &Memory, other: &Memory) {
    let space = running.space("default");
    assert_eq!(stored(&space, "B-12 C-34"), "B-12 C-34");
    other.set_masking_rules("[badge]\npattern = B-[0-9]+").expect("good rules");
    assert_eq!(stored(&space, "B-12 C-34"), "[masked:badge] C-34");
    other.set_masking_rules("[badge]\npattern = C-[0-9]+").expect("good rules");
    space.import_from("a.jsonl", &b"{\"text\": \"B-56 C-78\"}"[..], &Default::default()).expect("an import");
    assert!(exported(&space).concat().contains("B-56 [masked:badge]"));
}

#[test]
fn a_running_process_obeys_new_rules_in_a_folder_at_once() {
    let scratch = Scratch::new();
    new_rules_hold_at_once(&scratch.memory, &scratch.reopen());
    let file = scratch.store().join("masking.rules");
    std::fs::write(&file, "[badge]\npattern = (").unwrap();
    assert!(scratch.space().add(NewEntry::new("D-90")).unwrap_err().to_string().contains("masking.rules"));
    std::fs::write(&file, "[badge]\npattern = D-[0-9]+").unwrap();
    assert_eq!(stored(&scratch.space(), "D-90"), "[masked:badge]");
}

#[test]
fn a_running_process_obeys_new_rules_in_postgresql_at_once() {
    let Some(database) = Database::start() else { return };
    let open = || Memory::open(Config::new(database.url())).unwrap();
    new_rules_hold_at_once(&open(), &open());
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
