//! The outcome of the hook's latest runs. A hook never fails aloud, so `doctor` reads this. It is kept
//! outside the store, which may be the thing that failed.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{folders, settings};

/// Past this, the older half goes.
const MOST_BYTES: u64 = 64 << 10;
const LONGEST_FAILURE: usize = 500;

#[derive(Serialize, Deserialize)]
pub struct Run {
    pub at: Timestamp,
    /// `None` if the event could not be read.
    pub event: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
}

pub fn file() -> Result<PathBuf> {
    Ok(folders::state()?.join("hook.jsonl"))
}

/// Where the last consolidation that a hook started wrote its errors.
pub fn consolidation_log() -> Result<PathBuf> {
    Ok(folders::state()?.join("consolidate.log"))
}

pub fn record(event: Option<String>, failure: Option<&str>) -> Result<()> {
    let failure = failure.map(|text| text[..text.floor_char_boundary(LONGEST_FAILURE)].to_owned());
    let line = serde_json::to_string(&Run { at: Timestamp::now(), event, failure })? + "\n";
    let path = file()?;
    folders::create(&folders::state()?)?;
    let mut journal = File::options().create(true).append(true).open(&path)?;
    journal.write_all(line.as_bytes())?;
    if journal.metadata()?.len() > MOST_BYTES {
        let text = String::from_utf8_lossy(&fs::read(&path)?).into_owned();
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        settings::replace(&path, &lines[lines.len() / 2..].concat())?;
    }
    Ok(())
}

/// The runs, oldest first.
pub fn runs() -> Vec<Run> {
    let bytes = file().ok().and_then(|path| fs::read(path).ok()).unwrap_or_default();
    bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect()
}
