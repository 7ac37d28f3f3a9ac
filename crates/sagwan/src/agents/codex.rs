//! Codex: the MCP server in `config.toml`.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde_json::Value;
use toml_edit::{Array, DocumentMut, Item, Table, value};

use super::{Agent, Launch, NAME, Wanted, moved_home, replaces_server, server_in};
use crate::finding::Finding;
use crate::folders;
use crate::settings::{self, Change, Edit};

const SERVERS: &str = "mcp_servers";
const CONFIG_HOME: &str = "XDG_CONFIG_HOME";
const INVALID: &str = "it is not valid TOML: fix it, and run this again";

/// Codex gives a server only the variables that are listed. These choose the store, the model and their folders,
/// and where the exclusions are.
const PASSED_ON: [&str; 10] = [
    "SAGWAN_CEILING",
    "SAGWAN_MODEL",
    "SAGWAN_MODEL_DIR",
    "SAGWAN_MODEL_KEY",
    "SAGWAN_RERANKER",
    "HF_ENDPOINT",
    "HF_HUB_OFFLINE",
    "XDG_CACHE_HOME",
    CONFIG_HOME,
    "XDG_DATA_HOME",
];

pub fn home() -> Result<PathBuf> {
    moved_home("CODEX_HOME")?.map_or_else(|| Ok(folders::home()?.join(".codex")), Ok)
}

fn file() -> Result<PathBuf> {
    Ok(home()?.join("config.toml"))
}

pub fn changes(wanted: Option<&Wanted>) -> Result<Vec<Change>> {
    let add = wanted.map(|wanted| |text: &mut String| add(text, wanted));
    Ok(vec![Change::reversible(file()?, add.as_ref().map(|add| add as Edit<'_>), &remove)?])
}

pub fn launch() -> Result<Option<Launch>> {
    Ok(server_in(&stored_setting()?))
}

fn stored_setting() -> Result<Value> {
    let file = file()?;
    setting(&settings::read(&file)?.unwrap_or_default()).with_context(|| file.display().to_string())
}

fn setting(text: &str) -> Result<Value> {
    // toml_edit's own message quotes the line, which may hold a key.
    let whole: Value = toml_edit::de::from_str(text).map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        anyhow::anyhow!("{} on line {}", error.message(), before.matches('\n').count() + 1).context(INVALID)
    })?;
    Ok(whole[SERVERS][NAME].clone())
}

fn add(text: &mut String, wanted: &Wanted) -> Result<Vec<String>> {
    let server = wanted.launch.running(["mcp"]);
    let old = setting(text)?;
    let misses_exclusions = server_in(&old).is_some()
        && old["env_vars"].as_array().is_some_and(|names| names.iter().all(|name| name != CONFIG_HOME));
    if !replaces_server(&server, &old) && !misses_exclusions {
        return Ok(Vec::new());
    }
    // A new table is written out by hand at the end, so that no comment changes its place.
    let appended = format!("{text}{}[{SERVERS}.{NAME}]\n", if text.is_empty() { "" } else { "\n" });
    let mut document: DocumentMut = appended.parse().or_else(|_| text.parse()).context(INVALID)?;
    let servers = document.get_mut(SERVERS).and_then(Item::as_table_like_mut);
    let servers = servers.with_context(|| format!("{SERVERS} is not a table: fix it, and run this again"))?;
    if !servers.contains_key(NAME) {
        servers.insert(NAME, Item::Table(Table::new()));
    }
    let table = servers.get_mut(NAME).and_then(Item::as_table_like_mut).context(INVALID)?;
    table.insert("command", value(&server.program));
    table.insert("args", value(Array::from_iter(&server.arguments)));
    if !table.contains_key("env_vars") {
        table.insert("env_vars", value(Array::from_iter(PASSED_ON)));
    }
    if let Some(names) = table.get_mut("env_vars").and_then(Item::as_array_mut).filter(|_| misses_exclusions)
    {
        names.push(CONFIG_HOME);
    }
    *text = document.to_string();
    Ok(vec![format!("as the MCP server {NAME}, run: {}", server.shown())])
}

fn remove(text: &mut String) -> Result<Vec<String>> {
    if server_in(&setting(text)?).is_none() {
        return Ok(Vec::new());
    }
    let mut document: DocumentMut = text.parse().context(INVALID)?;
    let removed =
        document.get_mut(SERVERS).and_then(Item::as_table_like_mut).and_then(|all| all.remove(NAME));
    // toml_edit counts the comments above a table as part of it, but they are the user's.
    let above = removed.as_ref().and_then(Item::as_table).and_then(|table| table.decor().prefix()?.as_str());
    let comments = above.and_then(|above| above.strip_suffix('\n').filter(|_| above.contains('#')));
    *text = format!("{document}{}", comments.unwrap_or_default());
    Ok(vec![format!("remove the MCP server {NAME}")])
}

pub fn check() -> Result<Vec<Finding>> {
    let (file, setting) = (file()?, stored_setting()?);
    if setting["enabled"] == false {
        let advice = format!("take `enabled = false` out of {}", file.display());
        return Ok(vec![Finding::new("codex mcp", crate::finding::Status::Off, "switched off", advice)]);
    }
    Ok(Vec::from_iter(Agent::Codex.check_server(&setting)))
}
