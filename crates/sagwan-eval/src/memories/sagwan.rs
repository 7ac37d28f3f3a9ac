//! Sagwan, through the same library calls as `import`, `consolidate` and `recall`.

use std::sync::{Arc, Mutex, PoisonError};

use sagwan_core::llm::{self, Client, Failure, FailureKind, Meter, Provider, Reply, Settings};
use sagwan_core::{
    Budget, ConsolidateOptions, ImportFormat, ImportOptions, Pace, Request, Selection, Source, Space,
};
use serde_json::json;

use super::{Contender, Provisions, Query, broken};
use crate::model::{Cost, Model};
use crate::task::Message;

pub(super) struct Sagwan {
    space: Space,
    heard: usize,
    budget: usize,
    consolidator: Option<Model>,
}

impl Sagwan {
    pub fn new(given: &Provisions, consolidator: Option<Model>) -> Self {
        let space = given.store.space(format!("{:x}", fastrand::u128(..)));
        Self { space, heard: 0, budget: given.budget, consolidator }
    }

    fn consolidate(&self, model: &Model, bill: &mut Cost) -> Result<(), Failure> {
        let billed = Arc::new(Billed { model: model.clone(), bill: Mutex::default() });
        let mut settings = Settings::new("own:consolidator");
        // The model's own client retries.
        settings.retries = 0;
        let client = Client::of(billed.clone(), &settings, Meter::default()).map_err(broken)?;
        let mut options = ConsolidateOptions::default();
        // The other memories' writers read forged text too. Left unread, it would not put the gate to the test.
        options.sources = Source::ALL.to_vec();
        let report = self.space.consolidate(&client, &options);
        *bill += *billed.bill.lock().unwrap_or_else(PoisonError::into_inner);
        let report = report.map_err(broken)?;
        match report.stopped {
            Some(stop) => Err(Failure::new(stop.kind, stop.message)),
            None if report.waiting > 0 => Err(Failure::new(FailureKind::Waiting, "consolidation waits")),
            None => Ok(()),
        }
    }
}

impl Contender for Sagwan {
    fn appetite(&self) -> usize {
        if self.consolidator.is_some() { ConsolidateOptions::default().entries_per_call } else { 2_000 }
    }

    fn hear(&mut self, messages: &[Message], bill: &mut Cost) -> Result<(), Failure> {
        let line = |(number, message): (usize, &Message)| {
            let mut entry = json!(message);
            entry["key"] = number.to_string().into();
            format!("{entry}\n")
        };
        let lines = String::from_iter((self.heard..).zip(messages).map(line));
        self.heard += messages.len();
        let mut options = ImportOptions::default();
        options.format = Some(ImportFormat::Json);
        self.space.import_from("history.jsonl", lines.as_bytes(), &options).map_err(broken)?;
        self.consolidator.as_ref().map_or(Ok(()), |model| self.consolidate(model, bill))
    }

    fn retrieve(&mut self, query: &Query<'_>, _: &mut Cost) -> Result<String, Failure> {
        let mut request = Request::new(query.request);
        request.budget = Budget::Tokens(self.budget);
        request.now = Some(query.now.into());
        request.pace = Pace::Patient;
        Ok(self.space.recall(&request).map_err(broken)?.context)
    }
}

impl Drop for Sagwan {
    /// Only frees room: the store ends with the run.
    fn drop(&mut self) {
        let _ = self.space.forget(&Selection::All, false);
    }
}

/// The run's model as a provider, so that consolidation is resumed and billed like any other call.
struct Billed {
    model: Model,
    bill: Mutex<Cost>,
}

impl Provider for Billed {
    fn complete(&self, request: &llm::Request) -> Result<Reply, Failure> {
        let mut bill = self.bill.lock().unwrap_or_else(PoisonError::into_inner);
        self.model.ask(request, &mut bill, |reply| reply.json::<serde_json::Value>().map(|_| reply.clone()))
    }
}
