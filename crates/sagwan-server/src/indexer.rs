//! Indexes and embeds in the background what was written lately, so that a recall finds that work done.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use sagwan_core::{Memory, Space, SpaceName};
use serde_json::json;

use crate::monitoring::Log;

/// With two, one huge space does not hold up all the others.
const THREADS: usize = 2;
/// A burst of writes to a space is indexed together.
const DELAY: Duration = Duration::from_millis(250);
/// Past this, a space is left to its next recall.
const MOST_WAITING: usize = 10_000;

/// Its threads end when it is dropped, each after the space that it is working on.
pub(crate) struct Indexer(Arc<Shared>);

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue {
    due: VecDeque<(SpaceName, Instant)>,
    /// The spaces that are due or being indexed, and whether each was written to since its indexing began.
    stale: HashMap<SpaceName, bool>,
    closed: bool,
}

impl Indexer {
    pub fn start(memory: &Memory, log: &Log) -> Self {
        let shared = Arc::new(Shared::default());
        for _ in 0..THREADS {
            let (shared, memory, log) = (Arc::clone(&shared), memory.clone(), log.clone());
            std::thread::spawn(move || {
                while let Some(name) = shared.take() {
                    if let Err(error) = memory.space(name.clone()).index() {
                        log.write("warning", "indexing_failed", json!({ "message": error.to_string() }));
                    }
                    let mut queue = shared.queue();
                    if queue.stale.remove(&name) == Some(true) {
                        queue.note(&name);
                    }
                }
            });
        }
        Self(shared)
    }

    pub fn note_write(&self, space: &Space) {
        self.0.queue().note(space.name());
        self.0.changed.notify_one();
    }

    pub fn backlog(&self) -> usize {
        self.0.queue().stale.len()
    }
}

impl Drop for Indexer {
    fn drop(&mut self) {
        self.0.queue().closed = true;
        self.0.changed.notify_all();
    }
}

impl Queue {
    fn note(&mut self, name: &SpaceName) {
        if self.stale.len() < MOST_WAITING && self.stale.insert(name.clone(), true).is_none() {
            self.due.push_back((name.clone(), Instant::now() + DELAY));
        }
    }
}

impl Shared {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for the next space that is due.
    fn take(&self) -> Option<SpaceName> {
        let idle = |queue: &mut Queue| queue.due.is_empty() && !queue.closed;
        let mut queue = self.changed.wait_while(self.queue(), idle).unwrap_or_else(PoisonError::into_inner);
        let (name, due) = queue.due.pop_front().filter(|_| !queue.closed)?;
        drop(queue);
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        self.queue().stale.insert(name.clone(), false);
        Some(name)
    }
}
