//! Noticing that a request did not fit the model's context window, where the server does not say so.
//!
//! llama.cpp and vLLM refuse a prompt that is too long. Ollama drops its beginning, answers 200, and reports the
//! tokens that were left: a full window in older versions, and half of one in newer ones.

use sagwan_models::count_tokens;

use super::{Failure, Request, Usage};

/// Servers keep a few tokens at the start of a prompt that they cut, or leave a few free at its end.
const SLACK: u64 = 4;
const SMALLEST_WINDOW: u64 = 512;
/// From this size on, a count that equals a window is no accident even if it is above our own count.
const USUAL_WINDOW: u64 = 2048;

/// Refuses a call whose `usage` suggests that the prompt was cut. It is seldom wrong, but it can be, so it suits
/// only a caller that can ask again with less.
pub(crate) fn check_prompt_was_read(request: &Request, usage: Usage) -> Result<(), Failure> {
    let (read, sent) = (usage.read(), message_tokens(request));
    // A count below any window is a server's way of not counting.
    if usage.estimated || read < SMALLEST_WINDOW - SLACK {
        return Ok(());
    }
    // Another tokenizer may count up to a third fewer tokens than ours, or over twice as many.
    let is_far_short = read < sent * 2 / 3;
    let fills_a_window =
        is_window_size(read) && (read < sent || (read >= USUAL_WINDOW - SLACK && read < sent * 5 / 2));
    if is_far_short || fills_a_window { Err(Failure::past_window(usage)) } else { Ok(()) }
}

/// Whether a prompt and its reply overran a `window` of known size. The model then loses the prompt's beginning,
/// before it writes or while it does.
pub(super) fn overran(request: &Request, usage: Usage, window: u64) -> bool {
    let read = usage.read();
    let is_halved = read.abs_diff(window / 2) <= SLACK && message_tokens(request) > read;
    is_halved || read.saturating_add(usage.output) >= window
}

/// Whether a reply stopped short of its own limit, because the window was full.
pub(super) fn cut_the_reply(request: &Request, usage: Usage) -> bool {
    usage.output < request.max_output_tokens.into()
        && is_window_size(usage.read().saturating_add(usage.output))
}

fn is_window_size(tokens: u64) -> bool {
    let size = tokens.saturating_sub(SLACK).checked_next_power_of_two();
    size.is_some_and(|size| size >= SMALLEST_WINDOW && size.abs_diff(tokens) <= SLACK)
}

/// Without the schema, which local servers enforce and do not show to the model.
fn message_tokens(request: &Request) -> u64 {
    (count_tokens(&request.system) + count_tokens(&request.prompt)) as u64
}
