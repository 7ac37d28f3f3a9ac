//! Two things about a relayed claim that the gate cannot see, because it reads only the times said and the
//! entries that are left: that the outside entry was there first, and that it was there at all.

use std::collections::HashSet;

use super::Space;
use crate::Result;
use crate::facts::{Finder, Mentions, Rule};
use crate::ledger::{Body, Decision, Id, Kind, NewClaim, Record, Source};
use crate::store::{Order, Scan};

impl Space {
    /// Whether the time of `claim` is the owner's word, and so tells what had been said before it.
    pub(super) fn vouches_for_time(&self, claim: &NewClaim) -> bool {
        self.ceiling == Source::User && (claim.at.is_some() || !claim.entries.is_empty())
    }

    /// Gives an agent's claim the source of a stored outside entry that holds its value and is dated after it.
    /// Either of the two dates may be forged, but the agent could read the entry.
    pub(super) fn lower_backdated_relays(&self, mut claims: Vec<&mut Record>) -> Result<()> {
        claims.retain(|claim| claim.source == Source::Agent);
        let phrases = Mentions::wanted(claims.iter().map(|claim| &**claim));
        if phrases.is_empty() {
            return Ok(());
        }
        let later = Scan {
            kinds: vec![Kind::Entry],
            sources: vec![Source::Tool, Source::External],
            said_from: claims.iter().map(|claim| claim.at.instant()).min(),
            order: Order::Oldest,
            ..Scan::default()
        };
        let (finder, mut mentions) = (Finder::new(&phrases)?, Mentions::default());
        self.store().each(&self.name, &later, |stored| {
            mentions.observe(&finder, &stored.record);
            Ok(())
        })?;
        let outside = mentions.outside();
        self.search(&mut mentions, &outside, &[Source::User], 0, None)?;
        for record in claims {
            if let Body::Claim(claim) = &record.body
                && let Some((at, id)) = mentions.only_outside(&claim.value)
                && at > record.at.instant()
                && let Some(entry) = self.store().by_id(&self.name, &[id])?.pop()
            {
                record.source = entry.record.source;
            }
        }
        Ok(())
    }

    /// Rejects the claims that are held back as relays of `ids`, which would pass once those are gone, and
    /// counts them.
    pub(super) fn reject_relays_of(&self, ids: &[Id], dry_run: bool) -> Result<u64> {
        let (timeline, going): (_, HashSet<&Id>) = (self.timeline(None)?, ids.iter().collect());
        let rejections: Vec<Record> = timeline
            .pending()
            .filter(|claim| {
                claim.rule == Rule::Relayed && claim.because_of.is_some_and(|id| going.contains(&id))
            })
            .filter(|claim| !claim.entries.iter().chain([&claim.id]).any(|id| going.contains(id)))
            .map(|claim| {
                // Dated with the claim, so that no replay of an earlier day believes it either.
                let (decision, at) = (Decision { target: claim.id, accept: false }, claim.said_at);
                self.record(decision.id(&at.into()), Source::User, at, Body::Decision(decision), None)
            })
            .collect();
        if !dry_run {
            self.append(&rejections)?;
        }
        Ok(rejections.len() as u64)
    }
}
