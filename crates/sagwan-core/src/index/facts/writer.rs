//! Lays a timeline out as the tables of the index of facts.

use std::collections::{HashMap, HashSet};
use std::slice;

use bytemuck::cast_slice;

use super::rows::{NameRow, Slice, Standing, TermRow, TopicRow, ValueRow};
use crate::Result;
use crate::dates::SaidAt;
use crate::facts::{Attribute, CachedFact, ClaimReport, Fact, Status, Timeline};
use crate::index::block::failed;
use crate::index::{Cues, day_number, each_term, label};
use crate::ledger::{Id, Source};
use crate::words::{fold, words};

/// The bytes of a name or a value whose terms are matched with a request's.
const MATCHED_BYTES: usize = 240;

#[derive(Default)]
pub(super) struct Tables<'a> {
    topics: Vec<TopicRow>,
    rejections: Vec<TopicRow>,
    values: Vec<ValueRow>,
    names: Vec<NameRow>,
    terms: Vec<TermRow>,
    entries: Vec<[u8; 16]>,
    text: Vec<u8>,
    facts: Vec<u8>,
    /// The lists of names that are written, and the cues of those that name attributes.
    lists: HashMap<&'a [String], Slice>,
    cues: HashMap<&'a [String], Cues>,
    /// The number of each folded value of a fact.
    identities: HashMap<String, u32>,
}

impl<'a> Tables<'a> {
    pub fn of(timeline: &'a Timeline) -> Result<Self> {
        let mut tables = Self::default();
        // Each value that an attribute has had, with that attribute's shown names.
        let mut had = HashSet::new();
        for attribute in &timeline.attributes {
            let topic = tables.attribute(attribute)?;
            let facts = &topic.values.of(&tables.values)[..attribute.facts.len()];
            had.extend(facts.iter().map(|fact| (fact.identity, attribute.subject(), attribute.name())));
            tables.topics.push(topic);
        }
        let mut owners = vec![0_usize; tables.identities.len()];
        had.iter().for_each(|(identity, ..)| owners[*identity as usize] += 1);
        for fact in tables.values.iter_mut().filter(|value| value.standing == Standing::Fact as u8) {
            fact.is_shared = u16::from(owners[fact.identity as usize] > 1);
        }

        for claim in timeline.pending() {
            let value = tables.claim(claim, Standing::Pending, None);
            let topic = tables.topic_of_claim(claim, value);
            tables.topics.push(topic);
        }
        for claim in timeline.claims.iter().filter(|claim| claim.status == Status::Rejected) {
            let relayed_from = timeline.rejected_relays.get(&claim.id);
            let identity = tables.identities.get(&fold(&claim.value));
            let own = timeline.select(Some(&claim.subject), Some(&claim.attribute)).next();
            let is_a_fact = identity
                .zip(own)
                .is_some_and(|(&value, own)| had.contains(&(value, own.subject(), own.name())));
            let value = ValueRow {
                is_shared: is_a_fact.into(),
                ..tables.claim(claim, Standing::Rejected, relayed_from)
            };
            let topic = tables.topic_of_claim(claim, value);
            tables.rejections.push(topic);
        }
        if u32::try_from(tables.text.len().max(tables.facts.len())).is_err() {
            return Err(failed("the facts of this space take more than 4 GiB"));
        }
        Ok(tables)
    }

    /// The sections of its file, by name.
    pub fn parts(&self) -> [(&'static str, &[u8]); 8] {
        [
            ("topics", cast_slice(&self.topics)),
            ("rejections", cast_slice(&self.rejections)),
            ("values", cast_slice(&self.values)),
            ("names", cast_slice(&self.names)),
            ("terms", cast_slice(&self.terms)),
            ("entries", cast_slice(&self.entries)),
            ("text", &self.text),
            ("facts", &self.facts),
        ]
    }

    fn attribute(&mut self, attribute: &'a Attribute) -> Result<TopicRow> {
        let mut values = attribute.facts.iter().map(|fact| self.fact(fact)).collect::<Result<Vec<_>>>()?;
        for plan in &attribute.plans {
            let value = self.value(Standing::Plan, &plan.value, &plan.dates, plan.source, &plan.entries);
            values.push(ValueRow { said: self.day(plan.said_at), ..value });
        }
        values.extend(attribute.conflicts.iter().map(|loser| self.claim(loser, Standing::Conflict, None)));
        let topic = self.topic(&attribute.subject_names, &attribute.attribute_names, values);
        Ok(TopicRow { many: attribute.many.into(), ..topic })
    }

    fn topic_of_claim(&mut self, claim: &'a ClaimReport, value: ValueRow) -> TopicRow {
        self.topic(slice::from_ref(&claim.subject), slice::from_ref(&claim.attribute), vec![value])
    }

    fn topic(&mut self, subjects: &'a [String], attributes: &'a [String], values: Vec<ValueRow>) -> TopicRow {
        let cues = *self.cues.entry(attributes).or_insert_with(|| {
            attributes.iter().map(|name| Cues::of(&name.replace('_', " "))).fold(Cues::default(), Cues::or)
        });
        let (subjects, attributes) = (self.list(subjects), self.list(attributes));
        TopicRow { subjects, attributes, values: Slice::append(&mut self.values, values), cues, many: 0 }
    }

    fn fact(&mut self, fact: &Fact) -> Result<ValueRow> {
        let mut json = Vec::new();
        CachedFact::serialize(fact, &mut serde_json::Serializer::new(&mut json)).map_err(failed)?;
        let days = fact.days().map(|(first, last)| (day_number(first), day_number(last)));
        let (first, last) = days.unwrap_or((i32::MAX, i32::MIN));
        let next_identity = self.identities.len() as u32;
        Ok(ValueRow {
            fact: Slice::append(&mut self.facts, json),
            first,
            last,
            start: fact.from.or(fact.as_of).map_or(i32::MIN, day_number),
            end: fact.to.or(fact.over_by).map_or(i32::MIN, day_number),
            ended_after: if fact.ended { i32::MIN } else { fact.to.map_or(i32::MAX, day_number) },
            identity: *self.identities.entry(fold(&fact.value)).or_insert(next_identity),
            ..self.value(Standing::Fact, &fact.value, &fact.dates, fact.source, &fact.entries)
        })
    }

    fn claim(&mut self, claim: &ClaimReport, standing: Standing, relayed_from: Option<&Id>) -> ValueRow {
        let entries: Vec<Id> = claim.entries.iter().chain(relayed_from).copied().collect();
        let value = self.value(standing, &claim.value, &claim.dates, claim.source, &entries);
        ValueRow { said: self.day(claim.said_at), ..value }
    }

    fn value(
        &mut self,
        standing: Standing,
        text: &str,
        dates: &str,
        source: Source,
        entries: &[Id],
    ) -> ValueRow {
        ValueRow {
            name: self.name(text),
            dates: self.text(dates),
            entries: Slice::append(&mut self.entries, entries.iter().map(|id| *id.as_bytes())),
            standing: standing as u8,
            source: source as u8,
            ..ValueRow::default()
        }
    }

    fn list(&mut self, names: &'a [String]) -> Slice {
        if let Some(&written) = self.lists.get(names) {
            return written;
        }
        let rows: Vec<NameRow> = names.iter().map(|name| self.name(name)).collect();
        *self.lists.entry(names).or_insert(Slice::append(&mut self.names, rows))
    }

    fn name(&mut self, text: &str) -> NameRow {
        let mut terms = Vec::new();
        each_term(&text[..text.floor_char_boundary(MATCHED_BYTES)], |term| {
            let (label, share) = (label(Some(term.text)), term.role.share_of_word());
            terms.push(TermRow { label, share, text: self.text(term.text) });
        });
        let terms = Slice::append(&mut self.terms, terms);
        NameRow { text: self.text(text), words: self.text(&words(text)), terms }
    }

    fn day(&mut self, at: SaidAt) -> Slice {
        self.text(&at.day_label())
    }

    fn text(&mut self, text: &str) -> Slice {
        Slice::append(&mut self.text, text.bytes())
    }
}
