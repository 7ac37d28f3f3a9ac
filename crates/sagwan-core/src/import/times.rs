//! What a time means only in the light of its file: the order of day and month, and a spreadsheet's numbers.

use jiff::SignedDuration;
use jiff::civil::date;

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

/// A spreadsheet's date whose format was lost: days since the end of 1899. Only five digits are taken for
/// one, which no year and no Unix time of a message has.
pub(super) fn from_serial(text: &str) -> Option<WrittenTime> {
    let days = text.trim().replace(',', ".").parse::<f64>().ok().filter(|days| (2e4..8e4).contains(days))?;
    let elapsed = SignedDuration::from_secs((days * 86_400.0).round() as i64);
    date(1899, 12, 30).at(0, 0, 0, 0).checked_add(elapsed).ok().map(WrittenTime::from)
}
