//! Cutting entries into the groups that one call reads.

use sagwan_models::count_tokens;

use super::ConsolidateOptions;
use crate::ledger::Entry;
use crate::store::Seq;

/// After each bad reply a group is this many times smaller, so that a reply fits and one bad entry stands alone.
const SHRINK: usize = 5;

/// The entries of one call, in the order in which they were said.
#[derive(Debug, Default)]
pub(crate) struct Group {
    pub entries: Vec<Member>,
    /// The bad replies that each of them has met.
    pub failures: u32,
    tokens: usize,
}

#[derive(Debug)]
pub(crate) struct Member {
    pub seq: Seq,
    /// Its text is what the model is shown.
    pub entry: Entry,
    pub is_shortened: bool,
}

/// Takes entries one by one, and gives each group once it is full.
pub(crate) struct Grouper<'a> {
    options: &'a ConsolidateOptions,
    open: Group,
}

impl<'a> Grouper<'a> {
    pub fn new(options: &'a ConsolidateOptions) -> Self {
        Self { options, open: Group::default() }
    }

    pub fn push(&mut self, seq: Seq, mut entry: Entry, failures: u32) -> Option<Group> {
        let (most_tokens, whole) = (self.options.tokens_per_call.max(1), entry.text.len());
        let tokens = shorten(&mut entry.text, most_tokens);
        let shrunk = |most: usize| (most / SHRINK.pow(failures)).max(1);
        let fits = self.open.failures == failures
            && self.open.entries.len() < shrunk(self.options.entries_per_call)
            && self.open.tokens + tokens <= shrunk(most_tokens);
        let full = if fits { None } else { self.finish() };
        self.open.failures = failures;
        self.open.tokens += tokens;
        self.open.entries.push(Member { seq, is_shortened: entry.text.len() < whole, entry });
        full
    }

    pub fn finish(&mut self) -> Option<Group> {
        let mut group = std::mem::take(&mut self.open);
        group.entries.sort_by_key(|member| (member.entry.at.instant(), member.seq));
        Some(group).filter(|group| !group.entries.is_empty())
    }
}

/// Cuts `text` to at most `most` tokens, and counts those that are left.
fn shorten(text: &mut String, most: usize) -> usize {
    // Few texts have longer tokens, and an entry of megabytes is not worth counting.
    text.truncate(text.floor_char_boundary(most.saturating_mul(8)));
    loop {
        match count_tokens(text) {
            tokens if tokens <= most => return tokens,
            tokens => text.truncate(text.floor_char_boundary(text.len() * most / tokens)),
        }
    }
}
