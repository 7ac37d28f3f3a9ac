//! Running a consolidation: from unread entries, by way of a model, to claims.

use std::collections::HashSet;

use super::group::{Group, Member};
use super::known::MOST_KNOWN_TOKENS;
use super::lease::Lease;
use super::progress::Progress;
use super::prompt::request;
use super::reply::Extraction;
use super::size::CallSize;
use super::unread::Unread;
use super::{BATCH_PREFIX, ConsolidateOptions, Consolidated, ConsolidationEstimate, Stopped};
use crate::erasure;
use crate::erasure::Undone;
use crate::facts::{Status, Timeline};
use crate::handle::SpaceHandle;
use crate::ledger::Source;
use crate::models::llm::{Client, Failure, FailureKind, Usage, check_prompt_was_read};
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
        let mut unread = Unread::new(space, source, &progress)?;
        while let Some(group) = unread.next(CallSize::of(options), &mut progress)? {
            let entries = group.entries.len() as u64;
            let input = request(&group, source, &no_facts, options).input_tokens() + MOST_KNOWN_TOKENS;
            estimate.calls += 1;
            estimate.tokens += Usage::estimate(input, entries * REPLY_TOKENS_PER_ENTRY);
            for member in group.entries {
                match member.rest() {
                    Some(rest) => unread.put_back(rest),
                    None => estimate.entries += 1,
                }
            }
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
        let mut unread = Unread::new(space, source, &progress)?;
        let mut size = CallSize::of(self.options);
        let (first, last) = (progress.through, store.head(&space.name)?.map_or(0, |head| head.seq));
        let show = |through: Seq| {
            let (done, total) = (through - first, last.saturating_sub(first));
            space.memory.report(Event::Progress { task: "consolidating", done, total });
        };
        while self.report.stopped.is_none() && !self.report.busy {
            let groups = std::iter::from_fn(|| unread.next(size, &mut progress).transpose());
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
                for (group, answer) in groups.into_iter().zip(answers) {
                    let left = match answer {
                        Ok(extraction) => self.take(group, extraction, &mut progress)?,
                        Err(failure) if failure.kind == FailureKind::TooLong => {
                            self.shrink(group, &failure, &mut size, &mut progress)
                        }
                        Err(failure) => {
                            self.note_failure(&group, failure, &mut progress);
                            Vec::new()
                        }
                    };
                    left.into_iter().for_each(|member| unread.put_back(member));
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
            let request = request(group, source, timeline, options);
            let answer = model.ask_for(&request, |reply| {
                check_prompt_was_read(&request, reply.usage)?;
                Extraction::read(reply, group)
            });
            // A model that lost its instructions may also fail in any other way.
            answer.map_err(|failure| check_prompt_was_read(&request, failure.usage).err().unwrap_or(failure))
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

    /// Stores a reply's claims, and gives the rest of each entry that was read in part.
    fn take(
        &mut self,
        group: Group,
        Extraction(by_entry): Extraction,
        progress: &mut Progress,
    ) -> Result<Vec<Member>> {
        self.bad_in_a_row = 0;
        let (mut drafts, mut rests) = (Vec::new(), Vec::new());
        for (member, claims) in group.entries.into_iter().zip(by_entry) {
            let (seq, id) = (member.seq, member.entry.id);
            let draft = |claim| {
                write::draft_claim(self.space, claim, Some(&self.batch)).map_err(|error| error.to_string())
            };
            let drafted = claims.map_err(str::to_owned).and_then(|all| all.into_iter().map(draft).collect());
            match drafted {
                Ok::<Vec<_>, String>(drafted) => {
                    drafts.extend(drafted);
                    if let Some(rest) = member.rest() {
                        progress.mark_read_up_to(seq, rest.part.start);
                        rests.push(rest);
                    } else {
                        progress.mark_done(seq);
                        self.report.entries += 1;
                    }
                }
                Err(why) => {
                    progress.mark_unread(seq, true);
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
        Ok(rests)
    }

    /// Makes later calls smaller than one that did not fit, and gives its entries. It counts against none of them.
    fn shrink(
        &mut self,
        group: Group,
        failure: &Failure,
        size: &mut CallSize,
        progress: &mut Progress,
    ) -> Vec<Member> {
        self.report.calls_too_long += 1;
        group.entries.iter().for_each(|member| progress.mark_unread(member.seq, false));
        match group.size.smaller(group.room_used()) {
            // Of the calls that were made together, the first decides.
            Some(_) if *size != group.size => {}
            Some(smaller) => *size = smaller,
            None => {
                let advice = "give the model a longer context window (in Ollama, with OLLAMA_CONTEXT_LENGTH)";
                self.stop(failure.kind, format!("even the smallest call is too long ({failure}): {advice}"));
            }
        }
        group.entries
    }

    fn note_failure(
        &mut self,
        group: &Group,
        Failure { kind, message, .. }: Failure,
        progress: &mut Progress,
    ) {
        group.entries.iter().for_each(|member| progress.mark_unread(member.seq, kind.is_of_the_request()));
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
