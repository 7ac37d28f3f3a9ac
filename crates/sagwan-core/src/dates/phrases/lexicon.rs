//! What each word can mean in a date phrase.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::LazyLock;

use super::expression::Which;
use super::holiday::Holiday;
use super::step::Portion;
use crate::dates::calendar::Unit;
use crate::dates::word_list;

/// The meaning of a token. English and Korean share these, so 까지 is `Until`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Word {
    /// Digits: their value, and how many they are.
    Digits(i32, u8),
    /// Punctuation or a symbol.
    Mark(char),
    /// A word that has no part in dates.
    Other,

    /// A day, week, month or year counted from the present one: "yesterday", 내년.
    Away(Unit, i8),
    Month(i8),
    DoubtfulMonth(i8),
    Weekday(i8),
    DoubtfulWeekday(i8),
    Weekend,
    /// "Fridays".
    Weekdays(i8),
    Weekends,
    WorkWeek,
    /// "W/c", which is short for "week commencing".
    WeekCommencing,
    Now,
    Season(i8),
    /// "Summers".
    Seasons(i8),
    Quarter(i8),
    HalfYear(i8),
    Holiday(Holiday),
    /// The days off around a holiday.
    DaysOff,
    Decade(i8),
    Century,
    /// A portion of the present week, month or year in one word: "EOM", 연말.
    PortionOf(Unit, Portion),
    Portion(Portion),
    LastDay,

    /// So many of a unit: a fortnight is two weeks.
    Units(Unit, i8),
    WorkingDays,
    /// A native Korean count of days.
    DayCount(i8),
    MonthName,
    YearName,
    WeekNumber,
    Half,
    Article,
    Count(i16),
    /// A Sino-Korean digit or power of ten.
    Numeral(i16),
    Ordinal(i8),
    OrdinalSuffix,
    Plural,

    Which(Which),
    Ago,
    Hence,
    Within,
    Roughly,

    The,
    Of,
    In,
    On,
    At,
    By,
    For,
    And,
    Or,
    To,
    From,
    Between,
    During,
    Until,
    Since,
    AsOf,
    Before,
    After,
    Particle,
    Clock,

    Every,
    Habit,
    Label,
    Scored,
    Measure,
    Moved,
    Link,
    FutureTense,
    PastTense,
    Be,
}

impl Word {
    /// Every date phrase has such a word, so most lines need no grammar.
    pub(super) fn names_time(self) -> bool {
        use Word::*;
        matches!(
            self,
            Digits(..)
                | Away(..)
                | Month(_)
                | DoubtfulMonth(_)
                | Weekday(_)
                | DoubtfulWeekday(_)
                | Weekdays(_)
        ) || matches!(
            self,
            Weekend | Weekends | WorkWeek | Season(_) | Quarter(_) | HalfYear(_) | Holiday(_) | Decade(_)
        ) || matches!(
            self,
            Century | PortionOf(..) | LastDay | Units(..) | WorkingDays | DayCount(_) | MonthName
        ) || matches!(
            self,
            YearName | Seasons(_) | Portion(_) | Numeral(1) | Ordinal(_) | Count(19 | 20 | 1000)
        )
    }
}

/// FNV-1a. Every word of every entry is looked up, and text can add no keys, so speed matters and flooding does not.
struct Fnv(u64);

impl Default for Fnv {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Hasher for Fnv {
    fn write(&mut self, bytes: &[u8]) {
        self.0 =
            bytes.iter().fold(self.0, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// What the lists know of a spelling.
#[derive(Clone, Copy, Default)]
pub(super) struct Listing {
    pub(super) word: Option<Word>,
    /// Whether a longer spelling starts with this one.
    pub(super) continues: bool,
}

const LISTS: [&str; 3] =
    [include_str!("words/english.txt"), include_str!("words/korean.txt"), include_str!("words/holidays.txt")];

static LISTINGS: LazyLock<HashMap<&str, Listing, BuildHasherDefault<Fnv>>> = LazyLock::new(|| {
    let mut listings =
        HashMap::<_, Listing, _>::with_capacity_and_hasher(2048, BuildHasherDefault::default());
    for (kind, value, spelling) in LISTS.into_iter().flat_map(word_list::entries) {
        listings.entry(spelling).or_default().word = meaning(kind, value);
        // English is matched word by word, and Korean syllable by syllable.
        for (at, _) in spelling.char_indices().skip(1).filter(|(_, c)| !c.is_ascii_alphanumeric()) {
            listings.entry(&spelling[..at]).or_default().continues = true;
        }
    }
    listings
});

pub(super) fn look_up(spelling: &str) -> Listing {
    LISTINGS.get(spelling).copied().unwrap_or_default()
}

fn meaning(kind: &str, value: i32) -> Option<Word> {
    let (small, large) = (value as i8, value as i16);
    Some(match kind {
        "day" => Word::Away(Unit::Day, small),
        "weeks-away" => Word::Away(Unit::Week, small),
        "months-away" => Word::Away(Unit::Month, small),
        "years-away" => Word::Away(Unit::Year, small),
        "month" => Word::Month(small),
        "doubtful-month" => Word::DoubtfulMonth(small),
        "weekday" => Word::Weekday(small),
        "doubtful-weekday" => Word::DoubtfulWeekday(small),
        "weekend" => Word::Weekend,
        "weekdays" => Word::Weekdays(small),
        "weekends" => Word::Weekends,
        "work-week" => Word::WorkWeek,
        "week-commencing" => Word::WeekCommencing,
        "now" => Word::Now,
        "season" => Word::Season(small),
        "seasons" => Word::Seasons(small),
        "quarter" => Word::Quarter(small),
        "half-year" => Word::HalfYear(small),
        "decade" => Word::Decade(small),
        "century" => Word::Century,
        "days-off" => Word::DaysOff,
        "fixed" => Word::Holiday(Holiday::Fixed(large)),
        "weekday-from" => Word::Holiday(Holiday::WeekdayFrom(large)),
        "easter" => Word::Holiday(Holiday::Easter(large)),
        "seollal" => Word::Holiday(Holiday::Lunar(0, large)),
        "buddha" => Word::Holiday(Holiday::Lunar(1, large)),
        "chuseok" => Word::Holiday(Holiday::Lunar(2, large)),
        "early" => Word::Portion(Portion::Early),
        "middle" => Word::Portion(Portion::Middle),
        "late" => Word::Portion(Portion::Late),
        "start" => Word::Portion(Portion::Start),
        "end" => Word::Portion(Portion::End),
        "earlier" => Word::Portion(Portion::Elapsed),
        "later" => Word::Portion(Portion::Remaining),
        "week-end" => Word::PortionOf(Unit::Week, Portion::End),
        "month-start" => Word::PortionOf(Unit::Month, Portion::Start),
        "month-end" => Word::PortionOf(Unit::Month, Portion::End),
        "month-to-date" => Word::PortionOf(Unit::Month, Portion::Elapsed),
        "year-start" => Word::PortionOf(Unit::Year, Portion::Start),
        "year-end" => Word::PortionOf(Unit::Year, Portion::End),
        "year-to-date" => Word::PortionOf(Unit::Year, Portion::Elapsed),
        "last-day" => Word::LastDay,
        "days" => Word::Units(Unit::Day, small),
        "weeks" => Word::Units(Unit::Week, small),
        "months" => Word::Units(Unit::Month, small),
        "quarters" => Word::Units(Unit::Quarter, small),
        "years" => Word::Units(Unit::Year, small),
        "working-days" => Word::WorkingDays,
        "day-count" => Word::DayCount(small),
        "month-name" => Word::MonthName,
        "year-name" => Word::YearName,
        "week-number" => Word::WeekNumber,
        "half" => Word::Half,
        "article" => Word::Article,
        "count" => Word::Count(large),
        "numeral" => Word::Numeral(large),
        "ordinal" => Word::Ordinal(small),
        "ordinal-suffix" => Word::OrdinalSuffix,
        "plural" => Word::Plural,
        "before-last" => Word::Which(Which::BeforeLast),
        "last" => Word::Which(Which::Last),
        "past" => Word::Which(Which::Past),
        "this" => Word::Which(Which::This),
        "coming" => Word::Which(Which::Coming),
        "next" => Word::Which(Which::Next),
        "after-next" => Word::Which(Which::AfterNext),
        "ago" => Word::Ago,
        "hence" => Word::Hence,
        "within" => Word::Within,
        "roughly" => Word::Roughly,
        "the" => Word::The,
        "of" => Word::Of,
        "in" => Word::In,
        "on" => Word::On,
        "at" => Word::At,
        "by" => Word::By,
        "for" => Word::For,
        "and" => Word::And,
        "or" => Word::Or,
        "to" => Word::To,
        "from" => Word::From,
        "between" => Word::Between,
        "during" => Word::During,
        "until" => Word::Until,
        "since" => Word::Since,
        "as-of" => Word::AsOf,
        "before" => Word::Before,
        "after" => Word::After,
        "particle" => Word::Particle,
        "clock" => Word::Clock,
        "every" => Word::Every,
        "habit" => Word::Habit,
        "label" => Word::Label,
        "scored" => Word::Scored,
        "measure" => Word::Measure,
        "moved" => Word::Moved,
        "link" => Word::Link,
        "future-tense" => Word::FutureTense,
        "past-tense" => Word::PastTense,
        "be" => Word::Be,
        "other" => Word::Other,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_spelling_has_exactly_one_meaning() {
        let mut seen = std::collections::HashSet::new();
        for (kind, value, spelling) in LISTS.into_iter().flat_map(word_list::entries) {
            assert!(meaning(kind, value).is_some(), "unknown kind {kind}");
            assert!(seen.insert(spelling), "{spelling} is listed twice");
        }
    }
}
