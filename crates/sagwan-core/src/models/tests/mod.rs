//! Models, tested on a tiny one that a loopback server hands out, and on the real ones.

mod download;
mod endpoint;
mod folder;
mod reference;
mod server;
mod tiny;

use std::path::Path;
use std::sync::{Arc, Mutex};

use super::{Embedder, Language, Listener, Models, Settings};
use crate::Event;

/// What one short-lived process would have: its own [`Models`], and what it was told.
struct Process {
    models: Models,
    events: Arc<Mutex<Vec<String>>>,
}

impl Process {
    fn new(settings: &Settings) -> Self {
        let events = Arc::new(Mutex::new(Vec::new()));
        let heard = Arc::clone(&events);
        let listener: Listener = Arc::new(move |event| {
            heard.lock().unwrap().push(match event {
                Event::Notice(text) => format!("notice: {text}"),
                Event::Warning(text) => format!("warning: {text}"),
                Event::Progress { done, total, .. } => format!("progress: {}%", done * 100 / total),
            });
        });
        Self { models: Models::new(settings.clone(), listener), events }
    }

    fn embedder(&self) -> Arc<dyn Embedder> {
        self.models.embedder(Language::English).unwrap_or_else(|| panic!("{:?}", self.heard("")))
    }

    fn heard(&self, kind: &str) -> Vec<String> {
        self.events.lock().unwrap().iter().filter(|event| event.starts_with(kind)).cloned().collect()
    }

    /// The one warning that comes of asking for an embedder again and again.
    fn refusal(&self) -> String {
        for language in [Language::English, Language::Multilingual, Language::English] {
            assert!(self.models.embedder(language).is_none());
        }
        let [warning] = self.heard("warning").try_into().unwrap();
        warning
    }
}

/// Settings that can reach no hub until a test names one.
fn settings(dir: &Path, model: &str) -> Settings {
    Settings {
        dir: Some(dir.to_owned()),
        embedder: Some(model.to_owned()),
        offline: true,
        ..Settings::default()
    }
}

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

#[test]
fn keywords_alone_need_no_warning() {
    let dir = tempfile::tempdir().unwrap();
    for settings in [Settings::default(), settings(dir.path(), "none"), settings(dir.path(), " None ")] {
        let process = Process::new(&settings);
        assert!(process.models.embedder(Language::English).is_none() && process.models.reranker().is_none());
        assert_eq!(process.heard(""), [""; 0]);
    }
    assert_eq!(dir.path().read_dir().unwrap().count(), 0);
}
