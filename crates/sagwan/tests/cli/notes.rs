//! Notes, where real processes are needed: kills, and a terminal.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use sagwan_core::{Config, Memory, NewClaim, Verb};

use crate::scratch::{Scratch, succeeded};

const WRITE: [&str; 5] = ["notes", "write", "work/memory", "--block", "work/CLAUDE.md"];

fn with_subjects(count: usize) -> Scratch {
    let scratch = Scratch::new();
    let memory = Memory::open(Config::new(scratch.store().to_string_lossy())).expect("the store opens");
    let claims = (0..count).map(|n| NewClaim::new(Verb::Set, format!("Locker {n}"), "word", "heliotrope"));
    memory.space("default").claim_all(claims, "lockers").expect("the claims");
    scratch
}

/// The files at or under `path` that hold the lockers' word.
fn files_with_word(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(children) => children.flatten().flat_map(|child| files_with_word(&child.path())).collect(),
        Err(_) => Vec::from_iter(
            fs::read_to_string(path).is_ok_and(|text| text.contains("heliotrope")).then(|| path.to_owned()),
        ),
    }
}

/// Kills `child` once it is `ready`. Says whether it was still running.
fn kill_when(mut child: Child, mut ready: impl FnMut() -> bool) -> bool {
    while child.try_wait().expect("a child").is_none() && !ready() {}
    child.kill().expect("a child");
    child.wait().expect("a child").code().is_none()
}

#[test]
fn an_erasure_reaches_what_a_killed_write_left() {
    let mut kills = 0;
    for files in [1, 20, 100, 250] {
        let scratch = with_subjects(1500);
        let written = || fs::read_dir(scratch.path("work/memory/subjects")).map_or(0, Iterator::count);
        let child = scratch.command(&WRITE).stdout(Stdio::null()).spawn().unwrap();
        kills += usize::from(kill_when(child, || written() > files));
        assert!(!files_with_word(&scratch.path("work")).is_empty());

        scratch.ok(&["forget", "--batch", "lockers", "--yes"]);
        assert_eq!((files_with_word(&scratch.path("work")), written()), (vec![], 0));
    }
    assert!(kills > 0);
}

#[test]
fn forgetting_all_reaches_the_notes_when_it_is_run_again_after_a_kill() {
    let scratch = with_subjects(3);
    scratch.ok(&WRITE);
    // While the folder is locked, the erasure gets no further than the store.
    let folder = File::open(scratch.path("work/memory")).unwrap();
    folder.lock().unwrap();
    let child = scratch.command(&["forget", "--all", "--yes"]).stdout(Stdio::null()).spawn().unwrap();
    assert!(kill_when(child, || !scratch.ok(&["facts"]).contains("heliotrope")));
    folder.unlock().unwrap();
    assert_eq!(files_with_word(&scratch.path("work")).len(), 5);

    scratch.ok(&["forget", "--all", "--yes"]);
    assert_eq!(files_with_word(&scratch.path("work")), [] as [PathBuf; 0]);
}

/// Runs `notes take` on a terminal of util-linux's `script`, and types `answer`.
#[cfg(target_os = "linux")]
fn take_at_terminal(scratch: &Scratch, answer: &str) -> String {
    let (take, mut script) = (scratch.command(&[]), Command::new("/usr/bin/script"));
    script.args(["-qec", "\"$PROGRAM\" notes take work/memory", "/dev/null"]).current_dir(scratch.path(""));
    script.env_clear().envs(take.get_envs().filter_map(|(name, value)| Some((name, value?))));
    script.env("PROGRAM", take.get_program()).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = script.spawn().expect("script runs");
    let mut keyboard = child.stdin.take().expect("a pipe");
    writeln!(keyboard, "{answer}").expect("script reads");
    succeeded(child.wait_with_output().expect("script ends"))
}

#[cfg(target_os = "linux")]
#[test]
fn edits_are_the_users_only_after_a_yes_at_a_terminal_or_by_the_option() {
    for (how, source) in [("y", "user"), ("n", "agent"), ("pipe", "agent"), ("option", "user")] {
        let scratch = with_subjects(1);
        scratch.ok(&WRITE);
        let file = scratch.path("work/memory/subjects/locker-0.md");
        fs::write(&file, fs::read_to_string(&file).unwrap().replace("- word", "- floor: third\n- word"))
            .unwrap();
        let output = match how {
            "pipe" => succeeded(scratch.pipe(&["notes", "take", "work/memory"], "y\n")),
            "option" => scratch.ok(&["notes", "take", "work/memory", "--source", "user"]),
            answer => take_at_terminal(&scratch, answer),
        };
        assert_eq!(output.contains("Fact: Locker 0 / floor: third"), how.len() == 1, "{output}");
        assert_eq!(scratch.json(&["facts"])["facts"][0]["source"], source, "{how}");
    }
}
