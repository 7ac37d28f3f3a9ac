//! Which entry may replace which.

use crate::ledger::Source;

/// Whether an entry from the source `later` may be a new version of one from `earlier`. One that may not is an
/// entry like any other, whatever it names in `replaces` and whichever of the two was stored first.
pub(crate) fn may_replace(later: Source, earlier: Source) -> bool {
    later >= earlier
}
