//! Tests of the library through its public face, with a module for each promise.

mod scratch;

mod browsing;
mod erasure;
mod facts;
mod identity;
mod import;
mod masking;
