//! No confirmed write is lost: not to other writers, a kill, or a disk that refuses.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Instant;

use crate::scratch::{Scratch, succeeded};

#[test]
fn sixteen_processes_create_one_store_at_once() {
    let scratch = Scratch::new();
    std::thread::scope(|threads| {
        for writer in 0..16 {
            let scratch = &scratch;
            threads.spawn(move || {
                for _ in 0..3 {
                    let id = scratch.ok(&["add", "the same words", "--at", "2025-01-01"]);
                    scratch.ok(&if writer % 8 == 0 { ["forget", id.trim()] } else { ["show", id.trim()] });
                }
            });
        }
    });
    assert_eq!(scratch.json(&["stats"])["entries"], 14 * 3);
}

#[test]
fn four_processes_at_a_time_write_a_thousand_entries_and_the_store_verifies() {
    let scratch = Scratch::new();
    std::thread::scope(|threads| {
        for writer in 0..4 {
            let scratch = &scratch;
            threads
                .spawn(move || (0..250).for_each(|n| drop(scratch.ok(&["add", &format!("{writer}/{n}")]))));
        }
    });
    assert_eq!(scratch.json(&["stats"])["entries"], 1000);
    scratch.ok(&["verify"]);
}

#[test]
fn a_long_text_comes_back_whole_though_the_model_is_gone_and_the_writer_is_killed() {
    let scratch = Scratch::new();
    let text: String = (0..400).map(|n| format!("  line {n}: 가마를 고쳤다\t\r\n")).collect();
    let mut writer = scratch.command(&["add", "-"]);
    writer.env("SAGWAN_MODEL", "./gone").stdin(fs::File::open(scratch.file("text", &text)).unwrap());
    let mut child = writer.stdout(Stdio::piped()).spawn().unwrap();
    let id = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(scratch.json(&["show", &id])["text"], text);
}

#[test]
fn a_kill_at_any_moment_loses_no_confirmed_write_and_a_retry_completes_it() {
    let (scratch, mut random) = (Scratch::new(), fastrand::Rng::with_seed(1));
    let started = Instant::now();
    Scratch::new().ok(&["add", "how long one takes"]);
    let whole = started.elapsed();
    let keys: Vec<String> = (0..200).map(|n| format!("m{n}")).collect();
    let mut confirmed = Vec::new();
    for key in &keys {
        let mut child = scratch.command(&["add", key, "--key", key]).stdout(Stdio::piped()).spawn().unwrap();
        std::thread::sleep(whole.mul_f64(random.f64() * 1.5));
        child.kill().unwrap();
        confirmed.push(!child.wait_with_output().unwrap().stdout.is_empty());
    }
    for (key, confirmed) in keys.iter().zip(confirmed) {
        let again = scratch.json(&["add", key, "--key", key]);
        assert!(!confirmed || again["new"] == false, "{key} was lost");
    }
    assert_eq!(scratch.json(&["stats"])["entries"], keys.len());
}

#[test]
fn reading_a_missing_store_creates_nothing() {
    let scratch = Scratch::new();
    for args in [&["list"][..], &["stats"], &["spaces"], &["export"], &["forget", "--all", "--yes"]] {
        succeeded(scratch.run(args));
    }
    assert!(!scratch.store().exists());
}

#[test]
fn a_damaged_store_is_named_and_left_as_it_is() {
    let scratch = Scratch::new();
    scratch.ok(&["add", "hello"]);
    let file = scratch.file("store/ledger.db", [7; 8192]);
    assert!(scratch.fails(&["add", "more"]).contains("damaged"));
    assert!(scratch.fails(&["list"]).contains("damaged"));
    assert_eq!(fs::read(file).unwrap(), [7; 8192]);
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use crate::scratch::{Scratch, failed, succeeded};

    #[test]
    fn a_store_is_private_and_a_read_only_one_can_still_be_read() {
        const NOBODY: u32 = 65534;
        let scratch = Scratch::new();
        scratch.ok(&["add", "hello"]);
        let (folder, file) = (scratch.store(), scratch.path("store/ledger.db"));
        assert_eq!([&folder, &file].map(|path| fs::metadata(path).unwrap().mode() & 0o777), [0o700, 0o600]);
        // Root ignores modes, so it runs the commands as another user, from a copy that this user can reach.
        let is_root = fs::metadata(&file).unwrap().uid() == 0;
        succeeded(
            Command::new("cp")
                .arg(env!("CARGO_BIN_EXE_sagwan"))
                .arg(scratch.path("sagwan"))
                .output()
                .unwrap(),
        );
        for (path, mode) in [(&scratch.path(""), 0o755), (&folder, 0o555), (&file, 0o444)] {
            fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
        }
        let run = |args: &[&str]| {
            let mut command = Command::new(scratch.path("sagwan"));
            if is_root {
                command.uid(NOBODY);
            }
            command.env_clear().env("SAGWAN_STORE", &folder).args(args).output().unwrap()
        };
        assert!(succeeded(run(&["list"])).contains("hello"));
        assert!(failed(run(&["add", "more"])).contains("permission"));
        fs::set_permissions(&folder, Permissions::from_mode(0o700)).unwrap();
    }

    #[test]
    fn a_write_that_does_not_fit_is_refused_and_harms_nothing() {
        let scratch = Scratch::new();
        scratch.ok(&["add", "hello"]);
        let text = fs::File::open(scratch.file("large.txt", "word ".repeat(400_000))).unwrap();
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "trap '' XFSZ; ulimit -f 400; exec \"$0\" add -", env!("CARGO_BIN_EXE_sagwan")]);
        let output = shell.env_clear().env("SAGWAN_STORE", scratch.store()).stdin(text).output().unwrap();
        assert!(failed(output).contains("disk is full"));
        assert_eq!(scratch.json(&["stats"])["entries"], 1);
    }
}
