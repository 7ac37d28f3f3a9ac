//! Facts: the timeline's rules, the gate, aliases, and what holds for any records at all.

#[macro_use]
mod story;

mod aliases;
mod customers;
mod gate;
mod properties;
mod records;
mod timeline;
