//! Checking a model's reply against the entries that it was shown. It names no source, no space and no day.

use serde::Deserialize;

use super::group::Group;
use crate::dates::{Lean, resolve_day, resolve_day_at};
use crate::ledger::{Entry, NewClaim, Verb, expiration_day};
use crate::models::llm::{Failure, FailureKind, Reply};
use crate::words::fold;

/// A reply, by entry: what it claims of each, in the group's order.
pub(super) struct Extraction(pub Vec<Result<Vec<NewClaim>, &'static str>>);

#[derive(Deserialize)]
struct Written {
    claims: Vec<WrittenClaim>,
}

#[derive(Deserialize)]
struct WrittenClaim {
    entry: usize,
    quote: String,
    kind: Kind,
    subject: String,
    attribute: String,
    value: String,
    since: Option<String>,
    until: Option<String>,
    many: Option<bool>,
    replaces: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Set,
    End,
    Past,
    Plan,
    PlanEnd,
}

impl Extraction {
    /// One bad claim voids all that is claimed of its entry. A reply with nothing else in it is a failure.
    pub fn read(reply: &Reply, group: &Group) -> Result<Self, Failure> {
        let malformed = |why| Failure::new(FailureKind::Malformed, why);
        let mut by_entry: Vec<_> = group.entries.iter().map(|_| Ok(Vec::new())).collect();
        let texts: Vec<_> = group.entries.iter().map(|member| fold(member.text())).collect();
        for claim in reply.json::<Written>()?.claims {
            let index = claim.entry.checked_sub(1).filter(|index| *index < texts.len());
            let index = index.ok_or_else(|| malformed("the reply cites an entry that it was not shown"))?;
            match (claim.checked(&group.entries[index].entry, &texts[index]), &mut by_entry[index]) {
                (Ok(claims), Ok(kept)) => kept.extend(claims),
                (Err(why), kept) => *kept = Err(why),
                (Ok(_), Err(_)) => {}
            }
        }
        let has_claims = by_entry.iter().flatten().any(|claims| !claims.is_empty());
        match by_entry.iter().find_map(|outcome| outcome.as_ref().err()) {
            Some(why) if !has_claims => Err(malformed(why)),
            _ => Ok(Self(by_entry)),
        }
    }
}

impl Kind {
    /// In an undated entry "tomorrow" or "last year" names no day, but still tells a plan or the past from a fact.
    fn in_tense(self, since: &Option<String>, until: &Option<String>, entry: &Entry) -> Self {
        let day = entry.at.day();
        let [since, until] = [since, until].map(|phrase| resolve_day(phrase.as_ref()?, day, Lean::Past).ok());
        match self {
            Self::Set if since.is_some_and(|since| since.from > day) => Self::Plan,
            Self::Set if until.is_some_and(|until| until.to < day) => Self::Past,
            Self::End if until.or(since).is_some_and(|end| end.from > day) => Self::PlanEnd,
            kind => kind,
        }
    }
}

impl WrittenClaim {
    fn checked(self, entry: &Entry, folded_text: &str) -> Result<Vec<NewClaim>, &'static str> {
        let given = |text: Option<String>| text.filter(|text| !fold(text).is_empty());
        let is_there = |text: &String| folded_text.contains(&fold(text));
        let (since, until) = (given(self.since), given(self.until));
        let quote = given(Some(self.quote))
            .filter(is_there)
            .ok_or("the reply cites a quote that is not in its entry")?;
        if !since.iter().chain(&until).all(is_there) {
            return Err("the reply gives a date in words that are not in its entry");
        }
        let kind = if entry.undated { self.kind.in_tense(&since, &until, entry) } else { self.kind };
        // "A while ago" names no day, but the claim is sound without one.
        let period = |phrase: &String| resolve_day_at(phrase, entry.at, Lean::Past).ok();
        let [since, until] = [since, until].map(|phrase| phrase.filter(|phrase| period(phrase).is_some()));
        let (verb, since, until) = match kind {
            Kind::Set | Kind::Past => (Verb::Set, since, until),
            Kind::Plan => (Verb::Plan, since, until),
            Kind::End => (Verb::End, None, until.or(since)),
            Kind::PlanEnd => (Verb::PlanEnd, None, until.or(since)),
        };
        // What a memory says ends with the memory.
        let expiration = expiration_day(entry.key.as_deref(), entry.meta.as_ref()).filter(|&day| {
            kind == Kind::Set
                && since.as_ref().and_then(period).is_none_or(|start| start.from <= day)
                && until.as_ref().and_then(period).is_none_or(|end| day < end.to)
        });
        let until = expiration.map(|day| day.to_string()).or(until);
        // Citing the entry is what gives the claim its source and its time.
        let claim = NewClaim {
            since,
            until,
            past: kind == Kind::Past,
            many: self.many == Some(true) && matches!(verb, Verb::Set | Verb::Plan),
            entries: vec![entry.id],
            quote: Some(quote),
            ..NewClaim::new(verb, self.subject, self.attribute, self.value)
        };

        let replaced =
            given(self.replaces).filter(|old| kind == Kind::Set && fold(old) != fold(&claim.value));
        let ending = replaced.map(|value| {
            let last_day =
                claim.since.as_ref().and_then(period).and_then(|start| start.from.yesterday().ok());
            let until = last_day.map(|day| day.to_string());
            NewClaim { verb: Verb::End, value, since: None, until, many: false, ..claim.clone() }
        });
        Ok(ending.into_iter().chain([claim]).collect())
    }
}
