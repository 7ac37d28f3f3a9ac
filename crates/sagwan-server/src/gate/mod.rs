//! Whether a request is served, and when.

mod hosts;
mod lanes;
mod rates;

pub(crate) use hosts::Hosts;
pub(crate) use lanes::{Lanes, Ticket, Widths};
pub(crate) use rates::Rates;
