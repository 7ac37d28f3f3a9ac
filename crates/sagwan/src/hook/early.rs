//! The turn that an event itself carries. A prompt reaches the transcript only after its event, and some
//! conversations keep no transcript at all.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use sagwan_core::{NewEntry, Source};
use serde_json::Value;

use super::event::{Event, Kind};

/// A longer prompt may hold a paste, and only the transcript says which part that is.
const TYPED_CHARS: usize = 800;
const TYPED_LINES: usize = 3;
const TAIL_BYTES: u64 = 256 << 10;

/// What `event` says that `transcript` does not have, and that need not wait for it.
pub fn turn(event: &Event, transcript: Option<&Path>) -> Option<NewEntry> {
    let session = event.session_id.clone().filter(|id| !id.is_empty() && event.agent_id.is_none())?;
    let (text, source) = match event.kind {
        Kind::UserPromptSubmit => {
            let text = event.request()?;
            let is_typed = text.chars().count() <= TYPED_CHARS && text.lines().count() <= TYPED_LINES;
            // A bare question tells the next conversation nothing that cannot wait.
            let is_question = text.ends_with('?') && !text.contains(". ") && !text.contains('\n');
            if transcript.is_some_and(|path| !is_typed || is_question || holds_prompt(&tail(path), text)) {
                return None;
            }
            (text, if event.source.as_deref() == Some("sdk") { Source::Agent } else { Source::User })
        }
        Kind::Stop if transcript.is_none_or(|path| !path.metadata().is_ok_and(|file| file.len() > 0)) => {
            (event.reply()?, Source::Agent)
        }
        _ => return None,
    };
    let mut turn = NewEntry::new(text);
    (turn.session, turn.source) = (Some(session), Some(source));
    Some(turn)
}

/// The end of a transcript; nothing if it cannot be read.
fn tail(path: &Path) -> String {
    let read = || {
        let mut file = path.is_file().then(|| File::open(path).ok())??;
        file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(TAIL_BYTES))).ok()?;
        let mut bytes = Vec::new();
        file.take(TAIL_BYTES).read_to_end(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    };
    read().unwrap_or_default()
}

fn holds_prompt(lines: &str, prompt: &str) -> bool {
    let says = |content: &Value| {
        let blocks = content.as_array().into_iter().flatten().map(|block| &block["text"]);
        blocks.chain([content]).filter_map(Value::as_str).any(|text| text.contains(prompt))
    };
    let mut records = lines.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    records.any(|record| {
        record["type"] == "user" && says(&record["message"]["content"])
            || says(&record["attachment"]["prompt"])
    })
}
