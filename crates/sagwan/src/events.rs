//! Shows the library's notices, warnings and progress on stderr.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sagwan_core::Event;

use crate::output::tell;

/// Work that ends sooner than this shows no bar.
const QUIET_START: Duration = Duration::from_millis(300);

struct Task {
    name: String,
    started: Instant,
    bar: Option<ProgressBar>,
}

/// A listener with one bar at a time, which is drawn only if stderr is a terminal.
pub fn listener() -> impl Fn(Event<'_>) + Send + Sync + 'static {
    let current = Mutex::new(None::<Task>);
    move |event| {
        let mut current = current.lock().unwrap_or_else(PoisonError::into_inner);
        let say = |line: &str| match current.as_ref().and_then(|task| task.bar.as_ref()) {
            Some(bar) => bar.suspend(|| tell(line)),
            None => tell(line),
        };
        match event {
            Event::Notice(text) => say(text),
            Event::Warning(text) => say(&format!("warning: {text}")),
            Event::Progress { done, total, .. } if done >= total => *current = None,
            Event::Progress { task: name, done, total } => {
                current.take_if(|task| task.name != name);
                let task = current.get_or_insert_with(|| Task {
                    name: name.to_owned(),
                    started: Instant::now(),
                    bar: None,
                });
                if task.started.elapsed() >= QUIET_START {
                    let bar = task.bar.get_or_insert_with(|| bar(name, total));
                    bar.set_length(total);
                    bar.set_position(done);
                }
            }
            _ => {}
        }
    }
}

fn bar(task: &str, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left");
    ProgressBar::new(total)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(task.to_owned())
        .with_finish(ProgressFinish::AndClear)
}
