//! Works through a list on several threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use sagwan_core::{Event, Result};

use super::Options;

/// The result of `work` on each item, in the items' order. After an error no further item is begun.
pub(super) fn map<T: Sync, R: Send>(
    task: &str,
    items: &[T],
    options: &Options,
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let (next, finished) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let worker = || {
        let mut results = Vec::new();
        loop {
            let number = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(number) else { return results };
            results.push((number, work(item).inspect_err(|_| next.store(items.len(), Ordering::Relaxed))));
            let done = finished.fetch_add(1, Ordering::Relaxed) as u64 + 1;
            (options.on_event)(Event::Progress { task, done, total: items.len() as u64 });
        }
    };
    let mut results: Vec<_> = std::thread::scope(|threads| {
        let workers = Vec::from_iter((0..options.parallel.max(1)).map(|_| threads.spawn(worker)));
        let joined = workers.into_iter().map(|worker| worker.join());
        joined.flat_map(|results| results.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    });
    results.sort_by_key(|(number, _)| *number);
    results.into_iter().map(|(_, result)| result).collect()
}
