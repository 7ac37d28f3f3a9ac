//! Gathers what a recall reads: the space's index, its facts and the request's vector.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::remarks::Remarks;
use super::{Found, Pace, Recall, Request, Vectors, View};
use crate::Result;
use crate::cache::language_of;
use crate::dates::is_hangul;
use crate::handle::SpaceHandle;
use crate::index::{Cue, Cues, Effort, Embeddings, FactIndex, Snapshot};
use crate::ledger::Entry;
use crate::models::Language;

/// The small piece of text that an agent needs to act on `request`.
pub(crate) fn recall(space: &SpaceHandle, request: &Request) -> Result<Recall> {
    viewing(space, request, |view, snapshot| {
        let fact_index = fact_index_of(space, view)?;
        let selective = request.min_relevance.is_some_and(|least| least > 0.0);
        let mut whole = if selective { None } else { super::everything(view, &fact_index)? };
        let wants_ranking = request.explain.is_some() || request.min_relevance.is_some();
        if let Some(whole) = whole.take_if(|_| !wants_ranking) {
            return Ok(whole);
        }
        let mut best = with_vectors(space, request, snapshot, |vectors| {
            super::best(view, &fact_index, vectors, space.memory.caches.models.reranker().as_deref())
        })?;
        let Some(whole) = whole else { return Ok(best) };
        best.explanation.iter_mut().flatten().for_each(|weighed| weighed.chosen = true);
        Ok(Recall { relevance: best.relevance, explanation: best.explanation, ..whole })
    })
}

/// The `limit` entries that answer `request` best among those that `keep` accepts: whole, best first, and
/// with no regard to the request's budget.
pub(crate) fn find(
    space: &SpaceHandle,
    request: &Request,
    limit: usize,
    sessions: Option<&BTreeSet<String>>,
    keep: impl Fn(&Entry) -> bool,
) -> Result<Vec<Found>> {
    viewing(space, request, |view, snapshot| {
        let mut found = with_vectors(space, request, snapshot, |vectors| {
            super::find::entries(view, vectors, limit, sessions, &keep)
        })?;
        let fact_index = fact_index_of(space, view)?;
        let remarks = Remarks::new(&fact_index, view.today());
        for Found { entry, rejected, .. } in &mut found {
            *rejected = remarks.rejection(entry, &entry.text).is_some();
        }
        Ok(found)
    })
}

/// The user's standing rules and preferences, for the start of a conversation.
pub(crate) fn standing_rules(space: &SpaceHandle, request: &Request) -> Result<Recall> {
    viewing(space, request, |view, _| super::rules(view, &*fact_index_of(space, view)?))
}

/// The same rules, as entries.
pub(crate) fn standing_entries(space: &SpaceHandle, scope: Option<&str>, limit: usize) -> Result<Vec<Entry>> {
    let request = Request { scope: scope.map(str::to_owned), ..Request::default() };
    viewing(space, &request, |view, _| super::rule_entries(view, limit))
}

fn viewing<T>(
    space: &SpaceHandle,
    request: &Request,
    work: impl FnOnce(&View<'_>, &Arc<Snapshot>) -> Result<T>,
) -> Result<T> {
    request.check()?;
    let now = space.memory.time(request.now)?;
    let snapshot = space.cache().snapshot(effort(request.pace))?;
    work(&View::new(request, now, &snapshot, space.store(), &space.name), &snapshot)
}

fn fact_index_of(space: &SpaceHandle, view: &View<'_>) -> Result<Arc<FactIndex>> {
    space.cache().fact_index(view.request.now.map(|_| view.now.instant()))
}

/// Does `work` with vectors if a model can be had, and else without.
fn with_vectors<T>(
    space: &SpaceHandle,
    request: &Request,
    snapshot: &Arc<Snapshot>,
    work: impl FnOnce(Option<Vectors<'_>>) -> Result<T>,
) -> Result<T> {
    let embedded_text = request.embedded_text(snapshot);
    if snapshot.rows() == 0 || !embedded_text.contains(char::is_alphanumeric) {
        return work(None);
    }
    let is_korean = embedded_text.contains(is_hangul) && Cues::of(&embedded_text).has(Cue::NonLatin);
    let language = if is_korean { Language::Multilingual } else { language_of(snapshot) };
    let embed = || -> Result<Option<(Arc<Embeddings>, Vec<f32>)>> {
        let Some((embeddings, embedder)) =
            space.cache().embeddings(snapshot, language, effort(request.pace))?
        else {
            return Ok(None);
        };
        Ok(Some((embeddings, embedder.embed_request(&embedded_text)?)))
    };
    let embedded = embed().unwrap_or_else(|error| space.cache().without_vectors(&error));
    work(embedded.as_ref().map(|(embeddings, request)| Vectors { embeddings, request }))
}

fn effort(pace: Pace) -> Effort {
    match pace {
        Pace::Hurried => Effort::Least,
        Pace::Normal => Effort::Bounded,
        Pace::Patient => Effort::Full,
    }
}
