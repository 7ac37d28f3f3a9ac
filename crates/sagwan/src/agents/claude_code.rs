//! Claude Code: hooks in `settings.json`, and the MCP server in `.claude.json`.

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use serde_json::{Value, json};

use super::{Agent, Launch, NAME, Wanted, moved_home, replaces_server, server_in};
use crate::finding::{Finding, Status};
use crate::folders;
use crate::hook::event::Kind;
use crate::settings::{self, Change, Edit, json};

const HOME_VARIABLE: &str = "CLAUDE_CONFIG_DIR";
const SERVER: [&str; 2] = ["mcpServers", NAME];
/// Claude Code's own limit is this much later than the hook's deadline, to allow for a slow start.
const GRACE_SECONDS: u32 = 6;

pub fn home() -> Result<PathBuf> {
    moved_home(HOME_VARIABLE)?.map_or_else(|| Ok(folders::home()?.join(".claude")), Ok)
}

fn hooks_file() -> Result<PathBuf> {
    Ok(home()?.join("settings.json"))
}

fn servers_file() -> Result<PathBuf> {
    Ok(moved_home(HOME_VARIABLE)?.map_or_else(folders::home, Ok)?.join(".claude.json"))
}

pub fn changes(wanted: Option<&Wanted>) -> Result<Vec<Change>> {
    let hooks = wanted.map(|wanted| |text: &mut String| add_hooks(text, wanted));
    let server = wanted.map(|wanted| |text: &mut String| add_server(text, wanted));
    Ok(vec![
        Change::reversible(hooks_file()?, hooks.as_ref().map(|add| add as Edit<'_>), &remove_hooks)?,
        Change::reversible(servers_file()?, server.as_ref().map(|add| add as Edit<'_>), &remove_server)?,
    ])
}

/// The hook's command, which has all the options; else the server's.
pub fn launch() -> Result<Option<Launch>> {
    let file = hooks_file()?;
    let text = settings::read(&file)?.unwrap_or_default();
    for event in Kind::ALL.map(Kind::name) {
        if let Some(hook) = installed(&text, &event).with_context(|| file.display().to_string())?.pop() {
            return Ok(Some(hook.launch));
        }
    }
    Ok(server_in(&server_setting()?))
}

fn server_setting() -> Result<Value> {
    let file = servers_file()?;
    json::get(&settings::read(&file)?.unwrap_or_default(), &SERVER)
        .with_context(|| file.display().to_string())
}

/// One of Sagwan's hooks in the settings.
struct Installed {
    group: String,
    index: String,
    is_alone: bool,
    setting: Value,
    launch: Launch,
}

fn installed(text: &str, event: &str) -> Result<Vec<Installed>> {
    let mut found = Vec::new();
    for (group, hooks) in json::get(text, &["hooks", event])?.as_array().into_iter().flatten().enumerate() {
        let hooks = hooks["hooks"].as_array().map_or(&[][..], Vec::as_slice);
        for (index, setting) in hooks.iter().enumerate() {
            if let Some(launch) = Launch::in_setting(setting).filter(|launch| launch.is_sagwan("hook")) {
                let (group, index, is_alone) = (group.to_string(), index.to_string(), hooks.len() == 1);
                found.push(Installed { group, index, is_alone, setting: setting.clone(), launch });
            }
        }
    }
    Ok(found)
}

fn add_hooks(text: &mut String, wanted: &Wanted) -> Result<Vec<String>> {
    let options = wanted.hook.arguments();
    let words = ["hook", "claude-code"].into_iter().chain(options.iter().map(String::as_str));
    let launch = wanted.launch.running(words);
    let timeout = wanted.hook.deadline().as_secs_f32().ceil() as u32 + GRACE_SECONDS;
    let hook = json!({ "type": "command", "command": launch.for_shell()?, "timeout": timeout });
    let mut changed = Vec::new();
    for event in Kind::ALL.map(Kind::name) {
        let groups = json::get(text, &["hooks", &event])?;
        ensure!(
            groups.is_array() || groups.is_null(),
            "hooks.{event} is not a list: fix it, and run this again"
        );
        let group = json!({ "hooks": [hook] });
        match (installed(text, &event)?.first(), groups.as_array()) {
            (Some(old), _) if old.setting["command"] == hook["command"] => continue,
            (Some(old), _) => json::set(text, &["hooks", &event, &old.group, "hooks", &old.index], &hook)?,
            (None, Some(groups)) => json::set(text, &["hooks", &event, &groups.len().to_string()], &group)?,
            (None, None) => json::set(text, &["hooks", &event], &json!([group]))?,
        }
        changed.push(event);
    }
    let summary = format!("on {}, run: {}", changed.join(", "), launch.shown());
    Ok(Vec::from_iter((!changed.is_empty()).then_some(summary)))
}

fn remove_hooks(text: &mut String) -> Result<Vec<String>> {
    let mut changed = Vec::new();
    for event in json::get(text, &["hooks"])?.as_object().into_iter().flat_map(|events| events.keys()) {
        while let Some(hook) = installed(text, event)?.pop() {
            let path = ["hooks", event, &hook.group, "hooks", &hook.index];
            json::remove(text, if hook.is_alone { &path[..3] } else { &path })?;
            changed.push(event.clone());
        }
    }
    let summary = format!("remove Sagwan's hook from {}", changed.join(", "));
    Ok(Vec::from_iter((!changed.is_empty()).then_some(summary)))
}

fn add_server(text: &mut String, wanted: &Wanted) -> Result<Vec<String>> {
    let (server, mut setting) = (wanted.launch.running(["mcp"]), json::get(text, &SERVER)?);
    if !replaces_server(&server, &setting) {
        return Ok(Vec::new());
    }
    setting["type"] = json!("stdio");
    (setting["command"], setting["args"]) = (json!(server.program), json!(server.arguments));
    json::set(text, &SERVER, &setting)?;
    Ok(vec![format!("as the MCP server {NAME}, run: {}", server.shown())])
}

fn remove_server(text: &mut String) -> Result<Vec<String>> {
    if server_in(&json::get(text, &SERVER)?).is_none() {
        return Ok(Vec::new());
    }
    json::remove(text, &SERVER)?;
    Ok(vec![format!("remove the MCP server {NAME}")])
}

pub fn check() -> Result<Vec<Finding>> {
    let hooks_file = hooks_file()?;
    let hooks = check_hooks(&settings::read(&hooks_file)?.unwrap_or_default());
    let hooks = hooks.with_context(|| hooks_file.display().to_string())?;
    let server = Agent::ClaudeCode.check_server(&server_setting()?);
    let missing =
        |check, detail| Finding::new(check, Status::Warning, detail, "run `sagwan setup claude-code`");
    Ok(match (hooks, server) {
        (None, None) => Vec::new(),
        (hooks, server) => vec![
            hooks.unwrap_or_else(|| missing("claude-code hooks", "none, so no conversation is stored")),
            server
                .unwrap_or_else(|| missing("claude-code mcp", "none, so the agent cannot search its memory")),
        ],
    })
}

fn check_hooks(text: &str) -> Result<Option<Finding>> {
    const CHECK: &str = "claude-code hooks";
    let (mut findings, mut missing) = (Vec::new(), Vec::new());
    for event in Kind::ALL.map(Kind::name) {
        let hooks = installed(text, &event)?;
        findings.extend(hooks.iter().map(|hook| Agent::ClaudeCode.check_launch(CHECK, &hook.launch)));
        missing.extend(hooks.is_empty().then_some(event));
    }
    let Some(worst) = findings.into_iter().max_by_key(|finding| finding.status == Status::Broken) else {
        return Ok(None);
    };
    Ok(Some(if json::get(text, &["disableAllHooks"])? == true {
        let advice = format!("take disableAllHooks out of {}", hooks_file()?.display());
        Finding::new(CHECK, Status::Broken, "all hooks are switched off", advice)
    } else if missing.is_empty() {
        worst
    } else {
        Agent::ClaudeCode.broken(CHECK, format!("there is none on {}", missing.join(", ")))
    }))
}
