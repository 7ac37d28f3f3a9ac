//! Reads what a timeline is computed from, and keeps it in the process until the space changes.

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::Timestamp;

use super::SpaceCache;
use super::lru::Part;
use crate::Result;
use crate::facts::Timeline;
use crate::ledger::{Body, Kind, Record, Source};
use crate::store::{Head, Scan};
use crate::sync::lock;
use crate::trust::Mentions;

/// A space as of one head.
#[derive(Clone)]
pub(super) struct CachedTimeline {
    head: Head,
    records: Arc<Vec<Record>>,
    /// The phrases that `mentions` was searched for.
    phrases: Arc<BTreeSet<String>>,
    mentions: Arc<Mentions>,
    /// Any `known_at` from this one on gives `timeline`.
    settled_at: Option<Timestamp>,
    timeline: Arc<Timeline>,
    /// No less than the bytes that all this takes.
    size: usize,
}

/// No less than the bytes that a record takes, with what a timeline makes of it. The factors are set by the
/// test of the bound on memory.
fn size_of_record(record: &Record) -> usize {
    let (names, phrases) = match &record.body {
        Body::Claim(claim) => {
            let dates = [&claim.since, &claim.until].into_iter().flatten().map(|date| &date.phrase);
            let phrases: usize = dates.chain(&claim.quote).map(String::len).sum();
            (
                claim.subject.len() + claim.attribute.len() + claim.value.len(),
                phrases + 32 * claim.cites.len(),
            )
        }
        Body::Alias(alias) => (alias.name.len() + alias.same_as.len(), 0),
        _ => (0, 0),
    };
    let unknown: usize =
        record.unknown.iter().map(|(name, value)| name.len() + value.to_string().len()).sum();
    (4 << 10) + 8 * names + 4 * phrases + 64 * unknown
}

impl SpaceCache<'_> {
    /// The timeline, from what had been said or decided by `known_at`; with `None`, from everything.
    pub(crate) fn timeline(&self, known_at: Option<Timestamp>) -> Result<Arc<Timeline>> {
        let Some(head) = self.store.head(self.name)? else { return Ok(Arc::default()) };
        let lru = &self.caches.lru;
        let open = lru.of(self.name);
        let kept = lock(&open.timeline).clone();
        let reading = match kept {
            Some(reading) if reading.head == head => reading,
            stale => {
                let reading = self.read_on(stale, head)?;
                *lock(&open.timeline) = Some(reading.clone());
                lru.account(self.name, &open, Part::Timeline, reading.size);
                reading
            }
        };
        if known_at.is_some() && known_at < reading.settled_at {
            return Ok(Arc::new(Timeline::of(&reading.records, &reading.mentions, known_at)));
        }
        Ok(reading.timeline)
    }

    /// Brings a reading up to `head`. If the space has only grown, only its tail is read.
    fn read_on(&self, stale: Option<CachedTimeline>, head: Head) -> Result<CachedTimeline> {
        let only_grew =
            |old: Head| old.epoch == head.epoch && old.removals == head.removals && old.seq <= head.seq;
        let mut reading = stale.filter(|stale| only_grew(stale.head)).unwrap_or_else(|| CachedTimeline {
            head: Head { seq: 0, ..head },
            records: Arc::default(),
            phrases: Arc::default(),
            mentions: Arc::default(),
            settled_at: None,
            timeline: Arc::default(),
            size: 0,
        });
        let after = std::mem::replace(&mut reading.head, head).seq;
        let kinds = vec![Kind::Claim, Kind::Alias, Kind::Decision, Kind::Retraction];
        let mut tail = Vec::new();
        self.store.each(
            self.name,
            &Scan { after, through: Some(head.seq), kinds, ..Scan::default() },
            |stored| {
                tail.push(stored.record);
                Ok(())
            },
        )?;

        let mut mentions = Mentions::clone(&reading.mentions);
        let new_phrases = &Mentions::wanted(&tail) - &reading.phrases;
        let vouchable = mentions.outside();
        let search = |mentions: &mut Mentions, phrases: &BTreeSet<String>, sources: &[Source], after| {
            let scan = Scan { after, through: Some(head.seq), sources: sources.to_vec(), ..Scan::default() };
            mentions.search(self.store, self.name, phrases, scan)
        };
        search(&mut mentions, &reading.phrases, &[Source::Tool, Source::External], after)?;
        search(&mut mentions, &new_phrases, &[Source::Tool, Source::External], 0)?;
        let newly_vouchable = &mentions.outside() - &vouchable;
        search(&mut mentions, &vouchable, &[Source::User], after)?;
        search(&mut mentions, &newly_vouchable, &[Source::User], 0)?;
        if tail.is_empty() && mentions == *reading.mentions {
            return Ok(reading);
        }

        reading.size += tail.iter().map(size_of_record).sum::<usize>();
        Arc::make_mut(&mut reading.records).extend(tail);
        Arc::make_mut(&mut reading.phrases).extend(new_phrases);
        let said = reading.records.iter().map(|record| record.at.instant());
        reading.settled_at = said.chain(mentions.last_vouched()).max();
        reading.timeline = Arc::new(Timeline::of(&reading.records, &mentions, None));
        reading.mentions = Arc::new(mentions);
        Ok(reading)
    }
}
