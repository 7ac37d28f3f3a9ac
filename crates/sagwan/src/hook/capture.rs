//! Stores what is new in a transcript. It goes through the importer, so a turn has one id by either route,
//! and a bookmark that is lost or stale costs only time.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use sagwan_core::{FolderScope, ImportFormat, ImportOptions, Space};

use super::bookmarks::{Bookmark, Bookmarks, landmark};
use super::event::Event;
use super::{early, pause};
use crate::context::Context;
use crate::exclusions::Exclusions;
use crate::output::tell;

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
        pause::end(&self.bookmarks, event, &self.space)?;
        let scope = match event.cwd.as_ref().map(|folder| self.exclusions.scope_of(Path::new(folder))) {
            Some(FolderScope::Named(scope)) => Some(scope),
            Some(_) => return Ok(false),
            None => None,
        };
        if let Some(turn) = &event.hermes_turn {
            return turn.store(&self.space, event.session_id.as_deref()).map(|()| true);
        }
        let transcript = event.transcript();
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

    /// Makes private what paused conversations wrote after their last event. It comes before a new
    /// conversation is read, which may be a fork of one of them.
    pub fn paused_stragglers(&self) -> Result<()> {
        let has_grown = |mark: &Bookmark| {
            let length = fs::metadata(&mark.transcript).map_or(0, |file| file.len());
            mark.pause.as_ref().is_some_and(|pause| pause.from < length)
        };
        self.bookmarks
            .all()
            .filter(has_grown)
            .try_for_each(|mark| pause::catch_up(&self.bookmarks, mark, &self.space))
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
                Err(_) => self.bookmarks.remove(&mark),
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
        if is_same_file {
            (options.resume_at, options.secret_lines) = (mark.resume_at, mark.secret_lines.clone());
        }
        let landmark = landmark(&mut file, length).with_context(unreadable)?;
        let report = self.space.import(&[path], &options)?;
        if report.cleared > 0 {
            tell(format_args!(
                "sagwan: left out {} messages from before the space was erased. `sagwan import --again` stores them",
                report.cleared
            ));
        }
        let read = report.files.first();
        let resume_at = read.and_then(|file| file.resume_at).unwrap_or_default();
        let secret_lines = read.map(|file| file.secret_lines.clone()).unwrap_or_default();
        self.bookmarks.put(&Bookmark { length, landmark, resume_at, secret_lines, ..mark })?;
        Ok(report.added > 0)
    }
}
