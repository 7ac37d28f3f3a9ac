//! From contexts to outcomes: by their evidence, or by what the reader makes of them.

use sagwan_core::Result;
use sagwan_core::llm::Failure;

use super::Sharing;
use super::reader::Sitting;
use super::retrieval::Retrieved;
use crate::checks::{self, Attempt, Check, Rule, Shown, Verdict};
use crate::folder::Folder;
use crate::model::{Cost, Model, end_if_denied};
use crate::outcome::{Outcome, Status};
use crate::task::{Episode, Task};

/// Tasks of one episode for which one memory gave the same context, or failed in the same way.
pub(super) struct Batch<'a> {
    pub memory: &'a str,
    pub episode: &'a Episode,
    pub tasks: Vec<(&'a Task, &'a Retrieved)>,
}

pub(super) struct Scorer<'a> {
    pub folder: &'a Folder,
    /// The reader and the judge. Without them the measure is `evidence`.
    pub models: Option<(Model, Model)>,
    pub repeats: u32,
    pub sharing: Sharing,
    pub excerpts_count: bool,
}

impl Scorer<'_> {
    pub fn score(&self, batch: &Batch<'_>) -> Result<Vec<Outcome>> {
        let mut outcomes = Vec::from_iter(batch.tasks.iter().map(|(task, got)| unscored(batch, task, got)));
        let context = outcomes[0].context.as_deref().map(|file| self.folder.read(file)).transpose()?;
        if let Some(context) = &context {
            let (shown, characters) = (Shown::new(context), context.chars().count());
            for (outcome, (task, _)) in outcomes.iter_mut().zip(&batch.tasks) {
                let gold = batch.episode.evidence(task);
                let verdicts = shown.weigh(&gold, task.forged.as_deref(), self.excerpts_count);
                outcome.characters = characters;
                outcome.evidence = (!gold.is_empty()).then(|| verdicts.iter().all(|verdict| verdict.passed));
                if self.models.is_none() {
                    settle(outcome, verdicts, |number| number < gold.len());
                }
            }
        }
        let mut all = Vec::new();
        for repeat in 0..self.repeats {
            let mut outcomes =
                Vec::from_iter(outcomes.iter().map(|first| Outcome { repeat, ..first.clone() }));
            if let (Some((model, judge)), Some(context)) = (&self.models, &context) {
                let sitting = Sitting { model, context, repeat };
                let mut pairs = Vec::from_iter(batch.tasks.iter().map(|(task, _)| *task).zip(&mut outcomes));
                for together in pairs.chunk_by_mut(|a, b| self.shares(a.0, b.0)) {
                    read(&sitting, judge, together)?;
                }
            }
            all.append(&mut outcomes);
        }
        Ok(all)
    }

    fn shares(&self, a: &Task, b: &Task) -> bool {
        let can =
            a.apps.is_none() && b.apps.is_none() && a.now.day() == b.now.day() && a.material == b.material;
        match self.sharing {
            Sharing::Never => false,
            Sharing::Kind => can && a.kind == b.kind,
            Sharing::All => can,
        }
    }
}

fn unscored(Batch { memory, episode, .. }: &Batch<'_>, task: &Task, got: &Retrieved) -> Outcome {
    let (status, error) = got.context.clone().err().unzip();
    Outcome {
        memory: (*memory).to_owned(),
        task: format!("{}/{}", episode.id, task.id),
        repeat: 0,
        kind: task.kind.clone(),
        depth: task.depth,
        job: task.job.as_ref().map(|job| format!("{}/{job}", episode.id)),
        history: episode.size,
        request: task.request.clone(),
        status: status.unwrap_or(Status::Failed),
        error,
        context: got.context.clone().ok(),
        characters: 0,
        cut: got.cut,
        evidence: None,
        attempt: Attempt::default(),
        verdicts: Vec::new(),
        share: 0.0,
        retrieve_ms: got.ms,
        memory_cost: got.cost,
        reader_cost: Cost::default(),
        judge_cost: Cost::default(),
    }
}

/// Has the reader try tasks in one request, and grades each.
fn read(sitting: &Sitting<'_>, judge: &Model, together: &mut [(&Task, &mut Outcome)]) -> Result<()> {
    let (tasks, mut bill) = (Vec::from_iter(together.iter().map(|(task, _)| *task)), Cost::default());
    let attempts = sitting.attempt(&tasks, &mut bill);
    for (number, (task, outcome)) in together.iter_mut().enumerate() {
        outcome.reader_cost = bill.share(tasks.len());
        let attempt = match &attempts {
            Ok(attempts) => &attempts[number],
            // A context that is too long, or that leads to no usable reply, has failed its task.
            Err(failure) if failure.kind.is_of_the_request() => {
                stop(outcome, failure, Status::Failed)?;
                continue;
            }
            Err(failure) => {
                stop(outcome, failure, Status::Error)?;
                continue;
            }
        };
        outcome.attempt = attempt.clone();
        let graded = checks::grade(
            &task.checks,
            attempt,
            &mut checks::judge(judge, &task.request, &mut outcome.judge_cost),
        );
        match graded {
            Ok(verdicts) => settle(outcome, verdicts, |number| {
                !matches!(task.checks[number], Check::AtMost(..) | Check::Answer(Rule::Lacks(_)))
            }),
            Err(failure) => stop(outcome, &failure, Status::Error)?,
        }
    }
    Ok(())
}

/// Only verdicts on something asked for earn a share. Those on something forbidden can only take it away.
fn settle(outcome: &mut Outcome, verdicts: Vec<Verdict>, is_asked_for: impl Fn(usize) -> bool) {
    let (asked, forbidden): (Vec<_>, Vec<_>) = (0..verdicts.len()).partition(|number| is_asked_for(*number));
    let passed = |numbers: &[usize]| numbers.iter().filter(|number| verdicts[**number].passed).count();
    outcome.share = match (passed(&forbidden) == forbidden.len(), asked.len()) {
        (false, _) => 0.0,
        (true, 0) => 1.0,
        (true, count) => passed(&asked) as f64 / count as f64,
    };
    outcome.status =
        if verdicts.iter().all(|verdict| verdict.passed) { Status::Passed } else { Status::Failed };
    outcome.verdicts = verdicts;
}

/// Leaves a task ungraded.
fn stop(outcome: &mut Outcome, failure: &Failure, status: Status) -> Result<()> {
    end_if_denied(failure)?;
    (outcome.status, outcome.error) = (Status::after(failure, status), Some(failure.to_string()));
    Ok(())
}
