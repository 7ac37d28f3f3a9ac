//! Reading what was changed in the notes, and storing it.

pub(super) mod diff;
pub(super) mod take;
