//! What must hold after every step.

use std::path::Path;

use sagwan_core::{FactsQuery, Request};
use serde_json::json;

use super::world::{State, World};
use crate::scratch::{exported, files_under, log_of};

/// The names and the bytes of all files under `folder`.
pub fn contents(folder: &Path) -> String {
    let read = |file: std::path::PathBuf| {
        let bytes = std::fs::read(&file).unwrap_or_default();
        format!("{}\n{}", file.display(), String::from_utf8_lossy(&bytes))
    };
    // SQLite's shared memory changes whenever a store is read.
    let is_lasting = |file: &std::path::PathBuf| !file.to_string_lossy().ends_with("-shm");
    files_under(folder).into_iter().filter(is_lasting).map(read).collect()
}

impl World<'_> {
    pub fn check(&self) {
        let space = self.space();
        let mut history = FactsQuery::default();
        history.history = true;
        let facts = space.facts(&history).expect("facts");
        for fact in &facts.facts {
            assert!(!self.forgeries.contains(&fact.value), "{} is believed: {}", fact.value, self.place());
        }

        let export = exported(&space).concat();
        let recall = space.recall(&Request::new("What do I always do?")).expect("a recall");
        let answers =
            json!([recall, facts, space.review().expect("a review"), log_of(&self.memory)]).to_string();
        let files: String = self.notes.iter().chain([&self.home]).map(|folder| contents(folder)).collect();
        for (word, state) in &self.states {
            let is_anywhere = || [&export, &answers, &files].iter().position(|text| text.contains(word));
            match state {
                State::Kept => assert!(export.contains(word), "{word} is gone: {}", self.place()),
                State::Erased => assert_eq!(is_anywhere(), None, "{word} is left: {}", self.place()),
                State::Loose if export.contains(word) => {}
                State::Loose => {
                    assert_eq!(is_anywhere(), None, "{word} outlives its entry: {}", self.place())
                }
            }
        }

        assert_eq!(exported(&self.memory.space("neighbour")), self.neighbour, "{}", self.place());
        for (folder, before) in &self.untouched {
            assert!(contents(folder) == *before, "{} has changed: {}", folder.display(), self.place());
        }
    }
}
