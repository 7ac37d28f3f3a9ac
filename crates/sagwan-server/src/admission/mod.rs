//! Whether a request is served, and when.

mod hosts;
mod memory;
mod rates;
mod scheduler;

pub(crate) use hosts::Hosts;
pub(crate) use memory::{Arrived, BodyMemory, Share};
pub(crate) use rates::Rates;
pub(crate) use scheduler::{Scheduler, Ticket, Widths};
