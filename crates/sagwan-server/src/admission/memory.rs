//! The memory that requests may take together: first as bytes that arrive, then as parsed values.
//!
//! The two have a pool each, so that a request which waits for one never holds what its holders wait for.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::scheduler::Scheduler;
use crate::failure::Result;

const ARRIVING_BYTES: usize = 48 << 20;
const PARSED_BYTES: usize = 128 << 20;
/// A request that takes no more than this is served even while large ones have used up a pool.
const SMALL_BYTES: usize = 128 << 10;
/// What a byte and a JSON value of a body come to, in all the copies that are made on the way to the store.
const COST_OF_BYTE: usize = 4;
const COST_OF_VALUE: usize = 1024;

pub(crate) struct BodyMemory {
    arriving: Arc<Semaphore>,
    /// One body at a time may arrive beyond the pool. Else bodies that are all half read could wait for ever.
    overflow: Arc<Semaphore>,
    parsed: Arc<Semaphore>,
    /// How long a request waits for room.
    patience: Duration,
}

/// A part of a pool, which is given back when this is dropped.
#[derive(Default)]
pub(crate) struct Share(Option<OwnedSemaphorePermit>);

/// The room of a body that is arriving.
#[derive(Default)]
pub(crate) struct Arrived {
    share: Share,
    overflow: Option<OwnedSemaphorePermit>,
}

impl BodyMemory {
    pub fn new(patience: Duration) -> Self {
        let [arriving, overflow, parsed] =
            [ARRIVING_BYTES, 1, PARSED_BYTES].map(Semaphore::new).map(Arc::new);
        Self { arriving, overflow, parsed, patience }
    }

    /// Waits for room for the `bytes` that have come. None is set aside for a body that may never come.
    pub async fn receive(&self, arrived: &mut Arrived, bytes: usize) -> Result<()> {
        let lacking = arrived.share.lacking(bytes);
        if lacking == 0 || arrived.overflow.is_some() {
            return Ok(());
        }
        tokio::select! {
            biased;
            more = self.wait_for(&self.arriving, lacking) => arrived.share.add(more?),
            overflow = self.wait_for(&self.overflow, 1) => arrived.overflow = Some(overflow?),
        }
        Ok(())
    }

    /// Waits for room to parse and store a body.
    pub async fn parse(&self, bytes: usize, values: usize) -> Result<Share> {
        let needed = Share::default().lacking(cost(bytes, values));
        Ok(Share(Some(self.wait_for(&self.parsed, needed).await?)))
    }

    /// Grows the `share` of a parsed body, whose parts are about to be copied until they come to this much. It
    /// does not wait, since others may be waiting for what it holds.
    pub fn multiply(&self, share: &mut Share, bytes: usize, values: usize) -> Result<()> {
        let more = Arc::clone(&self.parsed).try_acquire_many_owned(share.lacking(cost(bytes, values)));
        share.add(more.map_err(|_| Scheduler::busy())?);
        Ok(())
    }

    async fn wait_for(&self, pool: &Arc<Semaphore>, permits: u32) -> Result<OwnedSemaphorePermit> {
        let room = tokio::time::timeout(self.patience, Arc::clone(pool).acquire_many_owned(permits)).await;
        room.ok().and_then(Result::ok).ok_or_else(Scheduler::busy)
    }
}

impl Share {
    /// How much more it needs to hold `bytes`.
    fn lacking(&self, bytes: usize) -> u32 {
        let held = self.0.as_ref().map_or(0, OwnedSemaphorePermit::num_permits);
        if bytes <= SMALL_BYTES { 0 } else { bytes.saturating_sub(held).try_into().unwrap_or(u32::MAX) }
    }

    fn add(&mut self, more: OwnedSemaphorePermit) {
        match &mut self.0 {
            Some(held) => held.merge(more),
            None => self.0 = Some(more),
        }
    }
}

/// The largest request takes the whole pool, and so runs alone.
fn cost(bytes: usize, values: usize) -> usize {
    bytes.saturating_mul(COST_OF_BYTE).saturating_add(values.saturating_mul(COST_OF_VALUE)).min(PARSED_BYTES)
}
