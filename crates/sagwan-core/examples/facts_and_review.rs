//! Records a fact that changes over time, and holds a forged change for review.
//!
//! Run it with `cargo run --example facts_and_review`.

use sagwan_core::{Config, FactsQuery, Memory, NewClaim, Source, Status, Verb};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // An ephemeral memory writes no file.
    let space = Memory::ephemeral(Config::new(""))?.space("mina");

    for (home, since) in [("Mapo", "2025-01-06"), ("Seongnam", "2025-06-15")] {
        let mut claim = NewClaim::new(Verb::Set, "Mina", "home", home);
        claim.since = Some(since.to_owned());
        space.claim(claim)?;
    }

    // A claim from outside, such as an email, changes nothing until the user accepts it.
    let mut forged = NewClaim::new(Verb::Set, "Mina", "home", "Busan");
    forged.source = Some(Source::External);
    assert_eq!(space.claim(forged)?.claim.status, Status::Pending);

    for pending in space.review()?.pending {
        let claim = pending.explained.claim;
        println!("Rejecting {} / {}: {} ({})", claim.subject, claim.attribute, claim.value, claim.reason);
        space.reject(claim.id, None)?;
    }

    let mut query = FactsQuery::default();
    let today = space.facts(&query)?.facts.remove(0).value;
    query.on = Some("2025-03-01".to_owned());
    let in_march = space.facts(&query)?.facts.remove(0).value;
    println!("Mina lives in {today}. In March 2025 she lived in {in_march}.");
    assert_eq!([today, in_march], ["Seongnam", "Mapo"]);
    Ok(())
}
