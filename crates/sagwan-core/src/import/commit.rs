//! The storing half of an import: gathers records into transactions, and counts what became of them.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::formats::claude_code::early_turns::take_early_turns;
use super::identity::Occurrences;
use super::options::ImportOptions;
use super::report::ImportReport;
use crate::Result;
use crate::erasure;
use crate::handle::SpaceHandle;
use crate::ledger::{Body, Erasure, Id, Kind, Record, Source};
use crate::notes;
use crate::store::Appended;

/// Some thousands of short entries: enough to share the cost of a sync, and few for another writer to wait on.
const TRANSACTION_BYTES: usize = 4 << 20;

const PREVIEW_ENTRIES: usize = 10;
const LISTED_CONFLICTS: usize = 100;

pub(super) struct Committer<'a> {
    space: &'a SpaceHandle,
    batch: &'a str,
    report: &'a mut ImportReport,
    pending: Vec<Record>,
    pending_bytes: usize,
    /// In a dry run, what would have been added so far.
    rehearsed: Option<Occurrences>,
    names_the_user: bool,
    /// The batches in which the user's lines are external.
    mistaken: BTreeSet<String>,
    /// The records that the import erases or replaces.
    targets: HashSet<Id>,
    has_erasures: bool,
}

impl<'a> Committer<'a> {
    pub fn new(
        space: &'a SpaceHandle,
        batch: &'a str,
        options: &ImportOptions,
        report: &'a mut ImportReport,
    ) -> Self {
        Self {
            space,
            batch,
            report,
            pending: Vec::new(),
            pending_bytes: 0,
            rehearsed: options.dry_run.then(Occurrences::new),
            names_the_user: !options.me.is_empty(),
            mistaken: BTreeSet::new(),
            targets: HashSet::new(),
            has_erasures: false,
        }
    }

    pub fn push(&mut self, record: Record) -> Result<()> {
        self.pending_bytes += record.footprint();
        self.has_erasures |= record.kind() == Kind::Erasure;
        self.targets.extend(match &record.body {
            Body::Erasure(erasure) => Some(erasure.target),
            Body::Entry(entry) => entry.replaces,
            _ => None,
        });
        self.pending.push(record);
        if self.pending_bytes < TRANSACTION_BYTES { Ok(()) } else { self.commit() }
    }

    pub fn finish(mut self) -> Result<()> {
        self.commit()?;
        if self.rehearsed.is_none() {
            self.complete_erasures()?;
        }
        let report = self.report;
        report.skipped = report.known + report.erased + report.conflicts + report.bad + report.dropped;
        report.warnings.extend(self.mistaken.iter().map(|batch| {
            format!(
                "an earlier import stored your lines as external, and they stay so: run `sagwan import --undo \
                 {batch}`, and then this import again"
            )
        }));
        if let Some(first) = report.conflicting.first() {
            let count = report.conflicts;
            report.warnings.push(format!(
                "conflicts: {count} with a known id or key but other content, the first being {first}. What was \
                 stored stands; to keep both, give the new one another key"
            ));
        }
        Ok(())
    }

    /// Carries erasures on to the edits that only one side of a merge held, and to the notes.
    fn complete_erasures(&mut self) -> Result<()> {
        let edits = erasure::erase_edits_of(self.space, self.targets.drain().collect())?;
        if edits > 0 {
            self.report
                .warnings
                .push(format!("later versions of forgotten entries were erased too: {edits}"));
        }
        if edits > 0 || self.has_erasures {
            let missed = notes::refresh(self.space).missed;
            self.report
                .warnings
                .extend(missed.iter().map(|place| format!("erased text may remain in {place}")));
        }
        Ok(())
    }

    fn commit(&mut self) -> Result<()> {
        let mut records = std::mem::take(&mut self.pending);
        self.pending_bytes = 0;
        if records.is_empty() {
            return Ok(());
        }
        self.unlink_forged_edits(&mut records)?;
        for outcome in take_early_turns(self.space, &mut records, self.batch, self.rehearsed.is_some())? {
            count(self.report, outcome);
        }
        if self.names_the_user {
            self.note_strangers(&records)?;
        }
        let outcomes = match &mut self.rehearsed {
            Some(rehearsed) => rehearse(self.space, &records, rehearsed)?,
            None => self.space.append(&records)?,
        };
        let report = &mut *self.report;
        for (record, outcome) in records.into_iter().zip(outcomes) {
            count(report, outcome);
            report.restored +=
                u64::from(outcome == Appended::Added && record.batch.as_deref() != Some(self.batch));
            if outcome == Appended::Differs && report.conflicting.len() < LISTED_CONFLICTS {
                report.conflicting.push(record.id);
            }
            if report.dry_run {
                if outcome != Appended::Erased && report.preview.len() < PREVIEW_ENTRIES {
                    report.preview.extend(Record { batch: None, ..record }.into_entry());
                }
            } else if outcome == Appended::Added && record.batch.as_deref() == Some(self.batch) {
                report.batch = record.batch;
            }
        }
        Ok(())
    }

    /// Notes the earlier imports that took the user for somebody else, since a stored source stands.
    fn note_strangers(&mut self, records: &[Record]) -> Result<()> {
        let own = records.iter().filter(|record| record.source == Source::User);
        let stored =
            self.space.store().by_id(&self.space.name, &Vec::from_iter(own.map(|record| record.id)))?;
        let lower = stored.into_iter().filter(|stored| stored.record.source == Source::External);
        self.mistaken.extend(lower.filter_map(|stored| stored.record.batch));
        Ok(())
    }

    /// An entry may not replace one from a higher source. It is kept, but as an entry like any other.
    fn unlink_forged_edits(&self, records: &mut [Record]) -> Result<()> {
        let targets: Vec<Id> = records.iter().filter_map(|record| record.entry()?.replaces).collect();
        if targets.is_empty() {
            return Ok(());
        }
        let stored = self.space.store().by_id(&self.space.name, &targets)?;
        let candidates = records.iter().chain(stored.iter().map(|stored| &stored.record));
        let sources: HashMap<_, _> = candidates.map(|record| (record.id, record.source)).collect();
        for record in records {
            if let Body::Entry(entry) = &mut record.body {
                entry.replaces.take_if(|target| sources.get(target).is_some_and(|&old| old > record.source));
            }
        }
        Ok(())
    }
}

fn count(report: &mut ImportReport, outcome: Appended) {
    match outcome {
        Appended::Added => report.added += 1,
        Appended::Known => report.known += 1,
        Appended::Erased => report.erased += 1,
        Appended::Differs => report.conflicts += 1,
    }
}

/// What an append would say of `records`.
fn rehearse(space: &SpaceHandle, records: &[Record], rehearsed: &mut Occurrences) -> Result<Vec<Appended>> {
    let erasures = |record: &Record| -> Vec<Id> {
        std::iter::once(&record.id).chain(record.cites()).map(|&id| Erasure::id_for(id)).collect()
    };
    let ids: HashSet<Id> =
        records.iter().flat_map(|record| erasures(record).into_iter().chain([record.id])).collect();
    let stored = space.store().by_id(&space.name, &Vec::from_iter(ids))?;
    let mut known: HashMap<Id, &Record> =
        stored.iter().map(|stored| (stored.record.id, &stored.record)).collect();
    let outcomes = records.iter().map(|record| match known.get(&record.id) {
        _ if erasures(record).iter().any(|id| known.contains_key(id)) => Appended::Erased,
        Some(old) if old.says_the_same(record) => Appended::Known,
        Some(_) => Appended::Differs,
        None if rehearsed.count(record.id) > 0 => Appended::Known,
        None => {
            known.insert(record.id, record);
            Appended::Added
        }
    });
    Ok(outcomes.collect())
}
