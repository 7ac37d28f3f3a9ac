//! Plays a story: lines that tell the memory something, and lines that say what it must then answer.
//!
//! ```text
//! 01-06 user set Mapo since=01-06 -> accepted     a claim, said then; the status is optional
//! 01-07 tool says any text                        an entry; `cite` makes a claim rest on the last one
//! 01-08 agent alias me Mina                       or `alias-attribute`
//! 01-09 accept Mapo                               or `reject`, `retract`: the last claim of that value
//! now = Mapo                                      or `on DAY`, `known TIME`, `plans`, `conflicts`, `review`
//! history = Mapo, since 2025-01-06 | ...          `fields` gives from, to, ended and source instead
//! ```
//!
//! A day with no year is in 2025, today is 2026-01-15, and `_` stands for a space. Claims are about Mina's
//! home unless `of=Subject/attribute` says otherwise.

use std::collections::HashMap;

use sagwan_core::{
    Config, Day, Fact, Facts, FactsQuery, Id, Memory, Named, NewAlias, NewClaim, NewEntry, Space, Verb,
    WrittenTime,
};

/// One test for each story.
macro_rules! stories {
    ($($name:ident: $story:expr;)*) => {
        $(#[test]
        fn $name() {
            super::story::Story::new().play($story);
        })*
    };
}

pub struct Story {
    pub space: Space,
    claims: HashMap<String, Id>,
    entry: Option<Id>,
}

impl Story {
    pub fn new() -> Self {
        let today = "2026-01-15T12:00Z".parse().expect("a time");
        let memory = Memory::ephemeral(Config::new("").clock(move || today)).expect("a memory");
        Self::in_space(memory.space("default"))
    }

    pub fn in_space(space: Space) -> Self {
        Self { space, claims: HashMap::new(), entry: None }
    }

    pub fn play(&mut self, story: &str) -> &mut Self {
        for line in story.lines().map(str::trim).filter(|line| !line.is_empty()) {
            match line.split_once(" =") {
                Some((question, expected)) => assert_eq!(self.answer(question), expected.trim(), "{line}"),
                None => self.tell(line),
            }
        }
        self
    }

    /// The last claim of `value`.
    pub fn id(&self, value: &str) -> Id {
        self.claims[value]
    }

    pub fn ask(&self, change: impl FnOnce(&mut FactsQuery)) -> Facts {
        let mut query = FactsQuery::default();
        change(&mut query);
        self.space.facts(&query).expect("facts")
    }

    fn tell(&mut self, line: &str) {
        let (line, status) =
            line.split_once(" -> ").map_or((line, None), |(line, status)| (line, Some(status)));
        let words: Vec<&str> = line.split(' ').collect();
        let (at, space) = (Some(time(words[0])), &self.space);
        let report = match words[1..] {
            ["accept", value] => space.accept(self.id(value), at),
            ["reject", value] => space.reject(self.id(value), at),
            ["retract", value] => space.retract(self.id(value), at),
            [source, "says", ..] => {
                let mut entry = NewEntry::new(words[3..].join(" "));
                (entry.at, entry.source) = (at, source.parse().ok());
                self.entry = Some(space.add(entry).expect(line).id);
                return;
            }
            [source, verb @ ("alias" | "alias-attribute"), name, same_as] => {
                let of = if verb == "alias" { Named::Subject } else { Named::Attribute };
                let mut alias = NewAlias::new(of, name, same_as);
                (alias.at, alias.source) = (at, source.parse().ok());
                space.alias(alias).map(|claimed| claimed.claim)
            }
            _ => space.claim(self.claim(&words)).map(|claimed| claimed.claim),
        };
        let report = report.expect(line);
        if let Some(name) = words.get(3) {
            self.claims.insert((*name).to_owned(), report.id);
        }
        if let Some(status) = status {
            assert_eq!(format!("{:?}", report.status).to_lowercase(), status, "{line}: {}", report.reason);
        }
    }

    fn claim(&self, words: &[&str]) -> NewClaim {
        let verb = serde_json::from_value(words[2].into()).expect("a verb");
        let mut claim = NewClaim::new(verb, "Mina", "home", words[3].replace('_', " "));
        (claim.at, claim.source) = (Some(time(words[0])), Some(words[1].parse().expect("a source")));
        for word in &words[4..] {
            match word.split_once('=').unwrap_or((word, "")) {
                ("since", day) => claim.since = Some(dated(day)),
                ("on", day) if verb == Verb::Plan => claim.since = Some(dated(day)),
                ("until" | "on", day) => claim.until = Some(dated(day)),
                ("past", _) => claim.past = true,
                ("many", _) => claim.many = true,
                ("cite", _) => claim.entries.extend(self.entry),
                ("of", names) => {
                    let (subject, attribute) = names.split_once('/').expect("two names");
                    (claim.subject, claim.attribute) = (subject.to_owned(), attribute.to_owned());
                }
                _ => panic!("{word} is no option"),
            }
        }
        claim
    }

    fn answer(&self, question: &str) -> String {
        let words: Vec<&str> = question.split(' ').collect();
        let show = |facts: Facts, show: fn(&Fact) -> String| facts.facts.iter().map(show).collect::<Vec<_>>();
        let values = |facts| show(facts, |fact| fact.value.clone());
        let history = || self.ask(|query| query.history = true);
        let answers = match words[..] {
            ["now"] => values(self.ask(|_| ())),
            ["now", subject] => show(self.ask(|query| query.subject = Some(subject.into())), |fact| {
                format!("{}/{}: {}", fact.subject, fact.attribute, fact.value)
            }),
            ["on", day] => values(self.ask(|query| query.on = Some(dated(day)))),
            ["known", at] => values(self.ask(|query| query.known_at = Some(time(at)))),
            ["history"] => show(history(), |fact| format!("{}, {}", fact.value, fact.dates)),
            ["fields"] => show(history(), |fact| {
                let [from, to] =
                    [fact.from, fact.to].map(|day| day.as_ref().map_or("-".into(), Day::to_string));
                format!(
                    "{} {from} {to} {} {}",
                    fact.value,
                    if fact.ended { "ended" } else { "open" },
                    fact.source
                )
            }),
            ["plans"] => self.ask(|_| ()).plans.into_iter().map(|plan| plan.value).collect(),
            ["conflicts"] => self.ask(|_| ()).conflicts.into_iter().map(|loser| loser.value).collect(),
            ["review"] => {
                let pending = self.space.review().expect("a review").pending;
                pending.into_iter().map(|pending| pending.explained.claim.value).collect()
            }
            _ => panic!("{question} is no question"),
        };
        answers.join(" | ")
    }
}

fn dated(text: &str) -> String {
    let year = if text.as_bytes().get(2) == Some(&b'-') { "2025-" } else { "" };
    format!("{year}{}", text.replace('_', " "))
}

pub fn time(text: &str) -> WrittenTime {
    dated(text).parse().expect("a time")
}
