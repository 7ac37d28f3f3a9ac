//! Benchmarks that compare agent memories.
