//! Claims as records.
