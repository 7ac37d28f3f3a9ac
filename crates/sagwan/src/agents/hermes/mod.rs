//! Hermes: a plugin that calls this program, and its name in `config.yaml`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde_json::{Value, json};

use super::{Agent, Launch, NAME, Wanted, moved_home};
use crate::finding::{Finding, Status};
use crate::folders;
use crate::settings::{self, Change, Edit, yaml};

const CODE: &str = include_str!("provider.py");
const MANIFEST: &str = concat!(include_str!("plugin.yaml"), "version: ", env!("CARGO_PKG_VERSION"), "\n");
/// The plugin's settings: `command` and `args`, and the provider that it `replaced`.
const SETTINGS: &str = "sagwan.json";

pub fn home() -> Result<PathBuf> {
    let usual = || match directories::BaseDirs::new().filter(|_| cfg!(windows)) {
        Some(folders) => Ok(folders.data_local_dir().join("hermes")),
        None => Ok(folders::home()?.join(".hermes")),
    };
    moved_home("HERMES_HOME")?.map_or_else(usual, Ok)
}

fn plugin() -> Result<PathBuf> {
    Ok(home()?.join("plugins").join(NAME))
}

fn provider(config: &Path) -> Result<Option<String>> {
    let text = settings::read(config)?.unwrap_or_default();
    yaml::get(&text, "memory", "provider").with_context(|| config.display().to_string())
}

/// Settings that cannot be read count as none, so that `setup` can write them anew.
fn plugin_settings() -> Result<Value> {
    let text = settings::read(&plugin()?.join(SETTINGS))?.unwrap_or_default();
    Ok(serde_json::from_str(&text).ok().filter(Value::is_object).unwrap_or_default())
}

pub fn launch() -> Result<Option<Launch>> {
    Ok(Launch::in_setting(&plugin_settings()?))
}

pub fn changes(wanted: Option<&Wanted>) -> Result<Vec<Change>> {
    let (config, mut own) = (home()?.join("config.yaml"), plugin_settings()?);
    let current = provider(&config)?;
    if current.as_deref() != Some(NAME) {
        own["replaced"] = json!(current);
    }
    let replaced = own["replaced"].as_str().map(str::to_owned);
    let choose = |text: &mut String, is_on: bool| {
        if is_on == (yaml::get(text, "memory", "provider")?.as_deref() == Some(NAME)) {
            return Ok(Vec::new());
        }
        yaml::set(text, "memory", "provider", if is_on { Some(NAME) } else { replaced.as_deref() })?;
        Ok(vec![match (is_on, &replaced) {
            (true, None) => format!("set memory.provider to {NAME}"),
            (true, Some(other)) => format!("set memory.provider to {NAME}, in place of {other}"),
            (false, None) => "remove memory.provider".to_owned(),
            (false, Some(other)) => format!("set memory.provider back to {other}"),
        }])
    };
    let add: Edit<'_> = &|text| choose(text, true);
    let choice = Change::reversible(config, wanted.map(|_| add), &|text| choose(text, false))?;

    let mut runs = String::new();
    if let Some(Wanted { launch, .. }) = wanted {
        (own["command"], own["args"]) = (json!(launch.program), json!(launch.arguments));
        runs = format!("have the plugin run: {}", launch.shown());
    }
    let own = format!("{own:#}\n");
    let mut changes = Vec::new();
    for (name, content, purpose) in [
        ("__init__.py", CODE, "write the plugin"),
        ("plugin.yaml", MANIFEST, "write the plugin's description"),
        (SETTINGS, &own, &runs),
    ] {
        let (content, purpose) = if wanted.is_some() { (content, purpose) } else { ("", "remove the file") };
        changes.push(Change::plan(plugin()?.join(name), &|text| {
            let is_new = std::mem::replace(text, content.to_owned()) != content;
            Ok(Vec::from_iter(is_new.then(|| purpose.to_owned())))
        })?);
    }
    // The settings never name a plugin that is not there.
    changes.insert(if wanted.is_some() { changes.len() } else { 0 }, choice);
    Ok(changes)
}

/// A folder that holds anything of the user's stays.
pub fn remove_plugin_folder() -> Result<()> {
    let plugin = plugin()?;
    let _ = fs::remove_dir_all(plugin.join("__pycache__"));
    let _ = fs::remove_dir(plugin);
    Ok(())
}

pub fn check() -> Result<Vec<Finding>> {
    const CHECK: &str = "hermes plugin";
    if provider(&home()?.join("config.yaml"))?.as_deref() != Some(NAME) {
        return Ok(Vec::new());
    }
    let code = settings::read(&plugin()?.join("__init__.py"))?;
    let (Some(code), Some(launch)) = (code, launch()?) else {
        return Ok(vec![
            Agent::Hermes.broken(CHECK, format!("files are missing from {}", plugin()?.display())),
        ]);
    };
    let mut finding = Agent::Hermes.check_launch(CHECK, &launch.running(["stats"]));
    if finding.status == Status::Ok {
        let stale = Agent::Hermes.broken(CHECK, "it is from another version of Sagwan");
        finding = match code == CODE {
            true => Finding::ok(CHECK, launch.shown()),
            false => Finding { status: Status::Warning, ..stale },
        };
    }
    Ok(vec![finding])
}
