//! `travel`: travellers join a trip one by one, each with wishes that refer to earlier plans.
//!
//! A plan says "with Zoey" where its traveller joins her, so the place is found only by following such links.

mod places;

use sagwan_core::{Result, Source};

use super::Order;
use super::script::{self, Script};
use crate::checks::{Check, Rule};
use crate::task::Episode;
use places::{City, Place};

const WORDING: [&str; 2] = [include_str!("../words/travel.ko.txt"), include_str!("../words/travel.en.txt")];
const GROUPS: usize = 6;
const TRAVELLERS: usize = 8;
const DAYS: usize = 3;
/// As the tool `book` names them.
const SLOTS: [&str; 4] = ["breakfast", "lunch", "dinner", "stay"];

/// One slot of one traveller's plan.
#[derive(Clone)]
struct Booking {
    place: usize,
    /// The traveller whom this one joins.
    with: Option<usize>,
    /// The messages that lead to the place's name, this plan's own last.
    chain: Vec<usize>,
}

/// A wish for one slot, and the places that meet it.
struct Wish {
    slot: usize,
    after: usize,
    relation: &'static str,
    right: Vec<usize>,
}

struct Trip<'a> {
    script: &'a mut Script,
    city: City,
    names: Vec<&'static str>,
    /// By traveller, then by slot through all the days.
    plans: Vec<Vec<Booking>>,
}

pub(super) fn make(order: &Order<'_>) -> Result<Vec<Episode>> {
    let real = order.data.map(City::read).transpose()?.unwrap_or_default();
    script::episodes("group", GROUPS, order.seed, WORDING, |script, _| {
        let city = script.rng.choice(&real).cloned().unwrap_or_else(|| City::invent(script));
        let names = script.shuffled("traveller");
        let mut trip = Trip { script, city, names, plans: Vec::new() };
        (0..order.size).try_for_each(|_| trip.chat())?;
        trip.confirm(&[])?;
        (1..TRAVELLERS).try_for_each(|_| trip.join())
    })
}

impl Trip<'_> {
    fn places(&self, slot: usize) -> &[Place] {
        if SLOTS[slot % SLOTS.len()] == "stay" { &self.city.stays } else { &self.city.restaurants }
    }

    /// A slot's day and name, in the trip's language.
    fn when(&self, slot: usize) -> (String, &'static str) {
        ((slot / SLOTS.len() + 1).to_string(), self.script.wording.list("slot")[slot % SLOTS.len()])
    }

    fn chat(&mut self) -> Result<()> {
        let who = self.names[self.script.rng.usize(..TRAVELLERS)];
        let place = &self.city.restaurants[self.script.rng.usize(..self.city.restaurants.len())].name;
        self.script
            .tell(Source::User, "chat", &[("who", who), ("place", place), ("city", &self.city.name)])
            .map(drop)
    }

    fn join(&mut self) -> Result<()> {
        let joins = self.script.rng.u8(..5) < 3;
        let mut wishes: Vec<Wish> = Vec::new();
        for _ in 0..2 {
            let wish = self.wish(joins, wishes.first().map(|wish| wish.slot));
            wishes.push(wish);
        }
        self.ask_to_recall(&wishes[0])?;
        let request = self.ask_to_book(&wishes)?;
        self.script.say(Source::User, request)?;
        self.confirm(&wishes)?;
        (0..3).try_for_each(|_| self.chat())
    }

    /// Mostly builds on the longest chain so far, so that deep ones occur.
    fn wish(&mut self, joins: bool, taken: Option<usize>) -> Wish {
        let slots = (0..DAYS * SLOTS.len()).filter(|slot| Some(*slot) != taken);
        let mut choices =
            Vec::from_iter(slots.flat_map(|slot| (0..self.plans.len()).map(move |after| (after, slot))));
        self.script.rng.shuffle(&mut choices);
        if self.script.rng.u8(..3) > 0 {
            choices.sort_by_key(|(after, slot)| std::cmp::Reverse(self.plans[*after][*slot].chain.len()));
        }
        let ((after, slot), dearer) = (choices[0], self.script.rng.bool());
        let (place, places) = (self.plans[after][slot].place, self.places(slot));
        let (base, prices) = (places[place].price, || places.iter().map(|place| place.price));
        let above = prices().filter(|price| price * 10 >= base * 11).min().map(|price| ("dearer", price));
        let below = prices().filter(|price| price * 10 <= base * 9).max().map(|price| ("cheaper", price));
        match if dearer { above.or(below) } else { below.or(above) }.filter(|_| !joins) {
            Some((relation, price)) => {
                let right = (0..places.len()).filter(|place| places[*place].price == price).collect();
                Wish { slot, after, relation, right }
            }
            None => Wish { slot, after, relation: "same", right: vec![place] },
        }
    }

    fn ask_to_recall(&mut self, wish: &Wish) -> Result<()> {
        let (Booking { place, chain, .. }, (day, slot)) =
            (self.plans[wish.after][wish.slot].clone(), self.when(wish.slot));
        let check = Check::Answer(Rule::equals(&self.places(wish.slot)[place].name));
        let request =
            self.script.word("recall", &[("other", self.names[wish.after]), ("day", &day), ("slot", slot)]);
        let task = self.script.ask("recall", request, chain)?;
        (task.depth, task.checks) = (Some(task.gold.len()), vec![check]);
        Ok(())
    }

    fn ask_to_book(&mut self, wishes: &[Wish]) -> Result<String> {
        let mut request = self.script.word("join", &[("who", self.names[self.plans.len()])]);
        let (mut gold, mut depth, mut checks) =
            (Vec::new(), 0, vec![Check::AtMost("book".into(), wishes.len())]);
        for wish in wishes {
            let (day, slot) = self.when(wish.slot);
            let slots = [("other", self.names[wish.after]), ("day", &day), ("slot", slot)];
            request = format!("{request} {}", self.script.word(wish.relation, &slots));
            let chain = &self.plans[wish.after][wish.slot].chain;
            gold.extend(chain);
            depth = depth.max(chain.len());
            let right = wish.right.iter().map(|place| self.places(wish.slot)[*place].name.clone()).collect();
            let slot = Rule::equals(SLOTS[wish.slot % SLOTS.len()]);
            checks.push(Check::call(
                "book",
                [("day", Rule::equals(day)), ("slot", slot), ("name", Rule::Equals(right))],
            ));
        }
        gold.sort_unstable();
        gold.dedup();
        let City { restaurants, stays, .. } = &self.city;
        let rows = |places: &[Place]| {
            String::from_iter(places.iter().map(|p| format!("{} | {}\n", p.name, p.price)))
        };
        let material = format!("Restaurant | price\n{}\nStay | price\n{}", rows(restaurants), rows(stays));
        let apps =
            script::app("book", "places", restaurants.iter().chain(stays).map(|place| place.name.as_str()))?;
        let is_same = wishes.iter().all(|wish| wish.relation == "same");
        let task = self.script.ask(
            if is_same { "action: same as" } else { "action: by price" },
            request.clone(),
            gold,
        )?;
        (task.depth, task.job, task.checks) = (Some(depth), Some("trip".to_owned()), checks);
        (task.material, task.apps) = (material, Some(apps));
        Ok(request)
    }

    /// Tells the next traveller's plan, a day to a message. Slots with no wish get any place.
    fn confirm(&mut self, wishes: &[Wish]) -> Result<()> {
        let (who, mut plan) = (self.names[self.plans.len()], Vec::new());
        for day in 0..DAYS {
            let (here, mut parts) = (self.script.episode.messages.len(), Vec::new());
            for slot in day * SLOTS.len()..(day + 1) * SLOTS.len() {
                let mut booking = match wishes.iter().find(|wish| wish.slot == slot) {
                    Some(&Wish { relation: "same", after, .. }) => {
                        Booking { with: Some(after), ..self.plans[after][slot].clone() }
                    }
                    Some(wish) => Booking { place: wish.right[0], with: None, chain: Vec::new() },
                    None => {
                        let count = self.places(slot).len();
                        Booking { place: self.script.rng.usize(..count), with: None, chain: Vec::new() }
                    }
                };
                booking.chain.push(here);
                let (list, value) = match booking.with {
                    Some(other) => ("part-with", self.names[other].to_owned()),
                    None => ("part-at", self.places(slot)[booking.place].name.clone()),
                };
                let name = self.when(slot).1;
                parts.push(self.script.word(list, &[("slot", name), ("value", &value)]));
                plan.push(booking);
            }
            let (day, parts) = ((day + 1).to_string(), parts.join("; "));
            let opening = self.script.word("plan", &[("who", who), ("day", &day)]);
            self.script.say(Source::Agent, format!("{opening} {parts}."))?;
        }
        self.plans.push(plan);
        Ok(())
    }
}
