//! Scores consolidation: a model reads ten generated customers, and code checks each timeline that results.
//!
//! `consolidation PROVIDER SEED [MESSAGES]`, with the key in `SAGWAN_LLM_KEY`. With `replay:FOLDER`, run it
//! again once the requests in the folder are answered.

use std::collections::BTreeMap;
use std::error::Error;

use sagwan_core::llm::{Client, Meter, Settings};
use sagwan_core::{Config, ConsolidateOptions, FactsQuery, Memory, NewEntry, Space};
use sagwan_eval::customers::{self, CORE_MESSAGES, Customer, QuestionKind};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [provider, seed, rest @ ..] = &arguments[..] else {
        return Err("usage: consolidation PROVIDER SEED [MESSAGES]".into());
    };
    let size = rest.first().map_or(Ok(CORE_MESSAGES), |size| size.parse())?;
    let mut settings = Settings::new(provider);
    settings.key = std::env::var("SAGWAN_LLM_KEY").ok();
    settings.url = std::env::var("SAGWAN_LLM_URL").ok();
    let model = Client::open(&settings, Meter::default())?;

    let (mut scores, mut waiting) = (BTreeMap::<String, (u32, u32)>::new(), 0);
    for customer in customers::generate(seed.parse()?, 10, size) {
        let space = space_of(&customer)?;
        let report = space.consolidate(&model, &ConsolidateOptions::default())?;
        for problem in report.problems.iter().chain(report.stopped.iter().map(|stop| &stop.message)) {
            eprintln!("{}: {problem}", customer.name);
        }
        waiting += report.waiting;
        if report.waiting == 0 {
            score(&customer, &space, &mut scores)?;
        }
    }
    if waiting > 0 {
        return Err(format!("{waiting} requests wait for their answers").into());
    }
    for (group, (right, asked)) in scores {
        println!("{group:8} {right:3} of {asked:3}  {:.1}%", 100.0 * f64::from(right) / f64::from(asked));
    }
    let spent = model.meter().spent();
    println!("{} calls, {} tokens read, {} written", spent.calls, spent.tokens.read(), spent.tokens.output);
    Ok(())
}

fn space_of(customer: &Customer) -> Result<Space> {
    let now = customer.now.parse()?;
    let space =
        Memory::ephemeral(Config::new("").model("none").clock(move || now))?.space(customer.name.as_str());
    for message in &customer.messages {
        let mut entry = NewEntry::new(&message.text);
        entry.at = Some(message.at.parse()?);
        entry.speaker = Some(customer.name.clone());
        space.add(entry)?;
    }
    Ok(space)
}

fn score(customer: &Customer, space: &Space, scores: &mut BTreeMap<String, (u32, u32)>) -> Result<()> {
    let mut everything = FactsQuery::default();
    everything.history = true;
    let history = space.facts(&everything)?.facts;
    for question in customer.questions.iter().filter(|question| question.kind != QuestionKind::SmallFact) {
        let is_right = customers::timeline_answers(question, &history);
        if !is_right {
            eprintln!("missed: {} ({})", question.text, question.answer);
        }
        for group in ["All".to_owned(), format!("{:?}", question.kind), format!("{:?}", customer.language)] {
            let (right, asked) = scores.entry(group).or_default();
            *right += u32::from(is_right);
            *asked += 1;
        }
    }
    Ok(())
}
