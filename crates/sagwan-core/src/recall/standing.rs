//! The user's standing rules and preferences, whatever the request.

use std::collections::HashSet;

use super::view::{Passage, View};
use crate::Result;
use crate::index::{Cue, Kind, Marker, label};

/// How far back the list of standing passages is read.
const MOST_READ: usize = 20_000;

/// At most `most` of them: rules before preferences, and the latest first. With a scope, those of other
/// scopes are left out.
pub(super) fn passages<'a>(view: &View<'a>, most: usize) -> Result<Vec<Passage<'a>>> {
    let scope = label(view.request.scope.as_deref());
    let mut rows = view.index.postings(&Marker::Standing.term()).latest(MOST_READ);
    rows.retain(|&id| {
        let row = view.row(id);
        // A question sets no rule, and nor does the middle of a long paste.
        let states = !row.cues.has(Cue::Question) && row.start == 0;
        states && (scope == 0 || row.scope == 0 || row.scope == scope) && view.shows(id)
    });
    rows.sort_by_key(|&id| {
        let row = view.row(id);
        std::cmp::Reverse((scope != 0 && row.scope == scope, row.kinds.is(Kind::Rule), row.recency(), id))
    });
    let mut said = HashSet::new();
    rows.retain(|&id| said.insert(view.row(id).fingerprint));
    rows.truncate(most);
    view.load(rows.iter().copied())?;
    rows.into_iter().filter_map(|id| view.passage(id).transpose()).collect()
}
