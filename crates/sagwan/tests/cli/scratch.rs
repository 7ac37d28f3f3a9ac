//! A scratch folder with a store in it, and the binary pointed there.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().expect("a scratch folder"))
    }

    /// A path in the scratch folder, which is also the working folder of every command.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn store(&self) -> PathBuf {
        self.path("store")
    }

    /// Writes a file, which commands can then name by `name`.
    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), content).expect("a scratch file");
        self.path(name)
    }

    /// The binary on this store: in UTC, with keywords alone, and with none of the caller's settings.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sagwan"));
        command.args(args).current_dir(self.0.path()).stdin(Stdio::null()).env_clear();
        command.env("HOME", self.0.path()).env("TZ", "UTC");
        command.env("SAGWAN_STORE", self.store()).env("SAGWAN_MODEL", "none");
        command
    }

    pub fn run(&self, args: &[&str]) -> Output {
        self.command(args).output().expect("the binary runs")
    }

    /// Runs a command with `input` on its stdin.
    pub fn pipe(&self, args: &[&str], input: impl AsRef<[u8]>) -> Output {
        let mut command = self.command(args);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().expect("the binary runs");
        let (mut stdin, input) = (child.stdin.take().expect("a pipe"), input.as_ref());
        std::thread::scope(|threads| {
            // A command may refuse its input before it has read it all.
            threads.spawn(move || stdin.write_all(input).ok());
            child.wait_with_output().expect("the binary ends")
        })
    }

    /// The stdout of a command that must succeed.
    pub fn ok(&self, args: &[&str]) -> String {
        succeeded(self.run(args))
    }

    /// The result of a command that must succeed, run with `--json`.
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[&["--json"], args].concat())).expect("stdout is JSON")
    }

    /// The stderr of a command that must fail.
    pub fn fails(&self, args: &[&str]) -> String {
        failed(self.run(args))
    }
}

/// The stdout of a run that must have succeeded.
pub fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).expect("stdout is UTF-8")
}

/// The stderr of a run that must have failed, and not by a panic or a signal.
pub fn failed(output: Output) -> String {
    let stderr = String::from_utf8(output.stderr).expect("stderr is UTF-8");
    assert!(matches!(output.status.code(), Some(1 | 2)), "{}: {stderr}", output.status);
    stderr
}
