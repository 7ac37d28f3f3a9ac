//! Running a consolidation: from unread entries, by way of a model, to claims.

use std::collections::HashSet;

use crate::consolidate::{
    BATCH_PREFIX, ConsolidateOptions, Consolidated, ConsolidationEstimate, Extraction, Group, Lease,
    MOST_KNOWN_TOKENS, Progress, Stopped, Unread, request,
};
use crate::erasure;
use crate::erasure::Undone;
use crate::facts::{Status, Timeline};
use crate::handle::SpaceHandle;
use crate::ledger::Source;
use crate::models::llm::{Client, Failure, FailureKind, Usage};
use crate::store::Seq;
use crate::write;
use crate::{Error, Event, Result};

const MAX_PARALLEL: usize = 64;
/// A model that gives this many bad replies in a row is not worth paying for more.
const MAX_BAD_IN_A_ROW: u32 = 3;
/// Half of what one claim takes in a reply.
const REPLY_TOKENS_PER_ENTRY: u64 = 35;

/// Has `model` read the entries that no earlier run has, and stores what they claim, under one batch.
pub(crate) fn consolidate(
    space: &SpaceHandle,
    model: &Client,
    options: &ConsolidateOptions,
) -> Result<Consolidated> {
    if space.store().head(&space.name)?.is_none() {
        return Ok(Consolidated::default());
    }
    let batch =
        format!("{BATCH_PREFIX}{}-{:04x}", space.memory.now().strftime("%Y%m%d-%H%M%S"), fastrand::u16(..));
    let report = Lease::hold(space.store(), &space.name, |lease| {
        let mut run =
            Run { space, model, options, lease, batch, bad_in_a_row: 0, report: Default::default() };
        sources_to_read(space, options).try_for_each(|source| run.read(source))?;
        Ok(run.report)
    })?;
    Ok(report.unwrap_or(Consolidated { busy: true, ..Consolidated::default() }))
}

/// What `consolidate` would take.
pub(crate) fn estimate_consolidation(
    space: &SpaceHandle,
    options: &ConsolidateOptions,
) -> Result<ConsolidationEstimate> {
    let (mut estimate, no_facts) = (ConsolidationEstimate::default(), Timeline::default());
    for source in sources_to_read(space, options) {
        let mut progress = Progress::load(space.store(), &space.name, source, options)?;
        let mut unread = Unread::new(space.store(), &space.name, source, &progress, options);
        while let Some(group) = unread.next(&mut progress)? {
            let entries = group.entries.len() as u64;
            let input = request(&group, source, &no_facts, options).input_tokens() + MOST_KNOWN_TOKENS;
            estimate.entries += entries;
            estimate.calls += 1;
            estimate.tokens += Usage::estimate(input, entries * REPLY_TOKENS_PER_ENTRY);
        }
    }
    Ok(estimate)
}

/// Takes out the claims of one run.
pub(crate) fn undo_consolidation(space: &SpaceHandle, batch: &str, dry_run: bool) -> Result<Undone> {
    space.require_user("undoing a consolidation")?;
    if !batch.starts_with(BATCH_PREFIX) {
        let message =
            format!("\"{batch:.80}\" is not a consolidation's batch: those start with {BATCH_PREFIX}");
        return Err(Error::invalid(message));
    }
    erasure::undo_batch(space, batch, dry_run)
}

/// The most trusted first, so that the names which the user's entries gave are known to the rest.
fn sources_to_read(space: &SpaceHandle, options: &ConsolidateOptions) -> impl Iterator<Item = Source> {
    Source::ALL
        .into_iter()
        .rev()
        .filter(|source| *source <= space.ceiling && options.sources.contains(source))
}

struct Run<'a> {
    space: &'a SpaceHandle,
    model: &'a Client,
    options: &'a ConsolidateOptions,
    lease: &'a Lease<'a>,
    batch: String,
    bad_in_a_row: u32,
    report: Consolidated,
}

impl Run<'_> {
    fn read(&mut self, source: Source) -> Result<()> {
        let (space, store) = (self.space, self.space.store());
        let mut progress = Progress::load(store, &space.name, source, self.options)?;
        let mut unread = Unread::new(store, &space.name, source, &progress, self.options);
        let (first, last) = (progress.through, store.head(&space.name)?.map_or(0, |head| head.seq));
        let show = |through: Seq| {
            let (done, total) = (through - first, last.saturating_sub(first));
            space.memory.report(Event::Progress { task: "consolidating", done, total });
        };
        while self.report.stopped.is_none() && !self.report.busy {
            let groups = std::iter::from_fn(|| unread.next(&mut progress).transpose());
            let groups: Vec<_> =
                groups.take(self.options.parallel.clamp(1, MAX_PARALLEL)).collect::<Result<_>>()?;
            if groups.is_empty() {
                break;
            }
            let answers = self.ask(&groups, source)?;
            if self.must_wait(&answers) {
                break;
            }
            self.report.busy = !self.lease.renew()?;
            if !self.report.busy {
                for (group, answer) in groups.iter().zip(answers) {
                    self.take(group, answer, &mut progress)?;
                }
                self.report.busy = !progress.save(store, &space.name, source)?;
                show(progress.through);
            }
        }
        show(last.max(first));
        let (to_retry, given_up) = progress.counts();
        self.report.to_retry += to_retry;
        self.report.given_up += given_up;
        Ok(())
    }

    fn ask(&self, groups: &[Group], source: Source) -> Result<Vec<Result<Extraction, Failure>>> {
        let timeline = self.space.cache().timeline(None)?;
        let (model, options, timeline) = (self.model, self.options, &*timeline);
        let ask = |group| {
            model.ask_for(&request(group, source, timeline, options), |reply| Extraction::read(reply, group))
        };
        Ok(std::thread::scope(|threads| {
            let calls: Vec<_> = groups.iter().map(|group| threads.spawn(move || ask(group))).collect();
            calls
                .into_iter()
                .map(|call| call.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        }))
    }

    /// Calls that were made together are taken together: new facts would change the requests that still wait.
    fn must_wait(&mut self, answers: &[Result<Extraction, Failure>]) -> bool {
        let failures = answers.iter().filter_map(|answer| answer.as_ref().err());
        for failure in failures.filter(|failure| failure.kind == FailureKind::Waiting) {
            self.report.waiting += 1;
            self.stop(failure.kind, failure.message.clone());
        }
        self.report.waiting > 0
    }

    fn take(
        &mut self,
        group: &Group,
        answer: Result<Extraction, Failure>,
        progress: &mut Progress,
    ) -> Result<()> {
        let Extraction(by_entry) = match answer {
            Ok(extraction) => extraction,
            Err(failure) => {
                group
                    .entries
                    .iter()
                    .for_each(|m| progress.mark_unread(m.seq, failure.kind.is_of_the_request()));
                self.note_failure(group, failure);
                return Ok(());
            }
        };
        self.bad_in_a_row = 0;
        let mut drafts = Vec::new();
        for (member, claims) in group.entries.iter().zip(by_entry) {
            let id = member.entry.id;
            let draft = |claim| {
                write::draft_claim(self.space, claim, Some(&self.batch)).map_err(|error| error.to_string())
            };
            let drafted = claims.map_err(str::to_owned).and_then(|all| all.into_iter().map(draft).collect());
            match drafted {
                Ok::<Vec<_>, String>(drafted) => {
                    drafts.extend(drafted);
                    progress.mark_done(member.seq);
                    self.report.entries += 1;
                    self.report.shortened += u64::from(member.is_shortened);
                }
                Err(why) => {
                    progress.mark_unread(member.seq, true);
                    self.report.problems.push(format!("entry {id}: {why}"));
                }
            }
        }
        let mut seen = HashSet::new();
        for claimed in write::store_drafts(self.space, drafts)?
            .into_iter()
            .filter(|claimed| seen.insert(claimed.claim.id))
        {
            self.report.batch.get_or_insert_with(|| self.batch.clone());
            self.report.claims += 1;
            self.report.pending += u64::from(claimed.claim.status == Status::Pending);
        }
        Ok(())
    }

    fn note_failure(&mut self, group: &Group, Failure { kind, message, .. }: Failure) {
        if !kind.is_of_the_request() {
            return self.stop(kind, message);
        }
        let first = group.entries.first().map(|member| member.entry.id.to_string()).unwrap_or_default();
        self.report
            .problems
            .push(format!("the call for {} entries from {first}: {message}", group.entries.len()));
        self.bad_in_a_row += 1;
        if self.bad_in_a_row >= MAX_BAD_IN_A_ROW {
            let advice = "try another model, fewer entries in a call or a longer reply";
            self.stop(
                kind,
                format!("{MAX_BAD_IN_A_ROW} replies in a row were of no use ({message}): {advice}"),
            );
        }
    }

    fn stop(&mut self, kind: FailureKind, message: String) {
        self.report.stopped.get_or_insert(Stopped { kind, message });
    }
}
