//! One reader for each format. A reader finds messages and says whose they are; the sink does the rest.

mod chatgpt;
mod claude_ai;
pub(super) mod claude_code;
mod codex;
mod json;
pub(super) mod kakaotalk;
mod mem0;
mod prose;
mod rows;
pub(super) mod slack;
pub(super) mod table;
mod transcript;

use super::ImportFormat;
use super::sink::Sink;
use crate::Result;

pub(super) fn read(sink: &mut Sink<'_>) -> Result<()> {
    match sink.document.format {
        ImportFormat::Json => json::read(sink),
        ImportFormat::ClaudeCode => claude_code::read(sink),
        ImportFormat::Codex => codex::read(sink),
        ImportFormat::ChatGpt => chatgpt::read(sink),
        ImportFormat::ClaudeAi => claude_ai::read(sink),
        ImportFormat::Slack => slack::read(sink),
        ImportFormat::KakaoTalk => kakaotalk::read(sink),
        ImportFormat::Mem0 => mem0::read(sink),
        ImportFormat::Csv => table::read(sink),
        ImportFormat::Markdown | ImportFormat::Text => prose::read(sink),
    }
}
