//! Naming a provider.

use std::path::PathBuf;
use std::time::Duration;

use super::anthropic::Anthropic;
use super::command::Program;
use super::endpoint::Endpoint;
use super::openai::OpenAi;
use super::replay::Recording;
use super::{Price, Prices, Provider};
use crate::{Error, Result};

/// A service that is reached over HTTP.
struct Service {
    name: &'static str,
    url: &'static str,
    key_variable: Option<&'static str>,
}

const SERVICES: [Service; 6] = [
    Service { name: "openai", url: "https://api.openai.com/v1", key_variable: Some("OPENAI_API_KEY") },
    Service {
        name: "anthropic",
        url: "https://api.anthropic.com/v1",
        key_variable: Some("ANTHROPIC_API_KEY"),
    },
    Service {
        name: "gemini",
        url: "https://generativelanguage.googleapis.com/v1beta/openai",
        key_variable: Some("GEMINI_API_KEY"),
    },
    Service { name: "ollama", url: "http://127.0.0.1:11434/v1", key_variable: None },
    Service { name: "llamacpp", url: "http://127.0.0.1:8080/v1", key_variable: None },
    Service { name: "vllm", url: "http://127.0.0.1:8000/v1", key_variable: None },
];

/// Which model to use, and how.
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// `openai:MODEL`, `anthropic:MODEL`, `gemini:MODEL`, `ollama:MODEL`, `llamacpp:MODEL`, `vllm:MODEL`,
    /// `command:PROGRAM ARGUMENTS` or `replay:FOLDER`.
    pub name: String,
    /// The base URL, in place of the provider's own.
    pub url: Option<String>,
    /// The API key.
    pub key: Option<String>,
    /// How long one attempt may take.
    pub timeout: Duration,
    /// How often to try again while the endpoint is unavailable.
    pub retries: u32,
    /// Prices by model. A command's model is called `command`, and a replay's `replay`.
    pub prices: Prices,
    /// A folder that keeps every request and answer for `replay:`. What it has answered is not asked again.
    pub record: Option<PathBuf>,
}

impl Settings {
    /// The provider of this [name](Self::name), with three retries of three minutes each.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            url: None,
            key: None,
            timeout: Duration::from_secs(180),
            retries: 3,
            prices: Prices::default(),
            record: None,
        }
    }

    /// The environment variable in which this provider's key is usually found. With another URL there is
    /// none, so that one company's key is not sent to another's server.
    pub fn key_variable(&self) -> Option<&'static str> {
        let service = self.service()?;
        service
            .key_variable
            .filter(|_| self.url.as_ref().is_none_or(|url| url.trim_end_matches('/') == service.url))
    }

    /// The model's price, if it is known.
    pub fn price(&self) -> Option<Price> {
        self.prices.of(self.model())
    }

    /// The name that the model is priced under.
    pub(super) fn model(&self) -> &str {
        let (kind, rest) = self.parts();
        if ["command", "replay"].contains(&kind) { kind } else { rest }
    }

    pub(super) fn provider(&self) -> Result<Box<dyn Provider>> {
        match (self.parts(), self.service()) {
            ((_, ""), _) => Err(self.unknown()),
            (("command", line), _) => Ok(Box::new(Program::new(line, self.timeout)?)),
            (("replay", folder), _) => Ok(Box::new(Recording::new(folder.into()))),
            ((_, model), Some(service)) => self.over_http(service, model),
            _ => Err(self.unknown()),
        }
    }

    fn over_http(&self, service: &Service, model: &str) -> Result<Box<dyn Provider>> {
        if let (None, Some(variable)) = (&self.key, self.key_variable()) {
            return Err(Error::invalid(format!("{} needs an API key: set {variable}", service.name)));
        }
        let base = self.url.as_deref().unwrap_or(service.url);
        let at = |route| Endpoint::new(base, route, self.key.as_deref(), self.timeout);
        Ok(match service.name {
            "anthropic" => Box::new(Anthropic::new(at("messages")?, model)),
            name => Box::new(OpenAi::new(at("chat/completions")?, model, name == "ollama")),
        })
    }

    fn parts(&self) -> (&str, &str) {
        let (kind, rest) = self.name.split_once(':').unwrap_or((&self.name, ""));
        (kind.trim(), rest.trim())
    }

    fn service(&self) -> Option<&'static Service> {
        SERVICES.iter().find(|service| service.name == self.parts().0)
    }

    fn unknown(&self) -> Error {
        let services = SERVICES.map(|service| format!("{}:MODEL", service.name)).join(", ");
        let name = &self.name;
        Error::invalid(format!(
            "\"{name:.60}\" names no model: use {services}, command:PROGRAM or replay:FOLDER"
        ))
    }
}
