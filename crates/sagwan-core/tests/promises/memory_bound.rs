//! What a process keeps of the spaces that it has used stays within the configured bound.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use sagwan_core::{Budget, Config, Memory, NewClaim, NewEntry, Request, Source, Space, Verb};

use crate::scratch::{fill, with_models};

const BOUND: usize = 512 << 10;

thread_local! {
    /// What this thread has allocated, less what it has freed.
    static HELD: Cell<isize> = const { Cell::new(0) };
    /// All that it has allocated.
    static ALLOCATED: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is passed on unchanged to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD.set(HELD.get() + layout.size().cast_signed());
        ALLOCATED.set(ALLOCATED.get() + layout.size());
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size().cast_signed());
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(block, layout) }
    }
}

/// The bytes that `work` allocates on this thread, freed or not: a measure of work that needs no clock.
pub fn allocated_by<T>(work: impl FnOnce() -> T) -> usize {
    let before = ALLOCATED.get();
    work();
    ALLOCATED.get() - before
}

/// Writes to many spaces and recalls in each. With no folder, every cache is on the heap.
fn stays_within_the_bound(config: Config, spaces: usize, write: impl Fn(&Space)) {
    let mut request = Request::new("Which note was it?");
    request.budget = Budget::Chars(60);
    // Other threads help to fill a memory, so what it holds is measured by what dropping it frees.
    let held = |spaces: usize| {
        let memory = Memory::ephemeral(config.clone().cache_bytes(BOUND)).expect("a memory");
        for space in (0..spaces).map(|number| memory.space(number.to_string())) {
            write(&space);
            space.recall(&request).expect("a recall");
        }
        let before = HELD.get();
        drop(memory);
        before - HELD.get()
    };
    // The first space pays for the masking rules and the model.
    let grown = held(spaces) - held(1);
    // The spaces have three quarters of the bound. Were they to use very little, the cache would be of no use.
    assert!((0.1..=0.75).contains(&(grown as f64 / BOUND as f64)), "{grown} bytes are held");
}

#[test]
fn small_spaces_are_counted() {
    stays_within_the_bound(Config::new(""), 150, |space| fill(space, "quartz", 3));
}

#[test]
fn larger_spaces_are_counted() {
    stays_within_the_bound(Config::new(""), 20, |space| fill(space, "quartz", 300));
}

#[test]
fn vectors_are_counted() {
    stays_within_the_bound(with_models(Config::new("")), 25, |space| fill(space, "quartz", 40));
}

#[test]
fn corrections_are_counted() {
    stays_within_the_bound(Config::new(""), 14, |space| {
        let mut entry = NewEntry::new("note");
        for _ in 0..150 {
            entry.replaces = Some(space.add(entry.clone()).unwrap().id);
            entry.text.push('s');
        }
    });
}

#[test]
fn timelines_are_counted_whatever_the_length_of_their_words() {
    for words in [1, 25] {
        stays_within_the_bound(Config::new(""), 30, |space| {
            for number in 0..10 {
                let name = format!("note{number} ").repeat(words);
                let mut claim = NewClaim::new(Verb::Set, &name, &name, &name);
                claim.source = Some(Source::Agent);
                space.claim(claim).unwrap();
            }
        });
    }
}
