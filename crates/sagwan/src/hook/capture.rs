//! Stores what is new in a transcript. It goes through the importer, so a turn has one id by either route,
//! and a bookmark that is lost or stale costs only time.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use sagwan_core::{FolderScope, ImportFormat, ImportOptions, Space};
use serde::{Deserialize, Serialize};

use super::early;
use super::event::Event;
use crate::context::Context;
use crate::exclusions::Exclusions;
use crate::{folders, settings};

/// How much of the text before a bookmark shows that the file is still the same.
const LANDMARK_BYTES: u64 = 4096;

/// How far one transcript has been stored in one space.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Bookmark {
    transcript: PathBuf,
    /// The file's length when it was last read.
    length: u64,
    landmark: String,
    resume_at: u64,
    /// Whether the agent has lost sight of the conversation's start.
    compacted: bool,
}

/// The bookmarks of one space.
pub struct Bookmarks(PathBuf);

impl Bookmarks {
    /// They lie in the store's folder if it has one, so that they go when it goes.
    pub fn of(context: &Context) -> Result<Self> {
        let root = match context.store_folder()? {
            Some(folder) => folder,
            None => folders::state()?.join(folders::digest(context.store()?.as_bytes())),
        };
        Ok(Self(root.join("hooks").join(folders::digest(context.space_name()?.as_bytes()))))
    }

    pub fn is_compacted(&self, event: &Event) -> bool {
        transcript_of(event)
            .is_some_and(|transcript| self.get(&transcript).is_some_and(|mark| mark.compacted))
    }

    fn path(&self, transcript: &Path) -> PathBuf {
        self.0.join(folders::digest(transcript.as_os_str().as_encoded_bytes()) + ".json")
    }

    fn get(&self, transcript: &Path) -> Option<Bookmark> {
        read_bookmark(&self.path(transcript))
    }

    fn put(&self, mark: &Bookmark) -> Result<()> {
        settings::replace(&self.path(&mark.transcript), &serde_json::to_string(mark)?)
    }

    fn all(&self) -> impl Iterator<Item = Bookmark> {
        fs::read_dir(&self.0).into_iter().flatten().flatten().filter_map(|file| read_bookmark(&file.path()))
    }
}

pub struct Capture {
    space: Space,
    bookmarks: Bookmarks,
    exclusions: Exclusions,
    options: ImportOptions,
}

impl Capture {
    pub fn new(context: &Context, space: Space, skip_tools: bool) -> Result<Self> {
        let exclusions = Exclusions::load()?;
        let mut options = exclusions.clone().import_options();
        options.format = Some(ImportFormat::ClaudeCode);
        options.batch = Some(format!("claude-code-{}", space.memory().now().strftime("%Y-%m")));
        (options.skip_bad, options.defer_indexing, options.skip_tools) = (true, true, skip_tools);
        Ok(Self { space, bookmarks: Bookmarks::of(context)?, exclusions, options })
    }

    /// Stores the new turns of the event's conversation, and tells whether there were any.
    pub fn conversation(&self, event: &Event) -> Result<bool> {
        let scope = match event.cwd.as_ref().map(|folder| self.exclusions.scope_of(Path::new(folder))) {
            Some(FolderScope::Named(scope)) => Some(scope),
            Some(_) => return Ok(false),
            None => None,
        };
        let transcript = transcript_of(event);
        let turn = early::turn(event, transcript.as_deref());
        let written = transcript.map_or(Ok(false), |transcript| self.transcript(transcript, event));
        let Some(mut turn) = turn else { return written };
        turn.scope = scope;
        Ok(self.space.add_early_turn(turn, self.options.batch.clone())? | written?)
    }

    fn transcript(&self, transcript: PathBuf, event: &Event) -> Result<bool> {
        let known = self.bookmarks.get(&transcript);
        let compacted = event.source.as_deref() == Some("compact");
        let is_news = known.is_none() || compacted;
        let mut mark = known.unwrap_or_else(|| Bookmark { transcript, ..Bookmark::default() });
        mark.compacted |= compacted;
        if is_news {
            // Before anything can fail, so that the next conversation knows to catch up on this one.
            self.bookmarks.put(&mark)?;
        }
        self.advance(mark)
    }

    /// Stores what other conversations wrote after their last event, as when a terminal was closed. One
    /// that fails does not hold up the rest.
    pub fn stragglers(&self) -> Result<()> {
        let mut outcome = Ok(());
        for mark in self.bookmarks.all() {
            match fs::metadata(&mark.transcript) {
                Ok(file) if file.is_file() && file.len() != mark.length => {
                    outcome = outcome.and(self.advance(mark).map(drop));
                }
                Ok(_) => {}
                // A conversation that has not begun gets its bookmark back with its first prompt.
                Err(_) => drop(fs::remove_file(self.bookmarks.path(&mark.transcript))),
            }
        }
        outcome
    }

    fn advance(&self, mark: Bookmark) -> Result<bool> {
        let path = &mark.transcript;
        let unreadable = || format!("cannot read {}", path.display());
        // Claude Code creates the file with the first turn, or never if it is told to keep none.
        if !path.try_exists().with_context(unreadable)? {
            return Ok(false);
        }
        ensure!(path.is_file(), "the transcript {} is not a file", path.display());
        let mut file = File::open(path).with_context(unreadable)?;
        let length = file.metadata().with_context(unreadable)?.len();
        let is_same_file = landmark(&mut file, mark.length).with_context(unreadable)? == mark.landmark;
        if length == 0 || is_same_file && length == mark.length {
            return Ok(false);
        }
        let mut options = self.options.clone();
        options.resume_at = if is_same_file { mark.resume_at } else { 0 };
        let landmark = landmark(&mut file, length).with_context(unreadable)?;
        let report = self.space.import(&[path], &options)?;
        let resume_at = report.files.first().and_then(|file| file.resume_at).unwrap_or_default();
        self.bookmarks.put(&Bookmark { length, landmark, resume_at, ..mark })?;
        Ok(report.added > 0)
    }
}

fn transcript_of(event: &Event) -> Option<PathBuf> {
    let path = event.transcript_path.as_ref().filter(|path| !path.is_empty())?;
    std::path::absolute(folders::expanded(Path::new(path)).ok()?).ok()
}

fn read_bookmark(path: &Path) -> Option<Bookmark> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

fn landmark(file: &mut File, end: u64) -> std::io::Result<String> {
    let start = file.seek(SeekFrom::Start(end.saturating_sub(LANDMARK_BYTES)))?;
    let mut bytes = Vec::new();
    file.take(end - start).read_to_end(&mut bytes)?;
    Ok(folders::digest(&bytes))
}
