//! A message's content as model APIs write it: a string, or a list of typed blocks.

use serde_json::Value;

/// The blocks of `content` that have this `type`.
pub(super) fn of_type<'a>(content: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    content.as_array().into_iter().flatten().filter(move |block| block["type"] == kind)
}

/// What `content` says in words. Thinking, images and the calls and results of tools are left out.
pub(super) fn words(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(blocks) => {
            let pieces: Vec<String> = blocks.iter().map(words).filter(|piece| !piece.is_empty()).collect();
            pieces.join("\n")
        }
        Value::Object(block) if block.contains_key("parts") => words(&content["parts"]),
        Value::Object(_) => {
            let kind = content["type"].as_str().or(content["content_type"].as_str()).unwrap_or("text");
            let spoken =
                matches!(kind, "text" | "Text" | "input_text" | "output_text" | "audio_transcription");
            if spoken && content["thought"] != true { words(&content["text"]) } else { String::new() }
        }
        _ => String::new(),
    }
}
