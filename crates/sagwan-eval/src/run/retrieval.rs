//! Takes one memory through one episode, on a thread that may crash or hang without stopping the run.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::Instant;

use sagwan_core::Result;
use sagwan_core::llm::Failure;
use serde::{Deserialize, Serialize};

use crate::folder::Folder;
use crate::memories::{Choice, Contender, Kind, Provisions, Query, broken, cut};
use crate::model::{Cost, end_if_denied, millis_since};
use crate::outcome::{Ingestion, Status};
use crate::task::Episode;

/// What a memory gave for one task.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Retrieved {
    /// The file that holds the context, or why there is none.
    pub context: Result<String, (Status, String)>,
    /// Whether the context was cut to the budget.
    pub cut: bool,
    pub ms: f64,
    pub cost: Cost,
}

/// What a memory did in one episode.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Retrieval {
    pub ingestion: Ingestion,
    /// One for each task.
    pub tasks: Vec<Retrieved>,
    pub hung: bool,
}

impl Retrieval {
    /// Ends an episode early: each task that is left fails by `failure`.
    pub fn cut_short(mut self, episode: &Episode, failure: &Failure) -> Self {
        let failed = Retrieved { context: Err(reason(failure)), cut: false, ms: 0.0, cost: Cost::default() };
        self.tasks.resize(episode.tasks.len(), failed);
        self
    }
}

/// A memory is not to blame for an outage of the model that the run gave it.
fn reason(failure: &Failure) -> (Status, String) {
    let blame = if failure.kind.is_of_the_request() { Status::MemoryError } else { Status::Error };
    (Status::after(failure, blame), failure.to_string())
}

/// One finished call to the memory, with its time and cost.
struct Step(Done, f64, Cost);

enum Done {
    /// So many messages.
    Heard(usize, Result<(), Failure>),
    Retrieved(Result<String, Failure>),
}

pub(crate) fn retrieve(
    choice: &Choice,
    open: impl FnOnce() -> Result<Box<dyn Contender>, Failure> + Send + 'static,
    episode: &Arc<Episode>,
    given: &Provisions,
    folder: &Folder,
) -> Result<Retrieval> {
    let (sender, steps) = mpsc::sync_channel(1);
    let (script, player) = (Arc::clone(episode), choice.clone());
    // Never joined: a thread that hangs cannot be stopped, only left behind.
    std::thread::spawn(move || match open() {
        Ok(mut memory) => play(&mut *memory, &player, &script, &sender),
        Err(failure) => sender.send(Step(Done::Heard(0, Err(failure)), 0.0, Cost::default())).ok(),
    });
    let mut retrieval = Retrieval::default();
    while retrieval.tasks.len() < episode.tasks.len() {
        match steps.recv_timeout(given.timeout) {
            Ok(Step(Done::Heard(count, heard), ms, cost)) => {
                retrieval.ingestion.ms += ms;
                retrieval.ingestion.cost += cost;
                match heard {
                    Ok(()) => {}
                    Err(failure) if choice.outlives(&failure) => retrieval.ingestion.lost += count,
                    Err(failure) => {
                        end_if_denied(&failure)?;
                        return Ok(retrieval.cut_short(episode, &failure));
                    }
                }
                retrieval.ingestion.messages += count;
            }
            Ok(Step(Done::Retrieved(context), ms, cost)) => {
                let (context, cut) = match &context {
                    Ok(text) => {
                        let shown = if choice.is_on_budget() { cut(text, given.budget) } else { text };
                        (Ok(folder.put_context(shown)?), shown.len() < text.len())
                    }
                    Err(failure) => {
                        end_if_denied(failure)?;
                        (Err(reason(failure)), false)
                    }
                };
                retrieval.tasks.push(Retrieved { context, cut, ms, cost });
            }
            Err(RecvTimeoutError::Timeout) => {
                retrieval.hung = true;
                let failure = broken(format!("the memory gave no reply in {:?}", given.timeout));
                return Ok(retrieval.cut_short(episode, &failure));
            }
            Err(RecvTimeoutError::Disconnected) => {
                return Ok(retrieval.cut_short(episode, &broken("the memory crashed")));
            }
        }
    }
    Ok(retrieval)
}

/// Tells the memory what was said before each task, then asks it. Stops when nobody listens any more.
fn play(
    memory: &mut dyn Contender,
    choice: &Choice,
    episode: &Episode,
    steps: &SyncSender<Step>,
) -> Option<()> {
    let (appetite, is_oracle) = (memory.appetite().max(1), choice.kind == Kind::Oracle);
    let mut timed = |call: &dyn Fn(&mut dyn Contender, &mut Cost) -> Done| {
        let (mut cost, start) = (Cost::default(), Instant::now());
        let done = call(memory, &mut cost);
        let goes_on = !matches!(&done, Done::Heard(_, Err(failure)) if !choice.outlives(failure));
        steps.send(Step(done, millis_since(start) + cost.reused_ms, cost)).ok().filter(|()| goes_on)
    };
    let mut heard = 0;
    for task in &episode.tasks {
        for messages in episode.messages[heard..task.heard].chunks(appetite) {
            timed(&|memory, bill| Done::Heard(messages.len(), memory.hear(messages, bill)))?;
        }
        heard = task.heard;
        let query =
            Query { request: &task.request, now: task.now, gold: if is_oracle { &task.gold } else { &[] } };
        timed(&|memory, bill| Done::Retrieved(memory.retrieve(&query, bill)))?;
    }
    Some(())
}
