//! Taking a person's edits to the notes back into the ledger.

use std::path::Path;

use serde::Serialize;

use super::diff::{Edit, FactLine};
use crate::facts::{Status, Timeline};
use crate::handle::SpaceHandle;
use crate::ledger::{Id, NewClaim, NewEntry, Source, Verb};
use crate::notes::NotesWritten;
use crate::notes::write::refresh::REMARKS_SESSION;
use crate::notes::write::refresh::{fill_notes, open_notes};
use crate::words::fold;
use crate::write;
use crate::{Error, ErrorKind, Result};

/// The session of the entries that hold a line of facts.
const FACTS_SESSION: &str = "notes/facts";

/// What [`Space::take_notes`](crate::Space::take_notes) took into the ledger, or would take.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NotesTaken {
    /// The lines that became claims, each citing an entry that holds the line.
    pub claims: Vec<String>,
    /// How many of those claims wait for review.
    pub pending: u64,
    /// The other new text, which became entries.
    pub remarks: Vec<String>,
    /// The facts and plans whose lines were deleted or corrected, and whose claims were retracted.
    pub retracted: Vec<String>,
    /// How many deleted lines come back: a quotation goes only by forgetting, and only the user retracts.
    pub restored: u64,
    /// The notes as they were written afterwards, unless this was a dry run.
    pub notes: Option<NotesWritten>,
}

/// Stores what was changed in the notes in `folder` as the word of `source` (by default the ceiling), and
/// then writes the notes anew.
pub(crate) fn take_notes(
    space: &SpaceHandle,
    folder: &Path,
    source: Option<Source>,
    dry_run: bool,
) -> Result<NotesTaken> {
    let source = space.permit(source)?;
    if !source.is_trusted() {
        let message =
            format!("text from the source {source} stays out of the notes: import the files instead");
        return Err(Error::new(ErrorKind::Forbidden, message));
    }
    let mut folder = open_notes(space, folder, None)?;
    if !folder.has_notes() {
        let message =
            format!("no notes were written to {}: import the folder instead", folder.path().display());
        return Err(Error::new(ErrorKind::NotFound, message));
    }
    let mut storer = EditStorer {
        space,
        source,
        dry_run,
        timeline: &*space.cache().timeline(None)?,
        taken: NotesTaken::default(),
    };
    folder.take_edits()?.into_iter().try_for_each(|edit| storer.take(&edit))?;
    let notes = (!dry_run).then(|| fill_notes(space, folder)).transpose()?;
    Ok(NotesTaken { notes, ..storer.taken })
}

struct EditStorer<'a> {
    space: &'a SpaceHandle,
    source: Source,
    dry_run: bool,
    timeline: &'a Timeline,
    taken: NotesTaken,
}

impl EditStorer<'_> {
    fn take(&mut self, edit: &Edit) -> Result<()> {
        let mut unread = Vec::new();
        for line in &edit.facts {
            match self.claim_in(line) {
                Some(claim) => self.state(edit, line, claim)?,
                None => unread.push(line),
            }
        }
        for remark in edit.remarks.iter().cloned().chain(unread.iter().map(|line| line.text())) {
            self.store(edit, &remark, REMARKS_SESSION)?;
            self.taken.remarks.push(remark);
        }
        // New text that is no fact may be an old fact reworded, so then no deletion is taken at its word.
        let is_clear = edit.remarks.is_empty() && unread.is_empty();
        edit.removed.iter().try_for_each(|claims| self.withdraw(edit, claims, is_clear))
    }

    fn claim_in(&self, line: &FactLine) -> Option<NewClaim> {
        let [since, until] = line.days()?;
        let undated = NewClaim::new(Verb::Set, &line.subject, &line.attribute, &line.value);
        let claim =
            NewClaim { since, until, many: self.has_many(line), source: Some(self.source), ..undated };
        write::draft_claim(self.space, claim.clone(), None).is_ok().then_some(claim)
    }

    fn has_many(&self, line: &FactLine) -> bool {
        self.timeline.select(Some(&line.subject), Some(&line.attribute)).any(|attribute| attribute.many)
    }

    fn state(&mut self, edit: &Edit, line: &FactLine, claim: NewClaim) -> Result<()> {
        if let Some(entry) = self.store(edit, &line.text(), FACTS_SESSION)? {
            let claimed = write::claim(self.space, NewClaim { entries: vec![entry], ..claim })?;
            self.taken.pending += u64::from(claimed.claim.status == Status::Pending);
        }
        self.taken.claims.push(line.text());
        Ok(())
    }

    /// The key makes a run that was cut short safe to repeat.
    fn store(&self, edit: &Edit, text: &str, session: &str) -> Result<Option<Id>> {
        let key = Id::derive("note edit", &[&edit.file, &edit.checksum, text].map(str::as_bytes));
        let (session, key) = (Some(session.to_owned()), Some(key.to_string()));
        let meta = Some(serde_json::json!({"file": edit.file}));
        let entry = NewEntry { source: Some(self.source), session, key, meta, ..NewEntry::new(text) };
        (!self.dry_run).then(|| Ok(write::add(self.space, entry)?.id)).transpose()
    }

    /// Retracts the claims of a line that is gone, unless a new value with new dates only succeeds it.
    fn withdraw(&mut self, edit: &Edit, claims: &[Id], is_clear: bool) -> Result<()> {
        let live: Vec<_> = claims.iter().filter_map(|id| self.timeline.claim(*id)).collect();
        let Some(old) = live.first() else {
            self.taken.restored += u64::from(claims.is_empty());
            return Ok(());
        };
        let mut facts = self.timeline.select(Some(&old.subject), Some(&old.attribute)).flat_map(|a| &a.facts);
        let dates = facts.find(|fact| fact.claims.contains(&old.id)).map(|fact| &fact.dates);
        let rewritten = edit.facts.iter().filter(|line| fold(&line.attribute) == fold(&old.attribute));
        let succeeds = |line: &FactLine| {
            !self.has_many(line)
                && fold(&line.value) != fold(&old.value)
                && dates.is_some_and(|dates| *dates != line.dates)
        };
        if rewritten.clone().any(succeeds) {
            return Ok(());
        }
        let is_corrected = rewritten.into_iter().any(|line| self.claim_in(line).is_some());
        if self.source != Source::User || !(is_clear || is_corrected) {
            self.taken.restored += 1;
            return Ok(());
        }
        if !self.dry_run {
            live.iter().try_for_each(|claim| write::retract(self.space, claim.id, None).map(drop))?;
        }
        self.taken.retracted.push(format!("{} / {}: {}", old.subject, old.attribute, old.value));
        Ok(())
    }
}
