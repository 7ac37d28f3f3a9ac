//! Locks that outlive a panic. No value behind one is left half changed, so a thread that failed need not
//! take the others with it.

use std::sync::{LockResult, Mutex, MutexGuard, PoisonError};

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    unpoisoned(mutex.lock())
}

/// What taking a lock, or waiting on one, has given.
pub(crate) fn unpoisoned<T>(outcome: LockResult<T>) -> T {
    outcome.unwrap_or_else(PoisonError::into_inner)
}
