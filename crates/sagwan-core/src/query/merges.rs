//! Which records a merge brought.

use std::ops::Range;

use jiff::Timestamp;

use crate::Result;
use crate::handle::SpaceHandle;
use crate::ledger::{Body, Kind, MergeMark};
use crate::store::{Scan, Seq, Stored};

/// The records that one transaction of a merge added.
pub(crate) struct Merged {
    pub batch: String,
    pub stored_at: Timestamp,
    pub seqs: Range<Seq>,
}

/// The transactions of the merge `batch`, or of every merge, in order.
pub(crate) fn merges(space: &SpaceHandle, batch: Option<&str>) -> Result<Vec<Merged>> {
    let scan = Scan { kinds: vec![Kind::MergeMark], batch: batch.map(str::to_owned), ..Scan::default() };
    let (mut found, mut opened) = (Vec::new(), None);
    space.store().each(&space.name, &scan, |Stored { seq, record }| {
        if record.body == Body::MergeMark(MergeMark { opens: true }) {
            opened = Some(seq);
        } else if let Some((first, batch)) = opened.take().zip(record.batch) {
            found.push(Merged { batch, stored_at: record.stored_at, seqs: first + 1..seq });
        }
        Ok(())
    })?;
    Ok(found)
}

/// Whether one of `merges` brought the record of this number.
pub(crate) fn is_merged(merges: &[Merged], seq: Seq) -> bool {
    merges.get(merges.partition_point(|merged| merged.seqs.end <= seq)).is_some_and(|m| m.seqs.contains(&seq))
}
