//! The facade that every surface calls. Each file here adds one group of methods to [`Space`].

mod add;
mod caches;
mod claims;
mod config;
mod consolidate;
mod copy;
mod early_turns;
mod embed;
mod envelope;
mod erasures;
mod expire;
mod export;
mod facts;
mod filter;
mod forget;
mod import;
mod intake;
mod keys;
mod list;
mod masking;
mod note_edits;
mod notes;
mod open;
mod recall;
mod redact;
mod relays;
mod residents;
mod review;
mod scratch;
mod show;
mod stats;
mod timelines;
mod verify;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;

pub use add::Added;
pub use claims::{Claimed, NewAlias};
pub use config::Config;
pub use copy::Copied;
pub use envelope::{without_recall, wrap_recall};
pub use erasures::{ErasuresApplied, LoggedErasure};
pub use expire::Expiry;
pub use export::Export;
pub use facts::{Excerpt, Explained, Facts, FactsQuery};
pub use filter::Filter;
pub use forget::{Forgotten, Selection, Undone};
pub use keys::{Key, Keys, NewKey};
pub use list::{EntryPage, Page, SpacePage, SpaceSummary};
pub use note_edits::NotesTaken;
pub use redact::Redacted;
pub use review::{Pending, Review};
pub use show::Shown;
pub use stats::{BatchSummary, Stats};
pub use verify::Verified;

use crate::dates::{SaidAt, WrittenTime};
use crate::index::DiskBound;
use crate::ledger::{Channel, Masker, Source, SpaceName};
use crate::models::Models;
use crate::store::Store;
use crate::{Error, ErrorKind, Event, Result};

/// An open store. Clones share it, and may be used from any thread.
#[derive(Clone)]
pub struct Memory(Arc<Shared>);

struct Shared {
    config: Config,
    store: Arc<dyn Store>,
    home: open::Home,
    disk: DiskBound,
    residents: residents::Residents,
    /// Whether it has been said that embedding failed.
    warned_of_vectors: AtomicBool,
    masker: OnceLock<Masker>,
    models: Models,
}

impl Memory {
    /// The space of this name, with the ceiling `user`. It comes to exist with its first write.
    pub fn space(&self, name: impl Into<SpaceName>) -> Space {
        Space {
            memory: self.clone(),
            name: name.into(),
            ceiling: Source::User,
            channel: Channel::new("library"),
        }
    }

    /// The clock's reading.
    pub fn now(&self) -> Timestamp {
        (self.0.config.clock)()
    }

    /// Fixes a written time in this memory's zone; with none, reads the clock.
    pub fn time(&self, written: Option<WrittenTime>) -> Result<SaidAt> {
        let zone = &self.0.config.zone;
        written.map_or_else(|| Ok(SaidAt::assumed(self.now(), zone)), |written| written.in_zone(zone))
    }

    fn report(&self, event: Event<'_>) {
        (self.0.config.on_event)(event);
    }
}

/// One person's or customer's memory, as seen through one channel.
#[derive(Clone)]
pub struct Space {
    memory: Memory,
    name: SpaceName,
    ceiling: Source,
    channel: Channel,
}

impl Space {
    /// The same space, written to by way of `channel` and with no source above `ceiling`. A ceiling can
    /// only be lowered.
    pub fn through(mut self, channel: Channel, ceiling: Source) -> Self {
        self.channel = channel;
        self.ceiling = self.ceiling.min(ceiling);
        self
    }

    /// Its name.
    pub fn name(&self) -> &SpaceName {
        &self.name
    }

    /// The highest source that it may write.
    pub fn ceiling(&self) -> Source {
        self.ceiling
    }

    /// The store that it is in.
    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// The store, for work on all of it such as a backup, which needs the ceiling `user`.
    pub fn whole_store(&self) -> Result<&Memory> {
        self.require_user("work on the whole store").map(|()| &self.memory)
    }

    /// Calls `visit` on every space of the store, each with this one's channel and ceiling.
    pub fn for_every_space(&self, mut visit: impl FnMut(Space) -> Result<()>) -> Result<()> {
        self.store().each_space(|row| visit(Self { name: row.name, ..self.clone() }))
    }

    fn store(&self) -> &(dyn Store + 'static) {
        &*self.memory.0.store
    }

    /// The source of a write that asks for `wanted`.
    fn permit(&self, wanted: Option<Source>) -> Result<Source> {
        match wanted {
            Some(source) if source > self.ceiling => Err(Error::new(
                ErrorKind::Forbidden,
                format!("the source {source} is above the ceiling, which is {}", self.ceiling),
            )),
            _ => Ok(wanted.unwrap_or(self.ceiling)),
        }
    }

    /// Refuses `action` to anyone but the user.
    fn require_user(&self, action: &str) -> Result<()> {
        if self.ceiling == Source::User {
            return Ok(());
        }
        let message = format!("{action} needs the ceiling user, but the ceiling is {}", self.ceiling);
        Err(Error::new(ErrorKind::Forbidden, message))
    }
}
