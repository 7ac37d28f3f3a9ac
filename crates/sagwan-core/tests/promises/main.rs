//! Tests of the library through its public face, with a module for each promise.

mod scratch;

mod browsing;
mod consolidation;
mod erasure;
mod facts;
mod identity;
mod import;
mod masking;
mod notes;
mod providers;
