//! Making claims and aliases.

use std::collections::HashMap;

use serde::Serialize;

use super::Space;
use crate::dates::{Day, Lean, SaidAt, WrittenTime, resolve_day};
use crate::facts::{ClaimReport, Status, Timeline, fold};
use crate::ledger::{Alias, Body, Claim, ClaimedDate, Erasure, Id, Named, NewClaim, Record, Source, Verb};
use crate::{Error, ErrorKind, Result};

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

impl Space {
    /// Stores a claim, and says whether the gate accepted it. The same claim with the same time is stored once.
    ///
    /// ```
    /// use sagwan_core::{Config, FactsQuery, Memory, NewClaim, Source, Status, Verb};
    ///
    /// let space = Memory::ephemeral(Config::new(""))?.space("mina");
    /// space.claim(NewClaim::new(Verb::Set, "Mina", "home", "Mapo"))?;
    ///
    /// let mut forged = NewClaim::new(Verb::Set, "Mina", "home", "Suyeong");
    /// forged.source = Some(Source::External);
    /// assert_eq!(space.claim(forged)?.claim.status, Status::Pending);
    /// assert_eq!(space.facts(&FactsQuery::default())?.facts[0].value, "Mapo");
    /// # Ok::<(), sagwan_core::Error>(())
    /// ```
    pub fn claim(&self, claim: NewClaim) -> Result<Claimed> {
        let is_vouched = self.vouches_for_time(&claim);
        let mut draft = self.draft_claim(claim, None)?;
        if !is_vouched {
            self.lower_backdated_relays(vec![&mut draft.record])?;
        }
        self.store_one(draft)
    }

    /// Stores claims under the name of a batch, all or none. One that was retracted or rejected stays so.
    pub fn claim_all(&self, claims: impl IntoIterator<Item = NewClaim>, batch: &str) -> Result<Vec<Claimed>> {
        let draft = |(index, claim)| {
            let is_vouched = self.vouches_for_time(&claim);
            let draft =
                self.draft_claim(claim, Some(batch)).map_err(|error| error.at(format!("claim {index}")))?;
            Ok((draft, is_vouched))
        };
        let mut drafts: Vec<(Draft, bool)> = (1_usize..).zip(claims).map(draft).collect::<Result<_>>()?;
        let unvouched = drafts.iter_mut().filter(|(_, is_vouched)| !is_vouched);
        self.lower_backdated_relays(unvouched.map(|(draft, _)| &mut draft.record).collect())?;
        self.store_drafts(drafts.into_iter().map(|(draft, _)| draft).collect())
    }

    /// Declares two names to be one, if the gate lets it.
    pub fn alias(&self, alias: NewAlias) -> Result<Claimed> {
        let NewAlias { of, name, same_as, at: written, source } = alias;
        let alias = Alias { of, name: name.trim().to_owned(), same_as: same_as.trim().to_owned() };
        alias.check()?;
        if fold(&alias.name) == fold(&alias.same_as) {
            return Err(Error::invalid(
                "the two names are one already: names match in any case or Unicode form",
            ));
        }
        let (source, at) = (self.permit(source)?, self.memory.time(written)?);
        let id = alias.id(source, &written.unwrap_or(at.into()));
        self.store_one(self.draft(self.record(id, source, at, Body::Alias(alias), None))?)
    }

    /// Checks one claim and resolves its dates, and stores nothing.
    pub(crate) fn draft_claim(&self, new: NewClaim, batch: Option<&str>) -> Result<Draft> {
        let NewClaim { verb, since, until, past, many, quote, entries: mut cites, .. } = new;
        cites.sort_unstable();
        cites.dedup();
        let [subject, attribute, value] =
            [new.subject, new.attribute, new.value].map(|text| text.trim().to_owned());
        let mut claim =
            Claim { verb, subject, attribute, value, since: None, until: None, past, many, cites, quote };
        claim.check()?;

        let source = self.permit(new.source)?;
        let (source, at, written) = match self.standing_of(&claim)? {
            Some((lowest, latest)) => (source.min(lowest), latest, None),
            None => (source, self.memory.time(new.at)?, new.at),
        };
        // The verb stands in for the tense that a bare "March" or "Monday" lacks.
        let (start_lean, end_lean) = match verb {
            Verb::Set if !past => (Lean::Past, Lean::Nearest),
            Verb::Set | Verb::End => (Lean::Past, Lean::Past),
            Verb::Plan | Verb::PlanEnd => (Lean::Future, Lean::Future),
        };
        claim.since = claimed_date(since, at.day(), start_lean).map_err(|error| error.at("the first day"))?;
        claim.until = claimed_date(until, at.day(), end_lean).map_err(|error| error.at("the last day"))?;
        claim.check()?;
        if past && claim.verb_on(at.day()) == Verb::Plan {
            let day = at.day();
            return Err(Error::invalid(format!(
                "a past value cannot start after {day}, when it was said: correct the first day"
            )));
        }
        let id = claim.id(source, (claim.cites.is_empty()).then(|| written.unwrap_or(at.into())).as_ref());
        self.draft(self.record(id, source, at, Body::Claim(claim), batch.map(str::to_owned)))
    }

    /// Stores drafts in one transaction.
    pub(crate) fn store_drafts(&self, drafts: Vec<Draft>) -> Result<Vec<Claimed>> {
        let (records, masked): (Vec<_>, Vec<_>) =
            drafts.into_iter().map(|draft| (draft.record, draft.masked)).unzip();
        if !records.is_empty() {
            self.append(&records)?;
        }
        let timeline = self.timeline(None)?;
        records.iter().zip(masked).map(|(record, masked)| claimed(&timeline, record.id, masked)).collect()
    }

    fn store_one(&self, mut draft: Draft) -> Result<Claimed> {
        loop {
            self.append(std::slice::from_ref(&draft.record))?;
            let stored = claimed(&*self.timeline(None)?, draft.record.id, draft.masked.clone())?;
            // The user may say again what was retracted; a replay by anyone else must not undo the retraction.
            if stored.claim.status != Status::Retracted || draft.record.source != Source::User {
                return Ok(stored);
            }
            draft.record.id = Id::derive("said again", &[draft.record.id.as_bytes()]);
        }
    }

    fn draft(&self, mut record: Record) -> Result<Draft> {
        if !self.store().by_id(&self.name, &[Erasure::id_for(record.id)])?.is_empty() {
            return Err(forgotten());
        }
        let masked = self.mask(&mut record)?.into_iter().collect();
        Ok(Draft { record, masked })
    }

    /// The lowest source and the latest time among the entries that `claim` cites, if it cites any.
    fn standing_of(&self, claim: &Claim) -> Result<Option<(Source, SaidAt)>> {
        let found = self.store().by_id(&self.name, &claim.cites)?.into_iter();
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
            return Err(Error::invalid(
                "the quote is in none of the cited entries: copy it from one of them",
            ));
        }
        let latest = entries.values().max_by_key(|entry| (entry.at.instant(), entry.id));
        Ok(entries.values().map(|entry| entry.source).min().zip(latest.map(|entry| entry.at)))
    }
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

fn claimed_date(phrase: Option<String>, said: Day, lean: Lean) -> Result<Option<ClaimedDate>> {
    let resolve = |phrase: String| {
        Ok(ClaimedDate { period: resolve_day(&phrase, said, lean)?, phrase: phrase.trim().to_owned() })
    };
    phrase.map(resolve).transpose()
}
