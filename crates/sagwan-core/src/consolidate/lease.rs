//! The right to consolidate a space, held by one run at a time.
//!
//! The holder keeps changing a setting. Whoever sees it stand still takes over, so a killed run blocks
//! nobody for long, and no two machines need agree on the time.

use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::Result;
use crate::ledger::SpaceName;
use crate::store::Store;
use crate::store::setting::CONSOLIDATION_LEASE;
use crate::sync::{lock, unpoisoned};

const BEAT: Duration = Duration::from_secs(1);
/// Long enough for a holder's beat to wait out another process's write.
const ABANDONED_AFTER: Duration = Duration::from_secs(10);

pub(crate) struct Lease<'a> {
    store: &'a dyn Store,
    space: &'a SpaceName,
    token: Mutex<String>,
}

impl<'a> Lease<'a> {
    /// Runs `work` under the lease, or gives `None` if a living run holds it.
    pub fn hold<T>(
        store: &'a dyn Store,
        space: &'a SpaceName,
        work: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(lease) = Self::take(store, space)? else { return Ok(None) };
        let lease = &lease;
        thread::scope(|threads| {
            let (_working, done) = mpsc::channel::<()>();
            // A beat that fails is only a missed beat: `work` renews before each write, and hears of it then.
            threads.spawn(move || {
                while done.recv_timeout(BEAT) == Err(RecvTimeoutError::Timeout) {
                    lease.renew().ok();
                }
            });
            work(lease).map(Some)
        })
    }

    /// Says false if the lease was taken over, or went with its space.
    pub fn renew(&self) -> Result<bool> {
        let (mut token, next) = (lock(&self.token), new_token());
        let is_held =
            self.store.swap_setting(Some(self.space), CONSOLIDATION_LEASE, Some(&token), Some(&next))?;
        *token = next;
        Ok(is_held)
    }

    fn take(store: &'a dyn Store, space: &'a SpaceName) -> Result<Option<Self>> {
        let (first, since) = (store.setting(Some(space), CONSOLIDATION_LEASE)?, Instant::now());
        let mut seen = first.clone();
        while seen.is_some() && seen == first && since.elapsed() < ABANDONED_AFTER {
            thread::sleep(BEAT / 10);
            seen = store.setting(Some(space), CONSOLIDATION_LEASE)?;
        }
        let (is_free, token) = (seen.is_none() || seen == first, new_token());
        let is_taken =
            is_free && store.swap_setting(Some(space), CONSOLIDATION_LEASE, seen.as_deref(), Some(&token))?;
        Ok(is_taken.then(|| Self { store, space, token: Mutex::new(token) }))
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let token = unpoisoned(self.token.get_mut());
        // If this fails, the next run finds the lease abandoned.
        self.store.swap_setting(Some(self.space), CONSOLIDATION_LEASE, Some(token), None).ok();
    }
}

fn new_token() -> String {
    format!("{:x}-{:016x}", std::process::id(), fastrand::u64(..))
}
