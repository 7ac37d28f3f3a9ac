//! The agents that Sagwan plugs into: where each keeps its settings, what Sagwan adds there, and how to tell
//! that it is still right.

mod claude_code;
mod codex;
mod earlier;
mod hermes;
mod launch;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use sagwan_core::ImportFormat;
use serde::Serialize;
use serde_json::Value;

use crate::environment::variable;
use crate::finding::{Finding, Status};
use crate::output::describe;
use crate::settings::Change;
use crate::{folders, hook};
pub use earlier::{Earlier, Kept};
pub use launch::{Launch, has_password, without_password};

/// The name of Sagwan's server or plugin in an agent's settings.
const NAME: &str = "sagwan";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Agent {
    ClaudeCode,
    Codex,
    Hermes,
}

/// What to put in an agent's settings.
pub struct Wanted {
    /// The store's URL, if it has a password.
    pub secret_url: Option<String>,
    pub launch: Launch,
    pub hook: hook::Options,
}

impl Agent {
    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::Codex => "codex",
            Self::Hermes => "hermes",
        }
    }

    /// The changes that install `wanted`, or with `None` take Sagwan out.
    pub fn changes(self, wanted: Option<&Wanted>) -> Result<Vec<Change>> {
        let mut changes = match self {
            Self::ClaudeCode => claude_code::changes(wanted),
            Self::Codex => codex::changes(wanted),
            Self::Hermes => hermes::changes(wanted),
        }?;
        let url = wanted.and_then(|wanted| wanted.secret_url.as_ref()).map(|url| format!("{url}\n"));
        let keep_url = |text: &mut String| {
            *text = url.clone().unwrap_or_default();
            let what = if url.is_some() { "keep the store's URL, readable by you alone" } else { "remove" };
            Ok(vec![what.to_owned()])
        };
        changes.insert(0, Change::plan(self.url_file()?, &keep_url)?);
        changes.retain(|change| !change.is_empty());
        Ok(changes)
    }

    /// The command that an earlier `setup` put in its settings.
    pub fn installed(self) -> Result<Option<Launch>> {
        match self {
            Self::ClaudeCode => claude_code::launch(),
            Self::Codex => codex::launch(),
            Self::Hermes => hermes::launch(),
        }
    }

    /// Where a store's URL with a password is kept. An agent's settings get shared and committed, and its
    /// commands show in the list of processes.
    pub fn url_file(self) -> Result<PathBuf> {
        let home = match self {
            Self::ClaudeCode => claude_code::home(),
            Self::Codex => codex::home(),
            Self::Hermes => hermes::home(),
        }?;
        let profile = folders::digest(home.as_os_str().as_encoded_bytes());
        Ok(folders::config()?.join(format!("{}-{profile:.8}.url", self.name())))
    }

    /// Removes what the agent made of Sagwan's files.
    pub fn clean_up(self) -> Result<()> {
        if self == Self::Hermes { hermes::remove_plugin_folder() } else { Ok(()) }
    }

    /// The folders that hold its past conversations, if there are any, and their format.
    pub fn history(self) -> Result<Option<(Vec<PathBuf>, ImportFormat)>> {
        let (mut folders, format) = match self {
            Self::ClaudeCode => (vec![claude_code::home()?.join("projects")], ImportFormat::ClaudeCode),
            Self::Codex => {
                let home = codex::home()?;
                (vec![home.join("sessions"), home.join("archived_sessions")], ImportFormat::Codex)
            }
            Self::Hermes => return Ok(None),
        };
        folders.retain(|folder| holds_transcript(folder));
        Ok((!folders.is_empty()).then_some((folders, format)))
    }

    pub fn check(self) -> Vec<Finding> {
        let findings = match self {
            Self::ClaudeCode => claude_code::check(),
            Self::Codex => codex::check(),
            Self::Hermes => hermes::check(),
        };
        let name = self.name();
        match findings {
            Ok(findings) if findings.is_empty() => {
                vec![Finding::new(name, Status::Off, "not set up", format!("run `sagwan setup {name}`"))]
            }
            Ok(findings) => findings,
            Err(error) => vec![Finding::broken(name, &error, "fix that file, or move it aside")],
        }
    }

    fn broken(self, check: &str, fault: impl std::fmt::Display) -> Finding {
        let advice = format!("run `sagwan setup {}` again", self.name());
        Finding::new(check, Status::Broken, fault, advice)
    }

    fn check_launch(self, check: &str, launch: &Launch) -> Finding {
        launch.check().map_or_else(
            |fault| self.broken(check, describe(&fault)),
            |()| Finding::ok(check, launch.shown()),
        )
    }

    fn check_server(self, setting: &Value) -> Option<Finding> {
        let check = format!("{} mcp", self.name());
        let own = || Finding::ok(&check, "a setting of your own, which is not checked");
        (!setting.is_null())
            .then(|| server_in(setting).map_or_else(own, |ours| self.check_launch(&check, &ours)))
    }
}

/// Claude Code deletes old transcripts, and leaves their folders.
fn holds_transcript(folder: &Path) -> bool {
    folder.read_dir().into_iter().flatten().flatten().any(|file| match file.file_type() {
        Ok(kind) if kind.is_dir() => holds_transcript(&file.path()),
        _ => file.file_name().to_string_lossy().trim_end_matches(".zst").ends_with(".jsonl"),
    })
}

/// What an MCP server's setting starts, if that is Sagwan on stdio.
fn server_in(setting: &Value) -> Option<Launch> {
    Launch::in_setting(setting).filter(|launch| launch.is_sagwan("mcp"))
}

/// Whether `server` is to be written over `setting`. One that the user pointed elsewhere, as at a URL, stays.
fn replaces_server(server: &Launch, setting: &Value) -> bool {
    setting.is_null() || server_in(setting).is_some_and(|old| old != *server)
}

/// The folder that an environment variable moves an agent's settings to.
fn moved_home(name: &str) -> Result<Option<PathBuf>> {
    let Some(folder) = variable(name)? else { return Ok(None) };
    Ok(Some(std::path::absolute(folders::expanded(folder.as_ref())?)?))
}
