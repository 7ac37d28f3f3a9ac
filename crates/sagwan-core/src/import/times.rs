//! Whether a file writes the day or the month first.

use crate::dates::{DayOrder, WrittenTime};

/// What the dates of one file show.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct OrderEvidence {
    day_first: bool,
    month_first: bool,
}

/// Whether a time that cannot be read lacks only the order.
pub(super) fn needs_order(text: &str) -> bool {
    WrittenTime::parse(text, Some(DayOrder::DayFirst)).is_ok()
}

impl OrderEvidence {
    pub fn weigh(&mut self, text: &str) {
        match DayOrder::proven_by(text) {
            Some(DayOrder::DayFirst) => self.day_first = true,
            Some(DayOrder::MonthFirst) => self.month_first = true,
            None => {}
        }
    }

    /// The order, if some date needs it and none contradicts it.
    pub fn verdict(self) -> Option<DayOrder> {
        match (self.day_first, self.month_first) {
            (true, false) => Some(DayOrder::DayFirst),
            (false, true) => Some(DayOrder::MonthFirst),
            _ => None,
        }
    }
}
