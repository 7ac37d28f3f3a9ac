//! Times as people write them, and date phrases resolved against the time at which they were said.

mod calendar;
mod period;
mod phrases;
mod said_at;
mod word_list;
mod written;

pub use period::{Day, Period, Precision};
pub use phrases::{DatePhrase, find_dates};
pub(crate) use phrases::{Lean, Sense, resolve_day};
pub(crate) use said_at::Basis;
pub use said_at::SaidAt;
pub use written::{DayOrder, WrittenTime};
