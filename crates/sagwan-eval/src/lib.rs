//! Benchmarks that compare agent memories.

pub mod customers;
