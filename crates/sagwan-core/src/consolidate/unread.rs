//! The entries that no run has read yet.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;

use super::BATCH_PREFIX;
use super::group::{Group, Member};
use super::progress::Progress;
use super::size::CallSize;
use crate::Result;
use crate::dates::Day;
use crate::handle::SpaceHandle;
use crate::ledger::{Id, Kind, Source, SpaceName, expiration_day};
use crate::store::{Scan, Seq, Store, Stored};

const PAGE: usize = 512;

/// One source's unread entries, in groups: first those that were passed over, then the new ones.
pub(super) struct Unread<'a> {
    store: &'a dyn Store,
    space: &'a SpaceName,
    today: Day,
    passed_over: std::vec::IntoIter<Seq>,
    scan: Scan,
    waiting: BTreeMap<Seq, Member>,
}

impl<'a> Unread<'a> {
    pub fn new(space: &'a SpaceHandle, source: Source, progress: &Progress) -> Result<Self> {
        let (store, today) = (space.store(), space.memory.time(None)?.day());
        let (kinds, sources) = (vec![Kind::Entry], vec![source]);
        let scan = Scan { after: progress.through, kinds, sources, limit: Some(PAGE), ..Scan::default() };
        Ok(Self {
            store,
            space: &space.name,
            today,
            passed_over: progress.unread().into_iter(),
            scan,
            waiting: BTreeMap::new(),
        })
    }

    /// The next call's entries, in the order in which they were said.
    pub fn next(&mut self, size: CallSize, progress: &mut Progress) -> Result<Option<Group>> {
        let mut group = Group::new(size);
        loop {
            if let Some((_, member)) = self.waiting.pop_first() {
                if let Some(refused) = group.push(member) {
                    self.put_back(refused);
                    break;
                }
            } else if self.turn_page(progress)?.is_break() {
                break;
            }
        }
        group.entries.sort_by_key(|member| (member.entry.at.instant(), member.seq));
        Ok(Some(group).filter(|group| !group.entries.is_empty()))
    }

    /// Has an entry, or the rest of one, come again before the later ones.
    pub fn put_back(&mut self, member: Member) {
        self.waiting.insert(member.seq, member);
    }

    fn turn_page(&mut self, progress: &mut Progress) -> Result<ControlFlow<()>> {
        let (store, name) = (self.store, self.space);
        let old: Vec<Seq> = self.passed_over.by_ref().take(PAGE).collect();
        let mut page =
            if old.is_empty() { store.read(name, &self.scan)? } else { store.by_seq(name, &old)? };
        page.sort_by_key(|stored| stored.seq);
        match page.last() {
            _ if !old.is_empty() => {}
            Some(last) => self.scan.resume_after(last),
            None => return Ok(ControlFlow::Break(())),
        }
        // An entry that was corrected needs no reading, nor one whose claims came from another store's run.
        let (mut corrected, mut cited) = (HashSet::<Id>::new(), HashSet::<Id>::new());
        for Stored { record, .. } in
            store.linked_to(name, &Vec::from_iter(page.iter().map(|s| s.record.id)))?
        {
            corrected.extend(record.entry().and_then(|entry| entry.replaces));
            if record.batch.as_ref().is_some_and(|batch| batch.starts_with(BATCH_PREFIX)) {
                cited.extend(record.cites());
            }
        }
        page.retain(|Stored { seq, record }| {
            // The claims that cite a half-read entry are those of its first parts.
            !corrected.contains(&record.id) && (!cited.contains(&record.id) || progress.read_bytes(*seq) > 0)
        });
        page.retain(|Stored { record, .. }| {
            let last_day =
                record.entry().and_then(|entry| expiration_day(entry.key.as_deref(), entry.meta.as_ref()));
            last_day.is_none_or(|day| day >= self.today)
        });
        let is_gone = |seq: &Seq| page.binary_search_by_key(seq, |stored| stored.seq).is_err();
        old.into_iter().filter(is_gone).for_each(|seq| progress.mark_done(seq));
        for Stored { seq, record } in page {
            if let (Some(entry), Some(failures)) = (record.into_entry(), progress.failures(seq)) {
                self.put_back(Member::new(seq, entry, progress.read_bytes(seq), failures));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}
