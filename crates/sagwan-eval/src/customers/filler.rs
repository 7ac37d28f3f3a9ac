//! What a longer history is made of: purchases, people's names, tastes and chatter.

use fastrand::Rng;

use super::life::{Life, TODAY, day_in};
use super::{Asks, Draft, Question, QuestionKind};
use crate::wording::Wording;

/// How many purchases and names are asked about. Their items and relations are in no other message.
const ASKED_PURCHASES: usize = 12;
const ASKED_NAMES: usize = 8;

/// `count` messages, and the questions about their small facts.
pub(super) fn draw(
    count: usize,
    life: &Life,
    name: &str,
    wording: &Wording,
    rng: &mut Rng,
) -> (Vec<Draft>, Vec<Question>) {
    let (items, relations) = (wording.shuffled("item", rng), wording.shuffled("relation", rng));
    let (people, foods) = (wording.shuffled("person", rng), wording.shuffled("food", rng));
    let others =
        |list, own: &[&str]| Vec::from_iter(wording.list(list).iter().copied().filter(|v| !own.contains(v)));
    let (cities, employers) = (others("city", &life.homes), others("employer", &life.employers));
    let any = |list: &[&'static str], rng: &mut Rng| rng.choice(list).copied().unwrap_or_default();

    // What is said once comes first: each is a list to word it from, a thing, a value and whether it is asked.
    let mut once = Vec::new();
    once.extend(
        items[..ASKED_PURCHASES].iter().map(|item| ("bought", *item, wording.any("shop", rng), true)),
    );
    once.extend((0..).zip(&relations).map(|(n, relation)| ("named", *relation, people[n], n < ASKED_NAMES)));
    once.extend(foods.iter().map(|food| ("taste", *food, "", false)));
    let acquaintances = &people[relations.len()..];

    let (mut drafts, mut questions) = (Vec::new(), Vec::new());
    for index in 0..count {
        let (list, thing, value, asked) = match once.get(index) {
            Some(fact) => *fact,
            None if rng.bool() => {
                ("bought", any(&items[ASKED_PURCHASES..], rng), wording.any("shop", rng), false)
            }
            None => ("chatter", any(acquaintances, rng), "", false),
        };
        let slots = [
            ("thing", thing),
            ("value", value),
            ("customer", name),
            ("city", any(&cities, rng)),
            ("employer", any(&employers, rng)),
        ];
        let key = format!("{list}-{index}");
        if asked {
            questions.push(Question {
                kind: QuestionKind::SmallFact,
                text: wording.say(&format!("ask-{list}"), &slots, rng),
                answer: value.to_owned(),
                wrong_values: Vec::new(),
                evidence: vec![key.clone()],
                subject: name.to_owned(),
                attribute: thing.to_owned(),
                asks: Asks::ValueOn(TODAY),
            });
        }
        drafts.push(Draft { key, day: day_in(1..=12, rng), text: wording.say(list, &slots, rng) });
    }
    (drafts, questions)
}
