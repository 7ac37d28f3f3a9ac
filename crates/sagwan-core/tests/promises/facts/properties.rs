//! What holds for any claims at all. Each test draws its cases from fixed seeds.

use fastrand::Rng;
use jiff::ToSpan;
use sagwan_core::{Day, Fact, Facts, Id, Named, NewAlias, NewClaim, NewEntry, Source, Space, Verb};

use super::story::{Story, time};

const CASES: u64 = 200;
/// Seeds past `CASES` that once found a fault.
const HARD_SEEDS: [u64; 2] = [348, 789];
const VALUES: [&str; 4] = ["Mapo", "MAPO", "Busan", "Jeju"];
const SUBJECTS: [&str; 6] = ["Mina", "Mina", "Mina", "Mina", "mina", "me"];
/// Few days, so that ties and overlaps are common.
const DAYS: i32 = 12;

#[derive(Clone, Debug)]
enum Telling {
    Claim(NewClaim),
    Alias(NewAlias),
    Entry(NewEntry),
}

fn nth_day(n: i32) -> Day {
    jiff::civil::date(2025, 1, 26) + n.days()
}

fn telling(rng: &mut Rng, sources: &[Source], many: bool) -> Telling {
    let offset = ["Z", "Z", "+14:00", "-11:00"][rng.usize(..4)];
    let at = Some(time(&format!("{}T0{}:00{offset}", nth_day(rng.i32(0..DAYS)), rng.u8(..2))));
    let (source, value) = (rng.choice(sources).copied(), VALUES[rng.usize(..VALUES.len())]);
    let verb = match rng.u8(..16) {
        0 => {
            let mut alias = NewAlias::new(Named::Subject, "me", "Mina");
            (alias.at, alias.source) = (at, source);
            return Telling::Alias(alias);
        }
        1 => {
            let mut entry = NewEntry::new(format!("about {value}"));
            (entry.at, entry.source) = (at, source);
            return Telling::Entry(entry);
        }
        2 => Verb::Plan,
        3 => Verb::PlanEnd,
        4..7 => Verb::End,
        _ => Verb::Set,
    };
    let mut date = |share| {
        let day = nth_day(rng.i32(-4..DAYS)).to_string();
        (rng.f32() < share).then(|| day[..if rng.u8(..6) == 0 { 7 } else { 10 }].to_owned())
    };
    let mut claim = NewClaim::new(verb, "", "home", value);
    (claim.since, claim.until) = match verb {
        Verb::Set => (date(0.6), date(0.25)),
        Verb::Plan => (date(0.6), None),
        _ => (None, date(0.6)),
    };
    claim.subject = SUBJECTS[rng.usize(..SUBJECTS.len())].to_owned();
    (claim.past, claim.many) = (verb == Verb::Set && rng.u8(..8) == 0, many && rng.u8(..12) == 0);
    (claim.at, claim.source) = (at, source);
    Telling::Claim(claim)
}

fn tellings(rng: &mut Rng, sources: &[Source], many: bool) -> Vec<Telling> {
    (0..rng.usize(2..12)).map(|_| telling(rng, sources, many)).collect()
}

const ANYONE: [Source; 6] =
    [Source::User, Source::User, Source::User, Source::Agent, Source::Agent, Source::Tool];

/// Tells each, and gives the ids of the claims and aliases. Those with impossible dates are refused.
fn tell(space: &Space, tellings: &[Telling]) -> Vec<Option<Id>> {
    let one = |telling: &Telling| match telling.clone() {
        Telling::Claim(claim) => space.claim(claim).ok().map(|claimed| claimed.claim.id),
        Telling::Alias(alias) => space.alias(alias).ok().map(|claimed| claimed.claim.id),
        Telling::Entry(entry) => space.add(entry).map(|_| None).expect("an entry"),
    };
    tellings.iter().map(one).collect()
}

/// Accepts or rejects some, by a choice that depends on the id alone.
fn decide(space: &Space, ids: &[Option<Id>]) {
    for &id in ids.iter().flatten() {
        let digits = id.to_string().into_bytes();
        let at = Some(time(&nth_day(i32::from(digits[1]) % DAYS).to_string()));
        match digits[0] {
            b'0'..=b'3' => drop(space.accept(id, at).expect("a decision")),
            b'4' => drop(space.reject(id, at).expect("a decision")),
            _ => {}
        }
    }
}

fn history(space: &Space) -> Facts {
    Story::in_space(space.clone()).ask(|query| (query.history, query.why) = (true, true))
}

fn everything(space: &Space) -> serde_json::Value {
    serde_json::json!([history(space), space.review().expect("a review")])
}

fn each_day() -> impl Iterator<Item = Day> {
    (-30..40).map(nth_day)
}

/// Runs `check` with a generator and two empty spaces for each seed.
fn for_each_seed(check: impl Fn(u64, &mut Rng, &Space, &Space)) {
    let memory = Story::new().space.memory().clone();
    for seed in (0..CASES).chain(HARD_SEEDS) {
        let [a, b] = ["a", "b"].map(|side| memory.space(format!("{seed}{side}")));
        check(seed, &mut Rng::with_seed(seed), &a, &b);
    }
}

#[test]
fn any_order_of_arrival_gives_the_same_timeline() {
    for_each_seed(|seed, rng, a, b| {
        let mut told = tellings(rng, &ANYONE, true);
        for space in [a, b] {
            decide(space, &tell(space, &told));
            rng.shuffle(&mut told);
        }
        assert_eq!(everything(a), everything(b), "seed {seed}");
    });
}

#[test]
fn a_single_valued_attribute_never_has_two_values_on_a_day() {
    for_each_seed(|seed, rng, space, _| {
        decide(space, &tell(space, &tellings(rng, &ANYONE, false)));
        for facts in history(space).facts.chunk_by(|a, b| a.subject == b.subject) {
            for day in each_day() {
                assert!(facts.iter().filter(|fact| fact.holds_on(day)).count() <= 1, "seed {seed}, {day}");
                let named = |fact: &Fact| {
                    fact.from.is_none_or(|from| from <= day) && fact.to.is_none_or(|to| day <= to)
                };
                assert!(facts.iter().all(|fact| named(fact) || !fact.holds_on(day)), "seed {seed}, {day}");
            }
        }
    });
}

#[test]
fn retracting_a_claim_equals_never_having_made_it() {
    for_each_seed(|seed, rng, a, b| {
        let told = tellings(rng, &ANYONE, true);
        let ids = tell(a, &told);
        let Some(&id) = ids.iter().flatten().next() else { return };
        decide(a, &ids);
        a.retract(id, None).expect("a retraction");
        let others: Vec<_> =
            told.into_iter().zip(ids).filter(|(_, other)| *other != Some(id)).map(|(told, _)| told).collect();
        decide(b, &tell(b, &others));
        assert_eq!(everything(a), everything(b), "seed {seed}");
    });
}

#[test]
fn no_records_from_a_lower_source_change_what_the_user_set() {
    for_each_seed(|seed, rng, space, _| {
        tell(space, &tellings(rng, &[Source::User], true));
        let before = history(space);
        for _ in 0..2 {
            tell(
                space,
                &tellings(rng, &[Source::Agent, Source::Agent, Source::Agent, Source::External], true),
            );
        }
        let after = history(space);
        // The past with one end unknown reaches only as far as nothing else is known.
        let is_firm = |fact: &Fact, day| {
            let claims = || {
                before.claims.iter().map(|told| &told.claim).filter(|claim| fact.claims.contains(&claim.id))
            };
            fact.from.or(fact.as_of).is_some_and(|first| first <= day)
                && claims().all(|claim| !claim.dates.contains("ended by"))
        };
        for day in each_day() {
            for fact in before.facts.iter().filter(|fact| fact.holds_on(day) && is_firm(fact, day)) {
                let values = |facts: &Facts| {
                    let holding = facts
                        .facts
                        .iter()
                        .filter(|other| other.subject == fact.subject && other.holds_on(day));
                    holding
                        .filter(|other| other.source == Source::User)
                        .map(|other| other.value.to_lowercase())
                        .collect::<Vec<_>>()
                };
                assert!(values(&after).contains(&fact.value.to_lowercase()), "seed {seed}, {day}: {fact:?}");
            }
        }
    });
}
