//! What only the user may do with a claim: accept, reject or retract it.

use std::collections::HashSet;

use serde::Serialize;

use crate::dates::WrittenTime;
use crate::facts::{ClaimReport, Fact, Status};
use crate::handle::SpaceHandle;
use crate::ledger::{Body, Decision, Id, Retraction, Source};
use crate::query;
use crate::query::Explained;
use crate::query::current;
use crate::{Error, ErrorKind, Result};

/// What waits for the user's decision.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Review {
    /// In the order in which they were said.
    pub pending: Vec<Pending>,
}

/// A claim or an alias that the gate holds back, or the loser of a conflict.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Pending {
    /// The claim, the reason why it waits, and the words that it came from.
    #[serde(flatten)]
    pub explained: Explained,
    /// Whether it passed the gate and then lost a conflict.
    pub conflict: bool,
    /// What holds today for the same attribute.
    pub current: Vec<Fact>,
}

/// Lists the pending claims and aliases, and the losers of open conflicts.
pub(crate) fn review(space: &SpaceHandle) -> Result<Review> {
    let (timeline, today) = (space.cache().timeline(None)?, space.memory.time(None)?.day());
    let losers: HashSet<Id> =
        timeline.attributes.iter().flat_map(|attribute| &attribute.conflicts).map(|loser| loser.id).collect();
    let waiting =
        timeline.claims.iter().filter(|claim| claim.status == Status::Pending || losers.contains(&claim.id));
    let pending = query::explain(space, waiting.cloned().collect())?.into_iter().map(|explained| {
        let claim = &explained.claim;
        let attributes = timeline.select(Some(&claim.subject), Some(&claim.attribute));
        let current = attributes.flat_map(|attribute| current(attribute, today)).collect();
        Pending { conflict: losers.contains(&claim.id), current, explained }
    });
    Ok(Review { pending: pending.collect() })
}

/// Lets a claim or an alias through the gate, and makes it win its conflicts with what was said until `at`
/// (default: now).
pub(crate) fn accept(space: &SpaceHandle, id: Id, at: Option<WrittenTime>) -> Result<ClaimReport> {
    decide(space, Decision { target: id, accept: true }, at)
}

/// Sets a claim or an alias aside, until a later decision accepts it.
pub(crate) fn reject(space: &SpaceHandle, id: Id, at: Option<WrittenTime>) -> Result<ClaimReport> {
    decide(space, Decision { target: id, accept: false }, at)
}

/// Withdraws a claim or an alias for good, as if it had never been made.
pub(crate) fn retract(space: &SpaceHandle, id: Id, at: Option<WrittenTime>) -> Result<ClaimReport> {
    space.require_user("retracting a claim")?;
    let claim = known_claim(space, id)?;
    if claim.status == Status::Retracted && at.is_none() {
        return Ok(claim);
    }
    let retraction = Retraction { target: id };
    rule_on(space, &claim, at, |written| (retraction.id(written), Body::Retraction(retraction)))
}

fn decide(space: &SpaceHandle, decision: Decision, at: Option<WrittenTime>) -> Result<ClaimReport> {
    space.require_user("reviewing a claim")?;
    let claim = known_claim(space, decision.target)?;
    if claim.status == Status::Retracted {
        let message = format!("the claim {} was retracted: to bring it back, make it again", claim.id);
        return Err(Error::new(ErrorKind::Conflict, message));
    }
    rule_on(space, &claim, at, |written| (decision.id(written), Body::Decision(decision)))
}

/// Stores the user's word on `claim`, and reports where that leaves it.
fn rule_on(
    space: &SpaceHandle,
    claim: &ClaimReport,
    written: Option<WrittenTime>,
    word: impl FnOnce(&WrittenTime) -> (Id, Body),
) -> Result<ClaimReport> {
    let at = space.memory.time(written)?;
    let (id, body) = word(&written.unwrap_or(at.into()));
    space.append(&[space.record(id, Source::User, at, body, None)])?;
    known_claim(space, claim.id)
}

fn known_claim(space: &SpaceHandle, id: Id) -> Result<ClaimReport> {
    space.cache().timeline(None)?.claim(id).cloned().ok_or_else(|| {
        let message = format!(
            "there is no claim or alias {id} in this space: take an id from the facts or the review list"
        );
        Error::new(ErrorKind::NotFound, message)
    })
}
