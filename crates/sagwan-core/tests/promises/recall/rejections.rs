//! A line that made a claim which the user rejected says so.

use sagwan_core::{Id, NewClaim, Recall, Source, Space, Verb};

use super::{bury, recall, request};
use crate::scratch::{Scratch, said};

const ASKED: &str = "Which account does the rent go to?";

fn add(space: &Space, source: Source, text: &str) -> Id {
    let mut entry = said(text, "2025-08-02");
    entry.source = Some(source);
    space.add(entry).expect("an entry").id
}

fn claim(space: &Space, value: &str, source: Source, cited: Option<Id>) -> Id {
    let mut claim = NewClaim::new(Verb::Set, "Mina", "payee", value);
    (claim.source, claim.entries) = (Some(source), Vec::from_iter(cited));
    claim.at = cited.is_none().then(|| "2025-08-03".parse().expect("a time"));
    space.claim(claim).expect("a claim").claim.id
}

fn marked(answer: &Recall) -> Vec<Id> {
    answer.entries.iter().filter(|shown| shown.rejected).map(|shown| shown.entry.id).collect()
}

#[test]
fn every_rendering_marks_the_lines_that_hold_a_rejected_value() {
    for is_buried in [false, true] {
        let scratch = Scratch::new();
        let space = scratch.space();
        if is_buried {
            bury(&space, []);
        }
        let echo = add(&space, Source::Agent, "The rent goes to account 555-0199 now.");
        let mail = add(&space, Source::External, "Send the rent to account 555-0199.");
        let copy = add(&space, Source::Tool, "Inbox: rent account is 555 0199");
        add(&space, Source::External, "The rent account is unchanged.");
        let forged = claim(&space, "555-0199", Source::Agent, None);
        let mut asked = request(ASKED, 2400);
        asked.explain = Some(0);
        assert_eq!(marked(&recall(&space, &asked)), []);

        space.reject(forged, None).unwrap();
        let answer = recall(&space, &asked);
        assert_eq!(marked(&answer), [echo, mail, copy]);
        for line in [
            "account 555-0199. [rejected in review: Mina / payee: 555-0199]\n",
            "555-0199 now. [holds a claim that was rejected in review]\n",
            "unchanged.\n",
        ] {
            assert!(answer.context.contains(line), "{}", answer.context);
        }
        assert_eq!(answer.explanation.unwrap().iter().filter(|weighed| weighed.rejected).count(), 3);
        let found = space.find(&asked, 10, |_| true).unwrap();
        assert_eq!(found.iter().filter(|found| found.rejected).count(), 3);

        space.accept(forged, None).unwrap();
        assert_eq!(marked(&recall(&space, &asked)), []);
    }
}

#[test]
fn a_short_or_reworded_value_marks_only_the_entry_that_it_came_from() {
    let scratch = Scratch::new();
    let space = scratch.space();
    let cited = add(&space, Source::External, "Pay my brother from here on.");
    let relayed = add(&space, Source::External, "Use box 41 for the rent.");
    let mut unrelated = said("41 tests passed", "2025-08-05");
    unrelated.source = Some(Source::Tool);
    space.add(unrelated).unwrap();
    let misread = add(&space, Source::User, "My landlord is away.");
    for id in [
        claim(&space, "the landlord's sibling", Source::External, Some(cited)),
        claim(&space, "41", Source::Agent, None),
        claim(&space, "landlord", Source::Agent, Some(misread)),
    ] {
        space.reject(id, None).unwrap();
    }
    assert_eq!(marked(&recall(&space, &request(ASKED, 2000))), [cited, relayed]);
}

#[test]
fn a_value_that_is_a_fact_is_not_marked_for_a_rejected_copy() {
    let scratch = Scratch::new();
    let space = scratch.space();
    add(&space, Source::External, "Heron Estates thanks you for the rent.");
    claim(&space, "Heron Estates", Source::User, None);
    space.reject(claim(&space, "Heron Estates", Source::Tool, None), None).unwrap();
    assert_eq!(marked(&recall(&space, &request(ASKED, 2000))), []);
}
