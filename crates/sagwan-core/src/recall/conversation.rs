//! Which passages belong to one conversation, and which turn answers which.

use super::view::View;
use crate::index::{Row, RowId};
use crate::ledger::Source;

/// How many turns on each side of a passage are its surroundings.
pub(super) const REACH: usize = 3;

/// The turns before and after a passage in its conversation, the nearest first.
pub(super) fn surroundings(view: &View<'_>, id: RowId) -> [[Option<RowId>; REACH]; 2] {
    /// Conversations that run side by side are interleaved in the ledger.
    const LOOK: RowId = 8;
    let belongs = |other: &RowId| in_conversation(view, view.row(id), *other);
    let mut before = (id.saturating_sub(LOOK)..id).rev().filter(belongs);
    let mut after = (id + 1..view.index.rows().min(id + 1 + LOOK)).filter(belongs);
    [std::array::from_fn(|_| before.next()), std::array::from_fn(|_| after.next())]
}

/// The passage just before this one in its conversation.
pub(super) fn previous_turn(view: &View<'_>, id: RowId) -> Option<RowId> {
    surroundings(view, id)[0][0]
}

/// The passage just after this one in its conversation.
pub(super) fn next_turn(view: &View<'_>, id: RowId) -> Option<RowId> {
    surroundings(view, id)[1][0]
}

/// For a passage of the agent's, the last passage of the user's before it in its conversation.
pub(super) fn prompt_of(view: &View<'_>, id: RowId) -> Option<RowId> {
    const LONGEST_REPLY: RowId = 32;
    let row = view.row(id);
    (row.source() == Source::Agent).then_some(())?;
    let earlier = (id.saturating_sub(LONGEST_REPLY)..id).rev();
    earlier
        .filter(|&other| view.row(other).source() == Source::User)
        .find(|&other| in_conversation(view, row, other))
}

fn in_conversation(view: &View<'_>, row: &Row, other: RowId) -> bool {
    const LONGEST_PAUSE: u64 = 3 * 3600 * 1_000_000;
    let near = view.row(other);
    (near.session, near.scope) == (row.session, row.scope)
        && near.at.abs_diff(row.at) <= LONGEST_PAUSE
        && view.shows(other)
}
