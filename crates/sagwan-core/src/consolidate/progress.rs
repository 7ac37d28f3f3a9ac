//! How far consolidation has come with one source's entries. It is kept among the space's settings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::ConsolidateOptions;
use crate::Result;
use crate::ledger::{Source, SpaceName};
use crate::store::setting::CONSOLIDATION_PROGRESS_PREFIX;
use crate::store::{Seq, Store};

/// How often an entry may meet a bad reply before it is given up on.
const MAX_FAILURES: u32 = 3;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// Every entry up to this number is done with, but for those in `unread`.
    pub through: Seq,
    /// The entries that were passed over, each with its count of bad replies.
    unread: BTreeMap<Seq, u32>,
    /// For those of them that are read in parts, the bytes of text that are done with.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    read_bytes: BTreeMap<Seq, usize>,
    /// The setting as it was last seen.
    #[serde(skip)]
    saved: Option<String>,
}

impl Progress {
    pub fn load(
        store: &dyn Store,
        space: &SpaceName,
        source: Source,
        options: &ConsolidateOptions,
    ) -> Result<Self> {
        let saved = store.setting(Some(space), &name(source))?;
        let kept =
            saved.as_deref().filter(|_| !options.again).and_then(|json| serde_json::from_str(json).ok());
        let mut progress = Self { saved, ..kept.unwrap_or_default() };
        if options.retry_failed {
            let given_up = progress.unread.values_mut().filter(|failures| **failures >= MAX_FAILURES);
            given_up.for_each(|failures| *failures = 0);
        }
        Ok(progress)
    }

    /// Says false, and saves nothing, if another run has saved meanwhile.
    pub fn save(&mut self, store: &dyn Store, space: &SpaceName, source: Source) -> Result<bool> {
        let json = serde_json::json!(self).to_string();
        let is_saved = self.saved.as_ref() == Some(&json)
            || store.swap_setting(Some(space), &name(source), self.saved.as_deref(), Some(&json))?;
        self.saved = Some(json);
        Ok(is_saved)
    }

    /// Every entry that was passed over, given up on or not.
    pub fn unread(&self) -> Vec<Seq> {
        self.unread.keys().copied().collect()
    }

    /// The bad replies that an entry has met, unless they are too many for another try.
    pub fn failures(&self, seq: Seq) -> Option<u32> {
        Some(self.unread.get(&seq).copied().unwrap_or(0)).filter(|failures| *failures < MAX_FAILURES)
    }

    /// How many entries will be tried again, and how many will not.
    pub fn counts(&self) -> (u64, u64) {
        let to_retry = self.unread.values().filter(|failures| **failures < MAX_FAILURES).count();
        (to_retry as u64, (self.unread.len() - to_retry) as u64)
    }

    pub fn mark_done(&mut self, seq: Seq) {
        self.through = self.through.max(seq);
        self.unread.remove(&seq);
        self.read_bytes.remove(&seq);
    }

    pub fn read_bytes(&self, seq: Seq) -> usize {
        self.read_bytes.get(&seq).copied().unwrap_or(0)
    }

    /// Notes that a long entry's text is done with up to `bytes`.
    pub fn mark_read_up_to(&mut self, seq: Seq, bytes: usize) {
        self.mark_unread(seq, false);
        self.read_bytes.insert(seq, bytes);
    }

    /// Leaves an entry for a later run. Only a bad reply counts against it, never an outage or a cap.
    pub fn mark_unread(&mut self, seq: Seq, bad_reply: bool) {
        self.through = self.through.max(seq);
        *self.unread.entry(seq).or_default() += u32::from(bad_reply);
    }
}

fn name(source: Source) -> String {
    format!("{CONSOLIDATION_PROGRESS_PREFIX}{source}")
}
