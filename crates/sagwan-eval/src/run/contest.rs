//! Takes one memory through every episode, resuming where it can, and has its contexts scored.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use sagwan_core::{Error, ErrorKind, Event, Result};
use serde_json::Value;

use super::Options;
use super::retrieval::{Retrieval, retrieve};
use super::scoring::{Batch, Scorer};
use crate::folder::digest;
use crate::memories::{Choice, Kind, Provisions, broken};
use crate::model::Model;
use crate::outcome::Performance;
use crate::task::Episode;

/// A memory that has hung in this many episodes is not waited for in the rest.
const MOST_HANGS: usize = 2;

/// What is the same for every memory of a run.
pub(super) struct Contest<'a> {
    /// Each with a digest of all that a memory learns of it.
    episodes: Vec<(&'a Arc<Episode>, String)>,
    given: &'a Provisions,
    embedders: Option<&'a [String]>,
    scorer: &'a Scorer<'a>,
    options: &'a Options,
    threads: ThreadPool,
}

impl<'a> Contest<'a> {
    pub fn new(
        episodes: &'a [Arc<Episode>],
        given: &'a Provisions,
        embedders: Option<&'a [String]>,
        scorer: &'a Scorer<'a>,
        options: &'a Options,
    ) -> Result<Self> {
        let digested = |episode: &'a Arc<Episode>| {
            let tasks = episode.tasks.iter().map(|task| (&task.request, task.now, task.heard, &task.gold));
            (episode, digest(&(&episode.messages, Vec::from_iter(tasks))))
        };
        let threads =
            ThreadPoolBuilder::new().num_threads(options.parallel.max(1)).build().map_err(|cause| {
                Error::new(ErrorKind::Unavailable, format!("cannot start threads: {cause}")).caused_by(cause)
            })?;
        Ok(Self {
            episodes: episodes.iter().map(digested).collect(),
            given,
            embedders,
            scorer,
            options,
            threads,
        })
    }

    pub fn perform(&self, choice: &Choice) -> Result<Performance> {
        let retrievals = self.remember(choice)?;
        let mut batches = Vec::new();
        for ((episode, _), retrieval) in self.episodes.iter().zip(&retrievals) {
            let tasks = Vec::from_iter(episode.tasks.iter().zip(&retrieval.tasks));
            let alike = tasks.chunk_by(|a, b| a.1.context == b.1.context);
            batches.extend(alike.map(|tasks| Batch { memory: &choice.name, episode, tasks: tasks.to_vec() }));
        }
        let task = format!("{}: scoring", choice.name);
        let outcomes = self.map(&task, &batches, |batch| self.scorer.score(batch))?;
        Ok(Performance {
            memory: choice.name.clone(),
            is_the_agents: choice.is_the_agents(),
            ingestions: retrievals.iter().map(|retrieval| retrieval.ingestion).collect(),
            outcomes: outcomes.into_iter().flatten().collect(),
        })
    }

    fn remember(&self, choice: &Choice) -> Result<Vec<Retrieval>> {
        let Self { given, options, scorer: Scorer { folder, .. }, .. } = *self;
        let (hangs, resumed) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let (setting, task) = (self.setting(choice)?, format!("{}: remembering", choice.name));
        let is_whole = |retrieval: &Retrieval| {
            let mut contexts = retrieval.tasks.iter().map(|task| &task.context);
            retrieval.ingestion.lost == 0
                && contexts.all(|file| file.as_ref().is_ok_and(|file| folder.has(file)))
        };
        let retrievals = self.map(&task, &self.episodes, |(episode, digest)| {
            let key = (&setting, digest);
            if let Some(retrieval) = folder.kept(&key).filter(is_whole) {
                resumed.fetch_add(1, Ordering::Relaxed);
                return Ok(retrieval);
            }
            if hangs.load(Ordering::Relaxed) >= MOST_HANGS {
                return Ok(Retrieval::default().cut_short(episode, &broken("the memory kept hanging")));
            }
            let (own_choice, own_given) = (choice.clone(), given.clone());
            let retrieval = retrieve(choice, move || own_choice.open(&own_given), episode, given, folder)?;
            hangs.fetch_add(retrieval.hung.into(), Ordering::Relaxed);
            if is_whole(&retrieval) {
                folder.keep(&key, &retrieval)?;
            }
            Ok(retrieval)
        })?;
        if let count @ 1.. = resumed.into_inner() {
            let notice = format!("{}: histories resumed from an earlier run: {count}.", choice.name);
            (options.on_event)(Event::Notice(&notice));
        }
        Ok(retrievals)
    }

    /// The result of `work` on each item, in the items' order. After an error no further item is begun.
    fn map<T: Sync, R: Send>(
        &self,
        task: &str,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let (finished, total) = (AtomicU64::new(0), items.len() as u64);
        let count = |_: &Result<R>| {
            let done = finished.fetch_add(1, Ordering::Relaxed) + 1;
            (self.options.on_event)(Event::Progress { task, done, total });
        };
        self.threads.install(|| items.par_iter().with_max_len(1).map(&work).inspect(count).collect())
    }

    /// A digest of all but the episode that a memory's contexts depend on.
    fn setting(&self, choice: &Choice) -> Result<String> {
        let Provisions { budget, window, messages_per_write, writer, .. } = self.given;
        let build = match choice.kind {
            Kind::Outside(_) => self.version(choice)?,
            _ => self.options.build.clone(),
        };
        let writer = writer.as_ref().filter(|_| choice.needs_model()).map(Model::name);
        let embedders = self.embedders.filter(|_| choice.uses_embedder());
        Ok(digest(&(choice, build, writer, embedders, budget, window, messages_per_write)))
    }

    /// An outside memory's version, or nothing if it gives none. One that is down is taken to be what it last was,
    /// so that its finished histories can be scored without it.
    fn version(&self, choice: &Choice) -> Result<String> {
        let (folder, key) = (self.scorer.folder, ("version", choice));
        let version = match folder.kept::<Value>(&key) {
            Some(Value::Null) => Value::Null,
            last => match choice.version(self.given) {
                Ok(version) => folder.keep(&key, &version).map(|()| version)?,
                Err(_) => last.unwrap_or_default(),
            },
        };
        Ok(if version.is_null() { String::new() } else { version.to_string() })
    }
}
