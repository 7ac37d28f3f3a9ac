//! A run of days, with the precision at which it was named.

use serde::{Deserialize, Serialize};

/// A calendar day, in no zone.
pub type Day = jiff::civil::Date;

/// How exactly a period was named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Precision {
    /// One day.
    Day,
    /// Monday to Sunday.
    Week,
    /// A calendar month.
    Month,
    /// A calendar quarter.
    Quarter,
    /// A season of three months.
    Season,
    /// A calendar year.
    Year,
    /// Any other run of days, such as a weekend or a range with two named ends.
    Range,
}

/// The days from `from` to `to`, both inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Period {
    /// The first day.
    #[cfg_attr(feature = "openapi", schema(value_type = String, format = Date))]
    pub from: Day,
    /// The last day.
    #[cfg_attr(feature = "openapi", schema(value_type = String, format = Date))]
    pub to: Day,
    /// How exactly it was named.
    pub precision: Precision,
}

impl Period {
    /// One day.
    pub fn day(day: Day) -> Self {
        Self { from: day, to: day, precision: Precision::Day }
    }
}

/// `2025-06-15`, `2025-06`, `2025`, or `2025-06-09 to 2025-06-15`.
impl std::fmt::Display for Period {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.precision {
            _ if self.from == self.to => write!(f, "{}", self.from),
            Precision::Month => write!(f, "{}", self.from.strftime("%Y-%m")),
            Precision::Year => write!(f, "{}", self.from.strftime("%Y")),
            _ => write!(f, "{} to {}", self.from, self.to),
        }
    }
}
