//! How large a call may be. It starts as the options say, and shrinks until calls fit the model's context window.

use super::ConsolidateOptions;

/// After each bad reply a call is this many times smaller, so that a reply fits and one bad entry stands alone.
const SHRINK: usize = 5;
/// What an entry's number, day and speaker add to its text.
pub(super) const TOKENS_AROUND_ENTRY: usize = 20;
/// About two sentences. A window with no room for these is of no use.
const LEAST_ROOM: usize = 80;
const LEAST_REPLY_TOKENS: u32 = 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct CallSize {
    pub entries: usize,
    /// The tokens of the entries' text.
    pub tokens: usize,
    /// What the window has room for: that text, and [`TOKENS_AROUND_ENTRY`] for each entry.
    pub room: usize,
    pub reply_tokens: u32,
}

impl CallSize {
    pub fn of(options: &ConsolidateOptions) -> Self {
        let (entries, tokens) = (options.entries_per_call.max(1), options.tokens_per_call.max(1));
        Self { entries, tokens, room: usize::MAX, reply_tokens: options.reply_tokens }
    }

    /// The size for entries that have met this many bad replies.
    pub fn after_bad_replies(self, count: u32) -> Self {
        let shrunk = |most: usize| (most / SHRINK.pow(count)).max(1);
        Self { entries: shrunk(self.entries), tokens: shrunk(self.tokens), ..self }
    }

    /// The size to try after a call that took `used` of the room did not fit, unless there is no smaller one.
    ///
    /// The reply's limit shrinks too, because vLLM refuses a request whose longest reply would not fit. While that
    /// limit dwarfs the entries, it alone is taken for the cause.
    pub fn smaller(self, used: usize) -> Option<Self> {
        let reply_tokens = (self.reply_tokens / 2).max(LEAST_REPLY_TOKENS).min(self.reply_tokens);
        let blames_reply = reply_tokens < self.reply_tokens && used * 4 < reply_tokens as usize;
        let room = if blames_reply { self.room } else { (used / 2).max(LEAST_ROOM).min(self.room) };
        Some(Self { room, reply_tokens, ..self }).filter(|smaller| *smaller != self)
    }
}
