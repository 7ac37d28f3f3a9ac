//! Keeps a store's cache folder within a bound, by deleting the files of the spaces least recently used.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use super::Folder;
use super::folder::LOCK;

/// An empty file, whose time is that at which any process last measured the folder.
const MEASURED: &str = "measured";
/// Measuring lists every space's files. It is done this often for the sake of short-lived processes, and by
/// any process that has written a `SLACK`th of the bound, which is the room that an eviction leaves.
const MEASURE_EVERY: Duration = Duration::from_secs(300);
const SLACK: u64 = 16;

pub(crate) struct DiskBound {
    bound: u64,
    /// What this process may have written since it last measured.
    grown: AtomicU64,
}

impl DiskBound {
    pub fn new(bound: u64) -> Self {
        Self { bound, grown: AtomicU64::new(0) }
    }

    /// Marks `folder` as used now, and makes room for it. A failure here costs disk and nothing else.
    pub fn note_use(&self, folder: &Folder, grown: u64) {
        // A small space has no files, and so no lock.
        let lock = File::options().append(true).open(folder.0.join(LOCK));
        if lock.and_then(|lock| lock.set_modified(SystemTime::now())).is_err() || grown == 0 {
            return;
        }
        let Some(root) = folder.0.parent() else { return };
        let age = modified(&root.join(MEASURED)).and_then(|time| time.elapsed().ok());
        let grown = self.grown.fetch_add(grown, Ordering::Relaxed) + grown;
        if grown > self.bound / SLACK || age.is_none_or(|age| age > MEASURE_EVERY) {
            self.grown.store(0, Ordering::Relaxed);
            let _ = self.evict(root, folder);
        }
    }

    fn evict(&self, root: &Path, in_use: &Folder) -> io::Result<()> {
        // A full disk may refuse the mark, and that is when evicting matters most.
        let _ = File::create(root.join(MEASURED)).and_then(|mark| mark.set_modified(SystemTime::now()));
        let mut spaces = Vec::new();
        for child in fs::read_dir(root)? {
            let folder = Folder(child?.path());
            let Some(used) = modified(&folder.0.join(LOCK)) else { continue };
            let files = folder.files()?;
            let bytes: u64 = files.iter().filter_map(|(file, _)| Some(fs::metadata(file).ok()?.len())).sum();
            spaces.push((used, bytes, folder));
        }
        spaces.sort_by_key(|(used, ..)| *used);
        let mut total: u64 = spaces.iter().map(|(_, bytes, _)| bytes).sum();
        for (_, bytes, folder) in
            spaces.iter().filter(|(_, bytes, folder)| *bytes > 0 && folder.0 != in_use.0)
        {
            if total <= self.bound - self.bound / SLACK {
                break;
            }
            // The folder and its lock stay: with a new lock, a saver and an eraser could each hold one.
            if folder.lock(false).and_then(|_lock| folder.sweep(|_| true)).is_ok() {
                total -= bytes;
            }
        }
        Ok(())
    }
}

fn modified(file: &Path) -> Option<SystemTime> {
    fs::metadata(file).and_then(|about| about.modified()).ok()
}
