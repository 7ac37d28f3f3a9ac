//! `doctor`.

use std::fs;

use crate::conversation::finding;
use crate::scratch::Scratch;

fn assert_broken(scratch: &Scratch, check: &str, cause: &str) {
    let found = finding(scratch, check);
    assert!(found["status"] == "broken" && found["detail"].to_string().contains(cause), "{found}");
}

#[test]
fn a_new_installation_is_sound_and_stays_untouched() {
    let scratch = Scratch::new();
    assert!(scratch.ok(&["doctor"]).contains("sagwan setup claude-code"));
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 0);
}

#[test]
fn a_damaged_or_newer_store_and_faulty_masking_rules_are_found() {
    let scratch = Scratch::new();
    scratch.ok(&["add", "I row."]);
    assert_eq!(finding(&scratch, "caches")["status"], "ok");
    let rules = scratch.file("store/masking.rules", "nonsense (");
    assert_broken(&scratch, "store", "masking.rules");
    fs::remove_file(rules).unwrap();
    let database = rusqlite::Connection::open(scratch.path("store/ledger.db")).unwrap();
    database.pragma_update(None, "user_version", 999).unwrap();
    drop(database);
    assert_broken(&scratch, "store", "newer version");
    scratch.file("store/ledger.db", "not a database, but long enough to be taken for one");
    assert_broken(&scratch, "store", "damaged");
    let detail = finding(&scratch, "store")["detail"].take();
    assert_eq!(scratch.fails(&["stats"]), format!("error: {}\n", detail.as_str().unwrap()));
}

#[test]
fn a_cache_folder_that_cannot_be_written_is_found() {
    let scratch = Scratch::new();
    scratch.ok(&["add", "I row."]);
    scratch.file("store/cache", "a file in the way");
    assert_broken(&scratch, "caches", "cannot write");
}

#[test]
fn a_missing_model_is_a_fault_only_if_it_was_named() {
    let scratch = Scratch::new();
    for (model, is_sound) in [("", true), ("./gone", false)] {
        let mut command = scratch.command(&["doctor"]);
        let output = command.env("SAGWAN_MODEL", model).env("HF_HUB_OFFLINE", "1").output().unwrap();
        assert_eq!(output.status.success(), is_sound);
        assert!(String::from_utf8_lossy(&output.stdout).contains("sagwan download"));
    }
}

#[test]
fn settings_that_went_wrong_are_found_and_setup_fixes_them() {
    let program = env!("CARGO_BIN_EXE_sagwan");
    for (agent, name, old, new, check, cause) in [
        ("claude-code", ".claude/settings.json", program, "/gone/sagwan", "claude-code hooks", "no program"),
        ("claude-code", ".claude/settings.json", "\"Stop\"", "\"Halt\"", "claude-code hooks", "none on Stop"),
        ("claude-code", ".claude/settings.json", "--store", "--shop", "claude-code hooks", "--shop"),
        ("claude-code", ".claude.json", program, "/gone/sagwan", "claude-code mcp", "no program"),
        ("codex", ".codex/config.toml", program, "/gone/sagwan", "codex mcp", "no program"),
        (
            "hermes",
            ".hermes/plugins/sagwan/sagwan.json",
            program,
            "/gone/sagwan",
            "hermes plugin",
            "no program",
        ),
    ] {
        let scratch = Scratch::new();
        scratch.ok(&["setup", agent, "--yes"]);
        scratch.file(name, fs::read_to_string(scratch.path(name)).unwrap().replace(old, new));
        assert_broken(&scratch, check, cause);
        scratch.ok(&["setup", agent, "--yes"]);
        assert_eq!(finding(&scratch, check)["status"], "ok");
    }
}
