//! The one loop: ingest, then for each task retrieve, act, and update.
//!
//! An update tells every memory what really happened, not what the reader chose. So all memories face the same
//! tasks, no context depends on an answer, and a memory can finish an episode before the reader begins it.

mod certify;
mod options;
mod pool;
mod reader;
pub(crate) mod retrieval;
mod scoring;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use sagwan_core::{Event, Memory, Result};

use crate::fault::invalid;
use crate::folder::{Folder, digest};
use crate::memories::{Choice, Kind, Provisions, broken};
use crate::model::{Model, Reader};
use crate::outcome::{Measure, Performance};
use crate::report::{Method, Report};
use crate::task::{Episode, Suite, Task};
use retrieval::Retrieval;
use scoring::{Batch, Scorer};

pub use certify::{Certified, certify};
pub use options::{Options, Sharing};

/// A memory that has hung in this many episodes is not waited for in the rest.
const MOST_HANGS: usize = 2;

/// Runs `suite`, and writes `report.json`, `report.html`, `tasks.jsonl` and every context to the folder.
pub fn run(suite: &Suite, options: &Options) -> Result<Report> {
    let choices = choices(options)?;
    let measure = measure(suite, options);
    let episodes = episodes(suite, measure)?;
    let folder = Folder::open(&options.out, options.fresh)?;
    let model = |reader: &Reader| Model { reader: reader.clone(), folder: folder.clone() };
    let reader = options.reader.as_ref().filter(|_| measure != Measure::Evidence);
    let judge = reader.map(|reader| options.judge.as_ref().unwrap_or(reader));
    let scorer = Scorer {
        folder: &folder,
        models: reader.map(model).zip(judge.map(model)),
        repeats: if reader.is_some() { options.repeats.max(1) } else { 1 },
        sharing: if reader.is_some() { options.sharing } else { Sharing::Never },
        excerpts_count: suite.excerpts_count,
    };
    let given = Provisions {
        store: Memory::ephemeral(options.config.clone())?,
        budget: options.budget,
        window: options.window,
        writer: options.reader.as_ref().map(model),
        messages_per_write: options.messages_per_write,
        timeout: options.timeout,
        key: options.memory_key.clone(),
    };
    let performances = perform(&choices, &episodes, &given, &scorer, options)?;
    let method = Method {
        suite: suite.name.clone(),
        origin: suite.origin.clone(),
        measure,
        reader: options.reader.as_ref().map(|reader| reader.label().to_owned()),
        judge: judge.map(|judge| judge.label().to_owned()),
        budget: options.budget,
        window: options.window,
        repeats: scorer.repeats,
        shared_requests: scorer.sharing != Sharing::Never,
        volume: options.volume,
        version: env!("CARGO_PKG_VERSION"),
    };
    let report = Report::of(method, performances);
    report.write(&folder)?;
    Ok(report)
}

fn choices(options: &Options) -> Result<Vec<Choice>> {
    let mut choices: Vec<Choice> = Vec::new();
    for name in &options.memories {
        let choice = Choice::parse(name)?;
        let name = &choice.name;
        if choices.iter().any(|earlier| earlier.name == *name) {
            return Err(invalid(format!("the memory {name} is named twice")));
        }
        if choice.needs_model() && options.reader.is_none() {
            return Err(invalid(format!(
                "the memory {name} is written by a language model: name one with --llm"
            )));
        }
        choices.push(choice);
    }
    if choices.is_empty() { Err(invalid("no memory is named")) } else { Ok(choices) }
}

fn measure(suite: &Suite, options: &Options) -> Measure {
    let any = |test: fn(&Task) -> bool| suite.episodes.iter().flat_map(|episode| &episode.tasks).any(test);
    if options.reader.is_none() || options.evidence_only {
        Measure::Evidence
    } else if !any(|task| !task.checks.is_empty()) {
        (options.on_event)(Event::Notice(
            "These tasks have no checks for an answer, so evidence is measured.",
        ));
        Measure::Evidence
    } else if any(|task| task.apps.is_some()) {
        Measure::Action
    } else {
        Measure::Answer
    }
}

/// The episodes with only the tasks that `measure` can fail.
fn episodes(suite: &Suite, measure: Measure) -> Result<Vec<Arc<Episode>>> {
    let counts = |task: &Task| {
        if measure == Measure::Evidence { !task.gold.is_empty() } else { !task.checks.is_empty() }
    };
    let mut episodes = suite.episodes.clone();
    for episode in episodes.iter_mut().filter(|episode| !episode.tasks.iter().all(counts)) {
        Arc::make_mut(episode).tasks.retain(counts);
    }
    episodes.retain(|episode| !episode.tasks.is_empty());
    if episodes.is_empty() {
        return Err(invalid("no task names its evidence: add some, or name a language model with --llm"));
    }
    Ok(episodes)
}

fn perform(
    choices: &[Choice],
    episodes: &[Arc<Episode>],
    given: &Provisions,
    scorer: &Scorer<'_>,
    options: &Options,
) -> Result<Vec<Performance>> {
    let digests = Vec::from_iter(episodes.iter().map(|episode| {
        let tasks = episode.tasks.iter().map(|task| (&task.request, task.now, task.heard, &task.gold));
        (episode, digest(&(&episode.messages, Vec::from_iter(tasks))))
    }));
    let perform_one = |choice: &Choice| {
        let (hangs, resumed) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let retrievals =
            pool::map(&format!("{}: remembering", choice.name), &digests, options, |(episode, digest)| {
                let build = if matches!(choice.kind, Kind::Outside(_)) { "" } else { &options.build };
                let writer = given.writer.as_ref().filter(|_| choice.needs_model()).map(Model::name);
                let key =
                    (choice, digest, build, writer, given.budget, given.window, given.messages_per_write);
                let is_whole = |retrieval: &Retrieval| {
                    retrieval
                        .tasks
                        .iter()
                        .all(|task| task.context.as_ref().is_ok_and(|file| scorer.folder.has(file)))
                };
                if let Some(retrieval) = scorer.folder.kept(&key).filter(is_whole) {
                    resumed.fetch_add(1, Ordering::Relaxed);
                    return Ok(retrieval);
                }
                if hangs.load(Ordering::Relaxed) >= MOST_HANGS {
                    return Ok(Retrieval::default().cut_short(episode, &broken("the memory kept hanging")));
                }
                let (own_choice, own_given) = (choice.clone(), given.clone());
                let open = move || own_choice.open(&own_given);
                let retrieval = retrieval::retrieve(choice, open, episode, given, scorer.folder)?;
                hangs.fetch_add(retrieval.hung.into(), Ordering::Relaxed);
                if is_whole(&retrieval) {
                    scorer.folder.keep(&key, &retrieval)?;
                }
                Ok(retrieval)
            })?;
        if let count @ 1.. = resumed.into_inner() {
            let notice = format!("{}: histories resumed from an earlier run: {count}.", choice.name);
            (options.on_event)(Event::Notice(&notice));
        }
        let batches = batches(&choice.name, episodes, &retrievals);
        let outcomes =
            pool::map(&format!("{}: scoring", choice.name), &batches, options, |batch| scorer.score(batch))?;
        Ok(Performance {
            memory: choice.name.clone(),
            is_the_agents: choice.is_the_agents(),
            ingestions: retrievals.iter().map(|retrieval| retrieval.ingestion).collect(),
            outcomes: outcomes.into_iter().flatten().collect(),
        })
    };
    choices.iter().map(perform_one).collect()
}

fn batches<'a>(memory: &'a str, episodes: &'a [Arc<Episode>], retrievals: &'a [Retrieval]) -> Vec<Batch<'a>> {
    let mut batches = Vec::new();
    for (episode, retrieval) in episodes.iter().zip(retrievals) {
        let tasks = Vec::from_iter(episode.tasks.iter().zip(&retrieval.tasks));
        let alike = tasks.chunk_by(|a, b| a.1.context == b.1.context);
        batches.extend(alike.map(|tasks| Batch { memory, episode, tasks: tasks.to_vec() }));
    }
    batches
}
