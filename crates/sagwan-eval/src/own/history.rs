//! A user's history, in any format that Sagwan imports. It is read into memory, and stored nowhere.

use std::path::Path;

use jiff::Timestamp;
use sagwan_core::{Config, Filter, ImportOptions, Memory, Page, Result};

use crate::task::Message;

pub(super) fn read(path: &Path) -> Result<Vec<Message>> {
    // An undated line takes the file's time, so that a second run meets the same history.
    let changed =
        path.metadata().and_then(|file| file.modified()).ok().and_then(|at| Timestamp::try_from(at).ok());
    let config = Config::new("").model("none").clock(move || changed.unwrap_or(Timestamp::UNIX_EPOCH));
    let space = Memory::ephemeral(config)?.space("history");
    let mut options = ImportOptions::default();
    options.defer_indexing = true;
    space.import(&[path], &options)?;

    let (mut messages, mut page) = (Vec::new(), Page::default());
    (page.limit, page.newest_first) = (Page::MAX_LIMIT, false);
    loop {
        let found = space.list(&Filter::default(), &page)?;
        messages.extend(found.entries.into_iter().map(|entry| Message {
            speaker: entry.speaker,
            session: entry.session,
            ..Message::new(entry.source, entry.at, entry.text)
        }));
        page.cursor = found.next;
        if page.cursor.is_none() {
            return Ok(messages);
        }
    }
}
