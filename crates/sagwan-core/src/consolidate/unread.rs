//! The entries that no run has read yet.

use std::collections::HashSet;
use std::ops::ControlFlow;

use super::group::Grouper;
use super::{BATCH_PREFIX, ConsolidateOptions, Group, Progress};
use crate::Result;
use crate::ledger::{Kind, Source, SpaceName};
use crate::store::{Scan, Seq, Store, Stored};

const PAGE: usize = 512;

/// One source's unread entries, in groups: first those that were passed over, then the new ones.
pub(crate) struct Unread<'a> {
    store: &'a dyn Store,
    space: &'a SpaceName,
    passed_over: std::vec::IntoIter<Seq>,
    scan: Scan,
    page: std::vec::IntoIter<Stored>,
    grouper: Grouper<'a>,
}

impl<'a> Unread<'a> {
    pub fn new(
        store: &'a dyn Store,
        space: &'a SpaceName,
        source: Source,
        progress: &Progress,
        options: &'a ConsolidateOptions,
    ) -> Self {
        let (kinds, sources) = (vec![Kind::Entry], vec![source]);
        let scan = Scan { after: progress.through, kinds, sources, limit: Some(PAGE), ..Scan::default() };
        let passed_over = progress.unread().into_iter();
        Self { store, space, passed_over, scan, page: Vec::new().into_iter(), grouper: Grouper::new(options) }
    }

    pub fn next(&mut self, progress: &mut Progress) -> Result<Option<Group>> {
        loop {
            for Stored { seq, record } in self.page.by_ref() {
                if let (Some(entry), Some(failures)) = (record.into_entry(), progress.failures(seq))
                    && let Some(group) = self.grouper.push(seq, entry, failures)
                {
                    return Ok(Some(group));
                }
            }
            if self.turn_page(progress)?.is_break() {
                return Ok(self.grouper.finish());
            }
        }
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
        let mut settled = HashSet::new();
        for Stored { record, .. } in
            store.linked_to(name, &Vec::from_iter(page.iter().map(|s| s.record.id)))?
        {
            settled.extend(record.entry().and_then(|entry| entry.replaces));
            if record.batch.as_ref().is_some_and(|batch| batch.starts_with(BATCH_PREFIX)) {
                settled.extend(record.cites());
            }
        }
        page.retain(|stored| !settled.contains(&stored.record.id));
        let is_gone = |seq: &Seq| page.binary_search_by_key(seq, |stored| stored.seq).is_err();
        old.into_iter().filter(is_gone).for_each(|seq| progress.mark_done(seq));
        self.page = page.into_iter();
        Ok(ControlFlow::Continue(()))
    }
}
