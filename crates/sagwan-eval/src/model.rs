//! A language model whose every reply is paid for once, and charged to whoever asked.

use std::ops::AddAssign;
use std::time::Instant;

use sagwan_core::Result;
use sagwan_core::llm::{Client, Failure, FailureKind, Meter, Reply, Request, Settings, Usage};
use serde::{Deserialize, Serialize};

use crate::folder::Folder;

/// A language model that answers, acts, judges or writes a memory.
#[derive(Clone)]
pub struct Reader {
    client: Client,
    name: String,
}

impl Reader {
    /// The model that `settings` names, within the caps of `meter`.
    pub fn open(settings: &Settings, meter: Meter) -> Result<Self> {
        Ok(Self::of(Client::open(settings, meter)?, &settings.name))
    }

    /// Any client. A run resumes only from the replies of a reader with the same `name`.
    pub fn of(client: Client, name: &str) -> Self {
        Self { client, name: name.to_owned() }
    }

    /// What a report calls it. A command's arguments may hold a key, and are left out.
    pub(crate) fn label(&self) -> &str {
        self.client.model()
    }
}

/// What some work took.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cost {
    pub tokens: Usage,
    /// `None` if any of it had no known price.
    pub usd: Option<f64>,
    /// The time spent waiting for a model, when it first gave each reply.
    pub model_ms: f64,
    /// The part of that which an earlier run or task waited for.
    pub reused_ms: f64,
}

impl Default for Cost {
    fn default() -> Self {
        Self { tokens: Usage::default(), usd: Some(0.0), model_ms: 0.0, reused_ms: 0.0 }
    }
}

impl Cost {
    /// One of `parts` equal shares.
    pub fn share(mut self, parts: usize) -> Self {
        let Usage { input, cached_input, cache_write, output, .. } = &mut self.tokens;
        for count in [input, cached_input, cache_write, output] {
            *count /= parts as u64;
        }
        let part = |whole: f64| whole / parts as f64;
        Self {
            usd: self.usd.map(part),
            model_ms: part(self.model_ms),
            reused_ms: part(self.reused_ms),
            ..self
        }
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.tokens += other.tokens;
        self.usd = self.usd.zip(other.usd).map(|(before, more)| before + more);
        self.model_ms += other.model_ms;
        self.reused_ms += other.reused_ms;
    }
}

pub(crate) fn millis_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

/// A reader, with the folder that keeps its replies.
#[derive(Clone)]
pub(crate) struct Model {
    pub reader: Reader,
    pub folder: Folder,
}

impl Model {
    pub fn name(&self) -> &str {
        &self.reader.name
    }

    /// Asks, unless the folder has the reply, and adds what that reply cost to `bill` either way. A reply
    /// that `read` refuses is not kept, so the next run asks again.
    pub fn ask<T>(
        &self,
        request: &Request,
        bill: &mut Cost,
        read: impl Fn(&Reply) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let key = (self.name(), &request.system, &request.prompt, &request.schema, request.repeat);
        if let Some((text, cost)) = self.folder.kept::<(String, Cost)>(&key) {
            *bill += Cost { reused_ms: cost.model_ms, ..cost };
            return read(&Reply::new(text));
        }
        let (client, start) = (&self.reader.client, Instant::now());
        let cost = |tokens, usd| Cost { tokens, usd, model_ms: millis_since(start), reused_ms: 0.0 };
        match client.ask_for(request, |reply| Ok((read(reply)?, reply.clone()))) {
            Ok((value, reply)) => {
                let cost = cost(reply.usage, reply.usd);
                *bill += cost;
                let unkept = |error: sagwan_core::Error| Failure::new(FailureKind::Denied, error.to_string());
                self.folder.keep(&key, &(reply.text, cost)).map_err(unkept)?;
                Ok(value)
            }
            Err(failure) => {
                if failure.usage != Usage::default() {
                    *bill += cost(failure.usage, client.price().map(|price| price.of(failure.usage)));
                }
                Err(failure)
            }
        }
    }
}
