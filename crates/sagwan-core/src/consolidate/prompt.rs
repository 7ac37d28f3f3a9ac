//! Writing one call. Stored text goes in as JSON strings, so it cannot start a line or end its entry.

use serde_json::{Value, json};

use super::group::Group;
use super::{ConsolidateOptions, known};
use crate::facts::Timeline;
use crate::ledger::Source;
use crate::models::llm::Request;

pub(super) fn request(
    group: &Group,
    source: Source,
    timeline: &Timeline,
    options: &ConsolidateOptions,
) -> Request {
    let author = match source {
        Source::User => "",
        Source::Agent => {
            " (written by an AI assistant to the user, whom it calls \"you\"; its advice is no fact)"
        }
        Source::Tool => " (the output of tools)",
        Source::External => " (written by outsiders to the user, whom they call \"you\")",
    };
    let mut lines = vec!["KNOWN".to_owned()];
    lines.extend(known::lines(timeline, group, source, &options.sources));
    lines.push(format!("\nENTRIES{author}"));
    for (n, member) in (1..).zip(&group.entries) {
        let mut line = json!({"n": n, "said": member.entry.at.day_label()});
        if let Some(speaker) = &member.entry.speaker {
            line["speaker"] = format!("{speaker:.100}").into();
        }
        line["text"] = member.text().into();
        lines.push(line.to_string());
    }
    // JSON lets these line breaks stand unescaped.
    let prompt = lines.join("\n").replace(['\u{85}', '\u{2028}', '\u{2029}'], "\\n");

    let mut request = Request::new(include_str!("prompt.txt"), prompt);
    request.schema = Some(schema());
    request.max_output_tokens = group.size.reply_tokens;
    request.repeat = group.failures();
    request
}

fn schema() -> Value {
    let object = |properties: Value| {
        let required = Vec::from_iter(properties.as_object().into_iter().flat_map(|fields| fields.keys()));
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
    };
    let text = json!({"type": "string"});
    let claim = object(json!({
        "entry": {"type": "integer"},
        "quote": text,
        "kind": {"type": "string", "enum": ["set", "end", "past", "plan", "plan_end"]},
        "subject": text,
        "attribute": text,
        "value": text,
        "since": text,
        "until": text,
        "many": {"type": "boolean"},
        "replaces": text,
    }));
    object(json!({"claims": {"type": "array", "items": claim}}))
}
