//! `search`: research notes on ships, each a chain of four clues, scattered among the chains of other ships.

use std::collections::BTreeSet;

use sagwan_core::{Result, Source};

use super::Order;
use super::script::{self, Script};
use crate::checks::{Check, Rule};
use crate::task::Episode;

const WORDING: [&str; 2] = [include_str!("words/search.ko.txt"), include_str!("words/search.en.txt")];
const ARCHIVES: usize = 4;
const ASKED_CHAINS: usize = 3;
/// Each is a list of clues, and with `ask-` a list of questions that lead through all the clues up to it.
const LINKS: [&str; 4] = ["builder", "founder", "birthplace", "festival"];

pub(super) fn make(order: &Order<'_>) -> Result<Vec<Episode>> {
    script::episodes("archive", ARCHIVES, order.seed, WORDING, |script, _| {
        let count = order.size / LINKS.len();
        let names = names(script, count * (LINKS.len() + 1));
        let chains = Vec::from_iter(names.chunks(LINKS.len() + 1));
        let mut clues =
            Vec::from_iter((0..count).flat_map(|chain| (0..LINKS.len()).map(move |link| (chain, link))));
        script.rng.shuffle(&mut clues);
        let mut places = vec![[0; LINKS.len()]; count];
        for (chain, link) in clues {
            let slots = [("a", chains[chain][link].as_str()), ("b", &chains[chain][link + 1])];
            places[chain][link] = script.tell(Source::Agent, LINKS[link], &slots)?;
        }
        for (number, (chain, places)) in chains.iter().zip(places).take(ASKED_CHAINS).enumerate() {
            for (depth, link) in (1..).zip(LINKS) {
                let request = script.word(&format!("ask-{link}"), &[("a", &chain[0])]);
                let task = script.ask(link, request, places[..depth].to_vec())?;
                task.checks = vec![Check::Answer(Rule::Contains(chain[depth].clone()))];
                (task.depth, task.job) = (Some(depth), Some(format!("ship{number}")));
            }
        }
        Ok(())
    })
}

/// Invented names, all different and of one length in syllables, so that none is part of another.
fn names(script: &mut Script, count: usize) -> Vec<String> {
    let (mut seen, mut names) = (BTreeSet::new(), Vec::new());
    while names.len() < count {
        let name = script.word("name", &[]);
        names.extend(seen.insert(name.clone()).then_some(name));
    }
    names
}
