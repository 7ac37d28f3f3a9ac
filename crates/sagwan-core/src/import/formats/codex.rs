//! Codex's rollouts. Turns are taken from the events: the `response_item` messages repeat them, with
//! instructions and summaries mixed in under the role `user`.

use serde_json::Value;

use super::transcript::{OpenCalls, each_record, turn};
use crate::Result;
use crate::import::blocks;
use crate::import::sink::Sink;
use crate::ledger::{NewEntry, Source};
use crate::spans::{self, RECALL_TAG};

/// What an editor puts between its own context and the person's words.
const REQUEST_HEADING: &str = "## My request for Codex:";

const INSERTED: &[&str] =
    &[RECALL_TAG, "environment_context", "user_instructions", "turn_aborted", "subagent_notification"];

#[derive(Default)]
struct Rollout {
    session: Option<String>,
    folder: Option<String>,
    /// Its "user" is the agent that started it.
    is_subagent: bool,
    calls: OpenCalls,
    /// The last turn, and whether it was written the old way: a version may write it both ways.
    last: Option<(bool, Source, String)>,
}

pub(super) fn read(sink: &mut Sink<'_>) -> Result<()> {
    let mut rollout = Rollout::default();
    each_record(sink.document.input.text()?, sink, |record, _, sink| match rollout.entry(record, sink)? {
        Some(entry) => sink.entry(entry),
        None => sink.ignore(),
    })
}

impl Rollout {
    fn entry(&mut self, record: &Value, sink: &mut Sink<'_>) -> Result<Option<NewEntry>> {
        let payload = &record["payload"];
        let word = |name: &str| payload[name].as_str().unwrap_or_default();
        let kind = record["type"].as_str().unwrap_or_default();
        if kind == "session_meta" && self.session.is_none() {
            self.session = payload["id"].as_str().map(str::to_owned);
            let source = &payload["source"];
            self.is_subagent = !payload["parent_thread_id"].is_null()
                || !source["subagent"].is_null()
                || source == "subagent";
        }
        if let ("session_meta" | "turn_context", Some(folder)) = (kind, payload["cwd"].as_str()) {
            self.folder = Some(folder.to_owned());
        }
        if self.is_subagent || !matches!(kind, "event_msg" | "response_item") {
            return Ok(None);
        }
        let Some(turn) = turn(record, self.session.as_deref(), self.folder.as_deref(), sink)? else {
            return Ok(None);
        };
        let item = &payload["item"];
        let (old_way, source, content) = match (kind, word("type"), item["type"].as_str()) {
            ("event_msg", "user_message", _) => (true, Source::User, &payload["message"]),
            ("event_msg", "agent_message", _) => (true, Source::Agent, &payload["message"]),
            ("event_msg", "item_completed", Some("UserMessage")) => (false, Source::User, &item["content"]),
            ("event_msg", "item_completed", Some("AgentMessage")) => (false, Source::Agent, &item["content"]),
            ("response_item", "function_call" | "custom_tool_call", _) => {
                let tool = [word("namespace"), word("name")].join("__");
                let command = [word("arguments"), word("input")].concat();
                self.calls.open(word("call_id"), tool.trim_start_matches('_'), &command);
                return Ok(None);
            }
            ("response_item", "function_call_output" | "custom_tool_call_output", _) => {
                return Ok(Some(self.calls.close(word("call_id"), blocks::words(&payload["output"]), turn)));
            }
            _ => return Ok(None),
        };
        let mut text = blocks::words(content);
        if let Some((_, request)) = text.rsplit_once(REQUEST_HEADING).filter(|_| source == Source::User) {
            text = request.trim().to_owned();
        }
        let text = spans::without(text, INSERTED);
        if self.last.take().is_some_and(|last| (last.0, last.1, &last.2) == (!old_way, source, &text)) {
            return Ok(None);
        }
        self.last = Some((old_way, source, text.clone()));
        Ok(Some(NewEntry { text, source: Some(source), ..turn }))
    }
}
