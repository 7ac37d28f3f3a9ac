//! Exact token counts in OpenAI's o200k_base encoding, with no start-up cost.

mod class;
mod split;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::table::Table;

static VOCABULARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/o200k.table"));

/// The number of o200k_base tokens in `text`. The names of special tokens count as ordinary text.
pub fn count_tokens(text: &str) -> usize {
    let mut merger = Merger { ranks: Table::open(VOCABULARY), parts: Vec::new(), queue: BinaryHeap::new() };
    split::pieces(text).map(|piece| merger.count(piece.as_bytes())).sum()
}

/// Byte-pair encoding in O(n log n), so that one huge word is no trap.
struct Merger {
    ranks: Table<'static>,
    /// A linked list, indexed by the byte at which each part starts.
    parts: Vec<Part>,
    /// Possible merges as (rank, start). One that disagrees with its part is stale.
    queue: BinaryHeap<Reverse<(u32, usize)>>,
}

#[derive(Clone, Copy)]
struct Part {
    previous: Option<usize>,
    end: usize,
    /// The rank of this part joined with the next.
    merge: Option<u32>,
}

impl Merger {
    fn count(&mut self, piece: &[u8]) -> usize {
        if piece.len() == 1 || self.ranks.get(piece).is_some() {
            return 1;
        }
        self.parts.clear();
        self.parts.extend((0..piece.len()).map(|at| Part {
            previous: at.checked_sub(1),
            end: at + 1,
            merge: None,
        }));
        (0..piece.len()).for_each(|start| self.offer(piece, start));
        let mut count = piece.len();
        while let Some(Reverse((rank, start))) = self.queue.pop() {
            let part = self.parts[start];
            if part.merge != Some(rank) {
                continue;
            }
            let end = self.parts[part.end].end;
            self.parts[part.end].merge = None;
            self.parts[start].end = end;
            if let Some(next) = self.parts.get_mut(end) {
                next.previous = Some(start);
            }
            self.offer(piece, start);
            if let Some(previous) = part.previous {
                self.offer(piece, previous);
            }
            count -= 1;
        }
        count
    }

    fn offer(&mut self, piece: &[u8], start: usize) {
        let merge =
            self.parts.get(self.parts[start].end).and_then(|next| self.ranks.get(&piece[start..next.end]));
        self.parts[start].merge = merge;
        self.queue.extend(merge.map(|rank| Reverse((rank, start))));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_equal_tiktokens() {
        let reference = tiktoken_rs::o200k_base().unwrap();
        let atoms: Vec<&str> = "a|e|A|Z|the|The|HTTP|ing|ǅ|ʰ|한|회의를|ㅋ|中文|ไทย|\u{301}|\u{93e}|é|ſ|'|'s|'S|'ſ|'re|'LL|'d|’s|\
            1|2026|٣|½| | | |  |\t|\n|\r\n|\r|\u{a0}|\u{85}|\u{3000}|\u{200d}|\u{1c}|\0|.|/|-|==|(|\"|😀|<|endoftext|>"
            .split('|')
            .chain(["<|endoftext|>"])
            .collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut text = String::new();
            for _ in 0..random.usize(..12) {
                match random.u8(..40) {
                    0 => text.push(random.char(..)),
                    1 | 2 => text.push(random.char(..'\u{3400}')),
                    3 => text.push_str(&atoms[random.usize(..atoms.len())].repeat(random.usize(..80))),
                    _ => text.push_str(atoms[random.usize(..atoms.len())]),
                }
            }
            assert_eq!(count_tokens(&text), reference.count_ordinary(&text), "{text:?}");
        }
    }

    #[test]
    fn a_word_of_a_megabyte_is_counted() {
        assert_eq!(count_tokens(&"a".repeat(1 << 20)), (1 << 20) / 8);
    }
}
