//! Making claims and aliases.

use std::collections::HashMap;

use serde::Serialize;

use crate::dates::{Lean, SaidAt, WrittenTime, resolve_day_at};
use crate::facts::{ClaimReport, Status, Timeline};
use crate::handle::SpaceHandle;
use crate::ledger::{Alias, Body, Claim, ClaimedDate, Erasure, Id, Named, NewClaim, Record, Source, Verb};
use crate::words::fold;
use crate::{Error, ErrorKind, Result, trust};

/// A statement that `name` is another word for `same_as`, which is the name that stays on show.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NewAlias {
    /// Whether the names are of subjects or of attributes.
    pub of: Named,
    /// The other word.
    pub name: String,
    /// What it stands for.
    pub same_as: String,
    /// When it was said. The default is now.
    pub at: Option<WrittenTime>,
    /// Whose word it is. The default is the ceiling.
    pub source: Option<Source>,
}

impl NewAlias {
    /// An alias said now, at the ceiling's source.
    pub fn new(of: Named, name: impl Into<String>, same_as: impl Into<String>) -> Self {
        Self { of, name: name.into(), same_as: same_as.into(), at: None, source: None }
    }
}

/// A stored claim or alias, and what became of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Claimed {
    /// Its id, its status and the reason.
    #[serde(flatten)]
    pub claim: ClaimReport,
    /// The names of the masking rules that found a secret in it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub masked: Vec<String>,
}

/// A checked and masked record that is yet to be stored.
pub(crate) struct Draft {
    record: Record,
    masked: Vec<String>,
}

/// Stores a claim, and says whether the gate accepted it.
pub(crate) fn claim(space: &SpaceHandle, claim: NewClaim) -> Result<Claimed> {
    let is_vouched = trust::vouches_for_time(space.ceiling, &claim);
    let mut draft = draft_claim(space, claim, None)?;
    if !is_vouched {
        trust::lower_backdated_relays(space.store(), &space.name, vec![&mut draft.record])?;
    }
    store_one(space, draft)
}

/// Stores claims under the name of a batch, all or none.
pub(crate) fn claim_all(
    space: &SpaceHandle,
    claims: impl IntoIterator<Item = NewClaim>,
    batch: &str,
) -> Result<Vec<Claimed>> {
    let draft = |(index, claim)| {
        let is_vouched = trust::vouches_for_time(space.ceiling, &claim);
        let draft =
            draft_claim(space, claim, Some(batch)).map_err(|error| error.at(format!("claim {index}")))?;
        Ok((draft, is_vouched))
    };
    let mut drafts: Vec<(Draft, bool)> = (1_usize..).zip(claims).map(draft).collect::<Result<_>>()?;
    let unvouched = drafts.iter_mut().filter(|(_, is_vouched)| !is_vouched);
    trust::lower_backdated_relays(
        space.store(),
        &space.name,
        unvouched.map(|(draft, _)| &mut draft.record).collect(),
    )?;
    store_drafts(space, drafts.into_iter().map(|(draft, _)| draft).collect())
}

/// Declares two names to be one, if the gate lets it.
pub(crate) fn alias(space: &SpaceHandle, alias: NewAlias) -> Result<Claimed> {
    let NewAlias { of, name, same_as, at: written, source } = alias;
    let alias = Alias { of, name: name.trim().to_owned(), same_as: same_as.trim().to_owned() };
    alias.check()?;
    if fold(&alias.name) == fold(&alias.same_as) {
        return Err(Error::invalid("the two names are one already: names match in any case or Unicode form"));
    }
    let (source, at) = (space.permit(source)?, space.memory.time(written)?);
    let id = alias.id(source, &written.unwrap_or(at.into()));
    store_one(space, draft(space, space.record(id, source, at, Body::Alias(alias), None))?)
}

/// Checks one claim and resolves its dates, and stores nothing.
pub(crate) fn draft_claim(space: &SpaceHandle, new: NewClaim, batch: Option<&str>) -> Result<Draft> {
    let NewClaim { verb, since, until, past, many, quote, entries: mut cites, .. } = new;
    cites.sort_unstable();
    cites.dedup();
    let [subject, attribute, value] =
        [new.subject, new.attribute, new.value].map(|text| text.trim().to_owned());
    let mut claim =
        Claim { verb, subject, attribute, value, since: None, until: None, past, many, cites, quote };
    claim.check()?;

    let source = space.permit(new.source)?;
    let (source, at, written) = match standing_of(space, &claim)? {
        Some((lowest, latest)) => (source.min(lowest), latest, None),
        None => (source, space.memory.time(new.at)?, new.at),
    };
    // The verb stands in for the tense that a bare "March" or "Monday" lacks.
    let (start_lean, end_lean) = match verb {
        Verb::Set if !past => (Lean::Past, Lean::Nearest),
        Verb::Set | Verb::End => (Lean::Past, Lean::Past),
        Verb::Plan | Verb::PlanEnd => (Lean::Future, Lean::Future),
    };
    claim.since = claimed_date(since, at, start_lean).map_err(|error| error.at("the first day"))?;
    claim.until = claimed_date(until, at, end_lean).map_err(|error| error.at("the last day"))?;
    claim.check()?;
    if past && claim.verb_on(at.day()) == Verb::Plan {
        let day = at.day();
        return Err(Error::invalid(format!(
            "a past value cannot start after {day}, when it was said: correct the first day"
        )));
    }
    let id = claim.id(source, (claim.cites.is_empty()).then(|| written.unwrap_or(at.into())).as_ref());
    draft(space, space.record(id, source, at, Body::Claim(claim), batch.map(str::to_owned)))
}

/// Stores drafts in one transaction.
pub(crate) fn store_drafts(space: &SpaceHandle, drafts: Vec<Draft>) -> Result<Vec<Claimed>> {
    let (records, masked): (Vec<_>, Vec<_>) =
        drafts.into_iter().map(|draft| (draft.record, draft.masked)).unzip();
    if !records.is_empty() {
        space.append(&records)?;
    }
    let timeline = space.cache().timeline(None)?;
    records.iter().zip(masked).map(|(record, masked)| claimed(&timeline, record.id, masked)).collect()
}

fn store_one(space: &SpaceHandle, mut draft: Draft) -> Result<Claimed> {
    loop {
        space.append(std::slice::from_ref(&draft.record))?;
        let stored = claimed(&*space.cache().timeline(None)?, draft.record.id, draft.masked.clone())?;
        // The user may say again what was retracted; a replay by anyone else must not undo the retraction.
        if stored.claim.status != Status::Retracted || draft.record.source != Source::User {
            return Ok(stored);
        }
        draft.record.id = Id::derive("said again", &[draft.record.id.as_bytes()]);
    }
}

fn draft(space: &SpaceHandle, mut record: Record) -> Result<Draft> {
    if !space.store().by_id(&space.name, &[Erasure::id_for(record.id)])?.is_empty() {
        return Err(forgotten());
    }
    let masked = space.mask(&mut record)?.into_iter().collect();
    Ok(Draft { record, masked })
}

/// The lowest source and the latest time among the entries that `claim` cites, if it cites any.
fn standing_of(space: &SpaceHandle, claim: &Claim) -> Result<Option<(Source, SaidAt)>> {
    let found = space.store().by_id(&space.name, &claim.cites)?.into_iter();
    let entries: HashMap<_, _> =
        found.filter_map(|stored| stored.record.into_entry()).map(|entry| (entry.id, entry)).collect();
    if let Some(id) = claim.cites.iter().find(|id| !entries.contains_key(id)) {
        let message =
            format!("there is no entry {id} to cite in this space: list the entries to see their ids");
        return Err(Error::new(ErrorKind::NotFound, message));
    }
    if let Some(quote) = claim.quote.as_deref().map(fold)
        && !entries.values().any(|entry| fold(&entry.text).contains(&quote))
    {
        return Err(Error::invalid("the quote is in none of the cited entries: copy it from one of them"));
    }
    let latest = entries.values().max_by_key(|entry| (entry.at.instant(), entry.id));
    Ok(entries.values().map(|entry| entry.source).min().zip(latest.map(|entry| entry.at)))
}

fn claimed(timeline: &Timeline, id: Id, masked: Vec<String>) -> Result<Claimed> {
    Ok(Claimed { claim: timeline.claim(id).ok_or_else(forgotten)?.clone(), masked })
}

fn forgotten() -> Error {
    Error::new(
        ErrorKind::Conflict,
        "this claim was forgotten, and stays so: to make it anew, give it another time",
    )
}

fn claimed_date(phrase: Option<String>, said: SaidAt, lean: Lean) -> Result<Option<ClaimedDate>> {
    let resolve = |phrase: String| {
        Ok(ClaimedDate { period: resolve_day_at(&phrase, said, lean)?, phrase: phrase.trim().to_owned() })
    };
    phrase.map(resolve).transpose()
}
