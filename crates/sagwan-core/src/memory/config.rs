//! Everything that a [`Memory`](super::Memory) takes from outside.

use std::sync::Arc;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::Event;

/// How to open a memory. Start from [`Config::new`].
#[derive(Clone)]
pub struct Config {
    pub(super) store: String,
    pub(super) zone: TimeZone,
    pub(super) masking: Option<String>,
    pub(super) clock: Arc<dyn Fn() -> Timestamp + Send + Sync>,
    pub(super) on_event: Arc<dyn Fn(Event<'_>) + Send + Sync>,
}

impl Config {
    /// A store in this folder, read in UTC, on the system clock.
    pub fn new(store: impl Into<String>) -> Self {
        Self {
            store: store.into(),
            zone: TimeZone::UTC,
            masking: None,
            clock: Arc::new(Timestamp::now),
            on_event: Arc::new(|_| ()),
        }
    }

    /// The zone of times that are written without an offset.
    pub fn zone(mut self, zone: TimeZone) -> Self {
        self.zone = zone;
        self
    }

    /// Changes to the masking rules, in place of the file `masking.rules` in the store's folder.
    pub fn masking(mut self, rules: impl Into<String>) -> Self {
        self.masking = Some(rules.into());
        self
    }

    /// The clock.
    pub fn clock(mut self, clock: impl Fn() -> Timestamp + Send + Sync + 'static) -> Self {
        self.clock = Arc::new(clock);
        self
    }

    /// Who hears of notices, warnings and progress.
    pub fn on_event(mut self, listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        self.on_event = Arc::new(listener);
        self
    }
}
