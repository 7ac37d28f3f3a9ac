//! The log: one line of JSON for each event.

use std::io::Write;
use std::sync::mpsc::{self, Sender, SyncSender};
use std::time::Duration;

use jiff::Timestamp;
use sagwan_core::Event;
use serde_json::{Map, Value, json};

/// Lines past this backlog are dropped, so that a reader who has stalled cannot stall the server.
const BACKLOG: usize = 4096;

enum Item {
    Line(String),
    Flush(Sender<()>),
}

/// Where a server's log goes. The default drops it.
#[derive(Clone, Default)]
pub struct Log(Option<SyncSender<Item>>);

impl Log {
    /// A log that a thread of its own writes to `out`.
    pub fn to(mut out: impl Write + Send + 'static) -> Self {
        let (sender, items) = mpsc::sync_channel(BACKLOG);
        std::thread::spawn(move || {
            for item in items {
                match item {
                    Item::Line(line) => drop(out.write_all(line.as_bytes())),
                    Item::Flush(done) => done.send(()).unwrap_or_default(),
                }
            }
        });
        Self(Some(sender))
    }

    /// Logs a notice or a warning of the library.
    pub fn event(&self, event: Event<'_>) {
        match event {
            Event::Notice(text) => self.write("info", "notice", json!({ "message": text })),
            Event::Warning(text) => self.write("warning", "warning", json!({ "message": text })),
            _ => {}
        }
    }

    pub(crate) fn write(&self, level: &str, event: &str, fields: Value) {
        let Some(sender) = &self.0 else { return };
        let head =
            [("time", format!("{:.3}", Timestamp::now())), ("level", level.into()), ("event", event.into())];
        let mut line: Map<_, _> = head.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        if let Value::Object(fields) = fields {
            line.extend(fields.into_iter().filter(|(_, value)| !value.is_null()));
        }
        let _ = sender.try_send(Item::Line(format!("{}\n", Value::Object(line))));
    }

    /// Waits a moment for what has been logged to be written.
    pub(crate) fn flush(&self) {
        let (done, written) = mpsc::channel();
        if self.0.as_ref().is_some_and(|sender| sender.try_send(Item::Flush(done)).is_ok()) {
            let _ = written.recv_timeout(Duration::from_secs(1));
        }
    }
}
