//! Whether a timeline answers a question, judged by code.

use jiff::civil::Date;
use sagwan_core::Fact;

use super::{Asks, Question};

/// Whether the facts give the right answer and no wrong one. `history` is all that ever held.
///
/// A model names attributes as it likes, so facts are found by their subject and by the value in them.
pub fn timeline_answers(question: &Question, history: &[Fact]) -> bool {
    let with = |value: &str| {
        let value = value.to_lowercase();
        history.iter().filter(move |fact| {
            fact.subject == question.subject && fact.value.to_lowercase().contains(&value)
        })
    };
    let holds = |value: &str, day: Date| with(value).any(|fact| fact.holds_on(day));
    let all_right = |days: Vec<Option<Date>>| {
        !days.is_empty() && days.iter().all(|day| day.is_some_and(|day| day.to_string() == question.answer))
    };
    match &question.asks {
        Asks::ValueOn(day) => {
            holds(&question.answer, *day) && !question.wrong_values.iter().any(|value| holds(value, *day))
        }
        Asks::Still(value, day) => with(value).next().is_some() && !holds(value, *day),
        Asks::FirstDay(value) => all_right(with(value).map(|fact| fact.from).collect()),
        Asks::LastDay(value) => all_right(with(value).map(|fact| fact.to).collect()),
    }
}
