//! The one reader: what it is shown, and how its answers and actions are taken.

use sagwan_core::llm::{Failure, FailureKind, Reply, Request};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::apps::{Apps, Call, text_of};
use crate::checks::Attempt;
use crate::model::{Cost, Model};
use crate::task::Task;

/// Enough to look something up, act, and mend one refused call.
const MOST_ROUNDS: usize = 4;

/// One context before the reader, on one repeat.
pub(super) struct Sitting<'a> {
    pub model: &'a Model,
    pub context: &'a str,
    pub repeat: u32,
}

#[derive(Deserialize)]
struct Answers {
    answers: Vec<Value>,
}

#[derive(Deserialize)]
struct Turn {
    calls: Vec<Call>,
    #[serde(default)]
    answer: Value,
    done: Option<bool>,
}

impl Sitting<'_> {
    /// An attempt at each task. Several tasks share their time and material, and have no tools.
    pub fn attempt(&self, tasks: &[&Task], bill: &mut Cost) -> Result<Vec<Attempt>, Failure> {
        match tasks {
            [task @ Task { apps: Some(apps), .. }] => Ok(vec![self.act(task, apps.clone(), bill)?]),
            _ => self.answer(tasks, bill),
        }
    }

    /// The context comes first, so that a provider can cache it from task to task.
    fn request(&self, system: &str, task: &Task, rest: &str) -> Request {
        let context = self.context.trim_end().replace("</memory>", "<\\/memory>");
        let today = format!("Today is {}.", task.now.day().strftime("%A, %F"));
        let parts = [&format!("<memory>\n{context}\n</memory>"), task.material.trim_end(), &today, rest];
        let prompt = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n\n");
        let mut request = Request::new(system, prompt);
        request.repeat = self.repeat;
        request
    }

    fn answer(&self, tasks: &[&Task], bill: &mut Cost) -> Result<Vec<Attempt>, Failure> {
        let numbered =
            String::from_iter((1..).zip(tasks).map(|(n, task)| format!("{n}. {}\n", task.request)));
        let mut request = self.request(include_str!("answer.txt"), tasks[0], &numbered);
        request.schema = Some(json!({
            "type": "object",
            "properties": {"working": {"type": "string"}, "answers": {"type": "array", "items": {"type": "string"}}},
            "required": ["working", "answers"],
            "additionalProperties": false,
        }));
        let read = |reply: &Reply| match reply.json::<Answers>() {
            Ok(Answers { answers }) if answers.len() == tasks.len() => {
                Ok(answers.iter().map(text_of).collect())
            }
            // A small model often answers in plain words.
            Err(_) if tasks.len() == 1 && !reply.text.contains('{') => Ok(vec![reply.text.trim().to_owned()]),
            Err(failure) => Err(failure),
            Ok(_) => {
                Err(Failure::new(FailureKind::Malformed, "the reply has not one answer for each request"))
            }
        };
        let answers: Vec<String> = self.model.ask(&request, bill, read)?;
        Ok(answers.into_iter().map(|answer| Attempt { answer, calls: Vec::new() }).collect())
    }

    fn act(&self, task: &Task, mut apps: Apps, bill: &mut Cost) -> Result<Attempt, Failure> {
        let tools = String::from_iter(apps.tools.iter().map(|tool| format!("- {}\n", tool.signature())));
        let system = format!("{}{tools}", include_str!("act.txt"));
        let (mut attempt, mut so_far) = (Attempt::default(), format!("Request: {}\n", task.request));
        for _ in 0..MOST_ROUNDS {
            let mut turn: Turn = self.model.ask(&self.request(&system, task, &so_far), bill, Reply::json)?;
            for call in &mut turn.calls {
                apps.perform(call);
                so_far += &format!("\nYou called: {}", json!(call));
            }
            let went_well = turn.calls.iter().all(Call::succeeded);
            let is_over = turn.calls.is_empty() || (went_well && turn.done != Some(false));
            attempt.answer = text_of(&turn.answer);
            attempt.calls.append(&mut turn.calls);
            if is_over {
                break;
            }
        }
        Ok(attempt)
    }
}
