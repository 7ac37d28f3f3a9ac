//! Keeps a relayed claim from passing the gate once the outside entry that held it back is gone.

use std::collections::HashSet;

use crate::Result;
use crate::facts::Rule;
use crate::handle::SpaceHandle;
use crate::ledger::{Body, Decision, Id, Record, Source};

/// Rejects the claims that are held back as relays of `ids`, which would pass once those are gone, and
/// counts them.
pub(crate) fn reject_relays_of(space: &SpaceHandle, ids: &[Id], dry_run: bool) -> Result<u64> {
    let (timeline, going): (_, HashSet<&Id>) = (space.cache().timeline(None)?, ids.iter().collect());
    let rejections: Vec<Record> = timeline
        .pending()
        .filter(|claim| claim.rule == Rule::Relayed && claim.because_of.is_some_and(|id| going.contains(&id)))
        .filter(|claim| !claim.entries.iter().chain([&claim.id]).any(|id| going.contains(id)))
        .map(|claim| {
            // Dated with the claim, so that no replay of an earlier day believes it either.
            let (decision, at) = (Decision { target: claim.id, accept: false }, claim.said_at);
            space.record(decision.id(&at.into()), Source::User, at, Body::Decision(decision), None)
        })
        .collect();
    if !dry_run {
        space.append(&rejections)?;
    }
    Ok(rejections.len() as u64)
}
