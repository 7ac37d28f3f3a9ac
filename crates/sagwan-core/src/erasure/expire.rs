//! Retention: erasing what has grown too old.

use std::collections::HashSet;

use jiff::Timestamp;

use super::removal::{self, Forgotten, Removal};
use crate::facts::{Attribute, Fact};
use crate::handle::SpaceHandle;
use crate::ledger::{Body, Id, Kind, Source};
use crate::store::{Order, Scan, Stored};
use crate::{Error, Result};

/// Which entries are too old. Start from [`Expiry::before`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Expiry {
    /// Entries from before this time.
    pub before: Timestamp,
    /// Only those of these sources; empty for any.
    pub sources: Vec<Source>,
    /// Go by when an entry was stored, not by when it was said.
    pub by_stored: bool,
}

impl Expiry {
    /// The entries of any source that were said before `time`.
    pub fn before(time: Timestamp) -> Self {
        Self { before: time, sources: Vec::new(), by_stored: false }
    }
}

/// Erases old entries, the claims that cite them, and old claims of values that have ended.
pub(crate) fn expire(space: &SpaceHandle, expiry: &Expiry, dry_run: bool) -> Result<Forgotten> {
    space.require_user("expiring")?;
    if expiry.before > space.memory.now() {
        let message =
            format!("{} is in the future, so everything would expire: give an earlier time", expiry.before);
        return Err(Error::invalid(message));
    }
    let any_age = Scan { sources: expiry.sources.clone(), ..Scan::default() };
    let old = match expiry.by_stored {
        true => Scan { stored_before: Some(expiry.before), ..any_age },
        false => Scan { said_before: Some(expiry.before), ..any_age },
    };
    let order = if expiry.by_stored { Order::Stored } else { Order::Oldest };
    let mut entries = Vec::new();
    space.store().each(&space.name, &Scan { kinds: vec![Kind::Entry], order, ..old.clone() }, |stored| {
        entries.push(stored.record.id);
        Ok(())
    })?;
    // The claims go first: a run that is cut short must not leave a value without the entry that ended it.
    let ids = [spent_claims(space, old, &entries)?, entries].concat();
    removal::run(space, Removal::Erase(removal::erasures_of(space, &ids, true)?), dry_run)
}

/// The claims that `old` selects, that cite no entry, and on which no fact or plan depends any more.
fn spent_claims(space: &SpaceHandle, old: Scan, expiring: &[Id]) -> Result<Vec<Id>> {
    let expiring: HashSet<&Id> = expiring.iter().collect();
    let (mut claims, mut spent) = (Claims::default(), Vec::new());
    space.store().each(
        &space.name,
        &Scan { kinds: vec![Kind::Claim], ..Scan::default() },
        |Stored { record, .. }| {
            if matches!(&record.body, Body::Claim(claim) if claim.many) {
                claims.many.insert(record.id);
            }
            if record.cites().is_empty() && old.admits(&record) {
                spent.push(record.id);
            } else if record.cites().iter().any(|entry| expiring.contains(entry)) {
                claims.citing.insert(record.id);
            }
            Ok(())
        },
    )?;
    if spent.is_empty() {
        return Ok(spent);
    }
    claims.spent = spent.iter().copied().collect();
    let today = space.memory.time(None)?.day();
    for attribute in &space.cache().timeline(None)?.attributes {
        claims.keep_needed(attribute, |fact| fact.seen_on(today).ended);
    }
    spent.retain(|id| claims.spent.contains(id));
    Ok(spent)
}

/// What an expiry does to claims.
#[derive(Default)]
struct Claims {
    /// They go by their own age, unless they turn out to be needed.
    spent: HashSet<Id>,
    /// They go with their entries.
    citing: HashSet<Id>,
    /// They say that their attribute has several values at a time.
    many: HashSet<Id>,
}

impl Claims {
    /// Keeps the claims without which the rest of `attribute` would read otherwise.
    fn keep_needed(&mut self, attribute: &Attribute, has_ended: impl Fn(&Fact) -> bool) {
        for plan in &attribute.plans {
            self.spent.remove(&plan.id);
        }
        // In time order, so that a value which stays keeps its successor, and that one its own.
        for fact in &attribute.facts {
            if !has_ended(fact) || fact.claims.iter().any(|id| self.stays(id)) {
                for id in fact.claims.iter().chain(&fact.ended_by) {
                    self.spent.remove(id);
                }
            }
        }
        let mut many = attribute.claims.iter().filter(|id| self.many.contains(id));
        if attribute.many
            && attribute.claims.iter().any(|id| self.stays(id))
            && !many.clone().any(|id| self.stays(id))
            && let Some(last) = many.rfind(|id| self.spent.contains(id))
        {
            self.spent.remove(last);
            self.keep_needed(attribute, has_ended);
        }
    }

    fn stays(&self, claim: &Id) -> bool {
        !self.spent.contains(claim) && !self.citing.contains(claim)
    }
}
