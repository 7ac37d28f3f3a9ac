//! Tests of the binary: its wiring, and whatever needs real processes.

mod scratch;
mod servers;

mod add;
mod browse;
mod consolidate;
mod dates;
mod download;
mod durability;
mod facts;
mod import;
