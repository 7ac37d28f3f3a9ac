//! Turns of Claude Code that are stored before its transcript has them, and so before they have an id.

use std::collections::HashMap;

use super::Space;
use crate::import::{TURN_KEY, own_words};
use crate::ledger::{Erasure, Id, Kind, NewEntry, Record, Source};
use crate::store::Appended;
use crate::{Error, Result};

impl Space {
    /// Stores a prompt or a reply of which a hook has heard, and tells whether it was new. The transcript may
    /// come late or never. When it is imported, its first turn with this session and text counts as stored.
    ///
    /// Only the speaker's own words are kept: nothing of a command, a reminder or a block that was pasted.
    pub fn add_early_turn(&self, mut turn: NewEntry, batch: Option<String>) -> Result<bool> {
        let Some(text) = own_words(&turn.text) else { return Ok(false) };
        turn.text = text;
        let mut record = self.entry_record(turn, Id::from_bytes([0; 16]), batch)?;
        record.id = early_id(&record).ok_or_else(|| Error::invalid("an early turn needs its session"))?;
        Ok(self.append(&[record])? == [Appended::Added])
    }

    /// Takes out of `records` those turns of the import `batch` that were stored early, and says what became
    /// of each.
    pub(super) fn take_early_turns(
        &self,
        records: &mut Vec<Record>,
        batch: &str,
        dry_run: bool,
    ) -> Result<Vec<Appended>> {
        let twin_of = |record: &Record| {
            let is_turn = record.entry()?.key.as_ref()?.starts_with(TURN_KEY);
            let is_read_now = record.batch.as_deref() == Some(batch);
            (is_turn && is_read_now && record.source >= Source::Agent).then(|| early_id(record))?
        };
        let twins: Vec<_> = records.iter().map(twin_of).collect();
        let wanted: Vec<_> = twins.iter().flatten().flat_map(|&id| [id, Erasure::id_for(id)]).collect();
        if wanted.is_empty() {
            return Ok(Vec::new());
        }
        let found = self.store().by_id(&self.name, &wanted)?;
        let found: HashMap<_, _> = found.iter().map(|stored| (stored.record.id, &stored.record)).collect();

        let mut outcomes = Vec::new();
        for (record, twin) in std::mem::take(records).into_iter().zip(twins) {
            let early = twin.and_then(|id| Some((id, *found.get(&id).or(found.get(&Erasure::id_for(id)))?)));
            match early {
                Some((id, early)) if self.pair(id, record.id, dry_run)? => {
                    if early.kind() == Kind::Erasure {
                        outcomes.push(Appended::Erased);
                    } else if early.source <= record.source || self.ceiling < early.source || dry_run {
                        outcomes.push(Appended::Known);
                    } else {
                        // The transcript knows better: it was a script that sent the prompt.
                        self.take_out(&[id], |ids| self.store().remove(&self.name, ids))?;
                        records.push(record);
                    }
                }
                _ => records.push(record),
            }
        }
        Ok(outcomes)
    }

    /// Whether `turn` is the one that `early` stands for. The choice is kept, since a transcript is read from
    /// its middle, where a second "yes" looks like the first.
    fn pair(&self, early: Id, turn: Id, dry_run: bool) -> Result<bool> {
        let (store, space) = (self.store(), Some(&self.name));
        let (name, turn) = (format!("early-turn/{early}"), turn.to_string());
        loop {
            if let Some(paired) = store.setting(space, &name)? {
                return Ok(paired == turn);
            }
            if dry_run || store.swap_setting(space, &name, None, Some(&turn))? {
                return Ok(true);
            }
        }
    }
}

/// Made of the masked text, which is all that an import still has when it stores.
fn early_id(record: &Record) -> Option<Id> {
    let entry = record.entry()?;
    Some(Id::derive("entry/early", &[entry.session.as_ref()?.as_bytes(), entry.text.trim().as_bytes()]))
}
