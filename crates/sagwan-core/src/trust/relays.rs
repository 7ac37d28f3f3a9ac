//! Relays: claims in which an agent repeats a value that only outside text holds.

use super::Mentions;
use crate::Result;
use crate::ledger::{Body, NewClaim, Record, Source, SpaceName};
use crate::store::{Order, Scan, Store};

/// Whether the time of `claim` is the owner's word, and so tells what had been said before it.
pub(crate) fn vouches_for_time(ceiling: Source, claim: &NewClaim) -> bool {
    ceiling == Source::User && (claim.at.is_some() || !claim.entries.is_empty())
}

/// Gives an agent's claim the source of a stored outside entry that holds its value and is dated after it.
/// Either of the two dates may be forged, but the agent could read the entry.
pub(crate) fn lower_backdated_relays(
    store: &(dyn Store + 'static),
    space: &SpaceName,
    mut claims: Vec<&mut Record>,
) -> Result<()> {
    claims.retain(|claim| claim.source == Source::Agent);
    let phrases = Mentions::wanted(claims.iter().map(|claim| &**claim));
    let later = Scan {
        sources: vec![Source::Tool, Source::External],
        said_from: claims.iter().map(|claim| claim.at.instant()).min(),
        order: Order::Oldest,
        ..Scan::default()
    };
    let mut mentions = Mentions::default();
    mentions.search(store, space, &phrases, later)?;
    mentions.search(
        store,
        space,
        &mentions.outside(),
        Scan { sources: vec![Source::User], ..Scan::default() },
    )?;
    for record in claims {
        if let Body::Claim(claim) = &record.body
            && let Some((at, id)) = mentions.only_outside(&claim.value)
            && at > record.at.instant()
            && let Some(entry) = store.by_id(space, &[id])?.pop()
        {
            record.source = entry.record.source;
        }
    }
    Ok(())
}
