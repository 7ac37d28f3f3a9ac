//! Recalling.

use std::sync::Arc;

use super::Space;
use super::caches::language_of;
use crate::Result;
use crate::dates::is_hangul;
use crate::facts::Timeline;
use crate::index::{Cue, Cues, Effort, Meanings, Snapshot};
use crate::ledger::Entry;
use crate::models::Language;
use crate::recall::{self, Found, Pace, Recall, Request, Vectors, View};

impl Space {
    /// The small piece of text that an agent needs to act on `request`.
    ///
    /// ```
    /// use sagwan_core::{Config, Memory, NewEntry, Request};
    ///
    /// let mina = Memory::ephemeral(Config::new(""))?.space("mina");
    /// mina.add(NewEntry::new("I get my coffee at Heron Roasters."))?;
    /// let recall = mina.recall(&Request::new("Order me a small latte"))?;
    /// assert!(recall.context.contains("Heron Roasters"));
    /// # Ok::<(), sagwan_core::Error>(())
    /// ```
    pub fn recall(&self, request: &Request) -> Result<Recall> {
        self.viewing(request, |view, snapshot| {
            let timeline = self.timeline_of(view)?;
            let selective = request.min_relevance.is_some_and(|least| least > 0.0);
            let mut whole = if selective { None } else { recall::everything(view, &timeline)? };
            let wants_ranking = request.explain.is_some() || request.min_relevance.is_some();
            if let Some(whole) = whole.take_if(|_| !wants_ranking) {
                return Ok(whole);
            }
            let mut best = self.with_vectors(request, snapshot, |vectors| {
                recall::best(view, &timeline, vectors, self.memory.0.models.reranker().as_deref())
            })?;
            let Some(whole) = whole else { return Ok(best) };
            best.explanation.iter_mut().flatten().for_each(|weighed| weighed.chosen = true);
            Ok(Recall { relevance: best.relevance, explanation: best.explanation, ..whole })
        })
    }

    /// The `limit` entries that answer `request` best among those that `keep` accepts: whole, best first,
    /// and with no regard to the request's budget.
    pub fn find(&self, request: &Request, limit: usize, keep: impl Fn(&Entry) -> bool) -> Result<Vec<Found>> {
        self.viewing(request, |view, snapshot| {
            self.with_vectors(request, snapshot, |vectors| recall::find(view, vectors, limit, &keep))
        })
    }

    /// The user's standing rules and preferences, for the start of a conversation. The request's text is not
    /// read; with a scope, the rules of other scopes are left out.
    pub fn standing_rules(&self, request: &Request) -> Result<Recall> {
        self.viewing(request, |view, _| recall::rules(view, &*self.timeline_of(view)?))
    }

    /// The same rules, as entries.
    pub(crate) fn standing_entries(&self, limit: usize) -> Result<Vec<Entry>> {
        self.viewing(&Request::default(), |view, _| recall::rule_entries(view, limit))
    }

    fn viewing<T>(
        &self,
        request: &Request,
        work: impl FnOnce(&View<'_>, &Arc<Snapshot>) -> Result<T>,
    ) -> Result<T> {
        request.check()?;
        let now = self.memory.time(request.now)?;
        let snapshot = self.snapshot(effort(request.pace))?;
        work(&View::new(request, now, &snapshot, self.store(), &self.name), &snapshot)
    }

    fn timeline_of(&self, view: &View<'_>) -> Result<Arc<Timeline>> {
        self.timeline(view.request.now.map(|_| view.now.instant()))
    }

    /// Does `work` with vectors if a model can be had, and else without.
    fn with_vectors<T>(
        &self,
        request: &Request,
        snapshot: &Arc<Snapshot>,
        work: impl FnOnce(Option<Vectors<'_>>) -> Result<T>,
    ) -> Result<T> {
        let gist = request.gist(snapshot);
        if snapshot.rows() == 0 || !gist.contains(char::is_alphanumeric) {
            return work(None);
        }
        let is_korean = gist.contains(is_hangul) && Cues::of(&gist).has(Cue::NonLatin);
        let language = if is_korean { Language::Multilingual } else { language_of(snapshot) };
        let embed = || -> Result<Option<(Arc<Meanings>, Vec<f32>)>> {
            let Some((meanings, embedder)) = self.meanings(snapshot, language, effort(request.pace))? else {
                return Ok(None);
            };
            Ok(Some((meanings, embedder.embed_request(&gist)?)))
        };
        let embedded = embed().unwrap_or_else(|error| self.without_vectors(&error));
        work(embedded.as_ref().map(|(meanings, request)| Vectors { meanings, request }))
    }
}

fn effort(pace: Pace) -> Effort {
    match pace {
        Pace::Hurried => Effort::Least,
        Pace::Normal => Effort::Bounded,
        Pace::Patient => Effort::Full,
    }
}
