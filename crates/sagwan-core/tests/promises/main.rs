//! Tests of the library through its public face, with a module for each promise.

mod scratch;

mod facts;
mod identity;
