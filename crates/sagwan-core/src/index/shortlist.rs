//! Picks the passages whose sign bits are nearest to a query vector's.

use std::cmp::Reverse;

use super::RowId;

/// One distance in this many is looked at to guess how far to look. It is odd, so as not to fall in with
/// speakers who take turns.
const SAMPLE_STEP: usize = 17;
/// Distances that are passed over together if none of them is near enough.
const RUN: usize = 32;

/// The `keep` nearest passages that are `visible`, the newer winning a tie, from the newest on. Each of
/// `blocks` is a first row, and the distance of each row from it on.
///
/// Asking whether a passage is visible reads its row, which in a large space costs far more than its distance
/// did. So it is asked only of those in a band of distances, and the band is widened until it holds enough.
pub(super) fn shortlist(
    blocks: &[(RowId, Vec<u16>)],
    keep: usize,
    visible: impl Fn(RowId) -> bool,
) -> Vec<RowId> {
    let mut sample: Vec<u16> =
        blocks.iter().flat_map(|(_, distances)| distances.iter().step_by(SAMPLE_STEP)).copied().collect();
    let (mut close, mut from, mut rank) = (Vec::new(), Some(0), keep * 9 / 8 / SAMPLE_STEP);
    while let Some(least) = from.filter(|_| close.len() < keep) {
        let most = if rank < sample.len() { *sample.select_nth_unstable(rank).1 } else { u16::MAX };
        let mut band = Vec::new();
        for (start, distances) in blocks {
            for (first, run) in (*start..).step_by(RUN).zip(distances.chunks(RUN)) {
                if run.iter().fold(false, |any, &distance| any | (distance <= most)) {
                    let rows = run.iter().zip(first..).map(|(&distance, row)| (distance, Reverse(row)));
                    band.extend(rows.filter(|(distance, _)| (least..=most).contains(distance)));
                }
            }
        }
        close.extend(band.into_iter().filter(|&(_, Reverse(row))| visible(row)));
        (from, rank) = (most.checked_add(1), 4 * rank + 1);
    }
    if close.len() > keep {
        close.select_nth_unstable(keep);
        close.truncate(keep);
    }
    close.sort_unstable_by_key(|&(_, row)| row);
    close.into_iter().map(|(_, Reverse(row))| row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_what_sorting_every_visible_passage_would() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let (spread, keep, one_in) = (random.u16(1..400), random.usize(..300), random.u32(1..20));
            let distances: Vec<u16> = (0..random.usize(..3000)).map(|_| random.u16(..spread)).collect();
            let blocks: Vec<_> = (0..).step_by(700).zip(distances.chunks(700).map(<[u16]>::to_vec)).collect();
            let visible = |row: RowId| row.is_multiple_of(one_in);
            let mut all: Vec<RowId> = (0..distances.len() as RowId).filter(|&row| visible(row)).collect();
            all.sort_by_key(|&row| (distances[row as usize], Reverse(row)));
            all.truncate(keep);
            all.sort_by_key(|&row| Reverse(row));
            assert_eq!(shortlist(&blocks, keep, visible), all);
        }
    }
}
