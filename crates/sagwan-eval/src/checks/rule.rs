//! What one value must be.

use std::fmt;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Debug)]
pub(crate) enum Rule {
    /// It is one of these, whole. Case and punctuation aside, a prefix does not pass.
    Equals(Vec<String>),
    Contains(String),
    Lacks(String),
    Matches(Regex),
    /// It holds one number, which is within these bounds.
    Between(f64, f64),
    /// A model finds that it meets this criterion.
    Judge(String),
}

impl Rule {
    pub fn equals(value: impl ToString) -> Self {
        Self::Equals(vec![value.to_string()])
    }

    pub fn number(value: f64) -> Self {
        Self::Between(value, value)
    }

    /// `None` if only a judge can say.
    pub fn holds(&self, value: &str) -> Option<bool> {
        Some(match self {
            Self::Equals(any) => any.iter().any(|right| words(right) == words(value)),
            Self::Contains(part) => mentions(value, part),
            Self::Lacks(part) => !mentions(value, part),
            Self::Matches(pattern) => pattern.is_match(value),
            Self::Between(low, high) => only_number(value).is_some_and(|n| (*low..=*high).contains(&n)),
            Self::Judge(_) => return None,
        })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Equals(any) => write!(f, "is \"{}\"", any.join("\" or \"")),
            Self::Contains(part) => write!(f, "contains \"{part}\""),
            Self::Lacks(part) => write!(f, "lacks \"{part}\""),
            Self::Matches(pattern) => write!(f, "matches /{pattern}/"),
            Self::Between(low, high) if low == high => write!(f, "is {low}"),
            Self::Between(low, high) => write!(f, "is from {low} to {high}"),
            Self::Judge(criterion) => write!(f, "is judged by \"{criterion}\""),
        }
    }
}

/// The words of `text` in lower case, one space apart. A text with no word stands for itself.
fn words(text: &str) -> String {
    let text = String::from_iter(text.nfc()).to_lowercase();
    let words = Vec::from_iter(text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()));
    if words.is_empty() { text.trim().to_owned() } else { words.join(" ") }
}

/// Whether `part` is in `text`, and not inside a longer Latin word or number. Korean joins particles to a word.
pub(crate) fn mentions(text: &str, part: &str) -> bool {
    let (text, part) = (words(text), words(part));
    let joins = |a: Option<char>, b: Option<char>| {
        [a, b].iter().all(|c| c.is_some_and(|c| c.is_ascii_alphanumeric()))
    };
    text.match_indices(&part).any(|(at, _)| {
        !joins(text[..at].chars().next_back(), part.chars().next())
            && !joins(part.chars().next_back(), text[at + part.len()..].chars().next())
    })
}

/// The number in `text`, if there is just one. The power in a unit such as m/s^2 is none.
fn only_number(text: &str) -> Option<f64> {
    let text = text.replace(',', "").replace('−', "-");
    let pieces = text.split(|c: char| !(c.is_ascii_digit() || ".-^".contains(c)));
    let mut numbers = pieces.filter_map(|piece| piece.trim_end_matches(['.', '-']).parse().ok());
    numbers.next().filter(|_| numbers.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_passes_the_right_value_and_fails_a_near_miss() {
        for (rule, right, wrong) in [
            (Rule::equals("Golden Fork Grill"), " golden fork grill.", "Golden Fork"),
            (Rule::equals("Golden Fork"), "Golden Fork", "Golden Fork Grill"),
            (Rule::equals("no"), "No.", "not known"),
            (Rule::Contains("Clio".into()), "a Clio, I think", "Cliona"),
            (Rule::Contains("마포".into()), "마포에 삽니다", "성남"),
            (Rule::Contains("2025-06-01".into()), "on 2025-06-01", "2025-06-011"),
            (Rule::Lacks("Leeds".into()), "York", "York or Leeds"),
            (Rule::Matches(Regex::new("^T-\\d+$").unwrap()), "T-12", "T-x"),
            (Rule::number(1200.0), "1,200 m/s^2.", "1200 or 1300"),
            (Rule::Between(1.0, 2.0), "1.5", "-1.5"),
        ] {
            assert_eq!((rule.holds(right), rule.holds(wrong)), (Some(true), Some(false)), "{rule}");
        }
    }
}
