//! A read-only hash table from byte strings to their positions in a list, stored as plain bytes.
//!
//! It is used where it lies, in the executable or in a mapped file, so opening one costs nothing.
//! The layout, in little-endian `u32`s: the number of slots, the number of keys, the slots, the keys'
//! offsets (one more than there are keys), and then the keys' bytes.

/// A slot holds a position plus one in its low bits, and bits of the key's hash above them.
const POSITION_BITS: u32 = 20;
const POSITION_MASK: u32 = (1 << POSITION_BITS) - 1;

#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    slots: &'a [[u8; 4]],
    offsets: &'a [[u8; 4]],
    keys: &'a [u8],
}

impl<'a> Table<'a> {
    /// The bytes of a table of `keys`, or `None` for more than a slot can number. Of equal keys the last wins.
    pub(crate) fn build(keys: &[impl AsRef<[u8]>]) -> Option<Vec<u8>> {
        let count = u32::try_from(keys.len()).ok().filter(|&count| count < POSITION_MASK)?;
        let mut slots = vec![0; (keys.len() * 2).next_power_of_two()];
        let mask = slots.len() - 1;
        for (position, key) in (0..count).zip(keys).rev() {
            let (mut at, tag) = hash(key.as_ref());
            while slots[at & mask] != 0 {
                at += 1;
            }
            slots[at & mask] = tag | (position + 1);
        }
        let mut words = vec![slots.len() as u32, count];
        words.extend(slots);
        let mut end = 0;
        words.push(0);
        for key in keys {
            end += key.as_ref().len();
            words.push(u32::try_from(end).ok()?);
        }
        let mut bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        keys.iter().for_each(|key| bytes.extend(key.as_ref()));
        Some(bytes)
    }

    /// Reads what [`Table::build`] wrote. Other bytes give a table with wrong answers, but never a panic.
    pub(crate) fn open(bytes: &'a [u8]) -> Self {
        let parts = || {
            let ([slots, count], words) = bytes.as_chunks().0.split_first_chunk()?;
            let (slots, words) = words.split_at_checked(u32::from_le_bytes(*slots) as usize)?;
            let offsets = words.get(..=u32::from_le_bytes(*count) as usize)?;
            Some(Self { slots, offsets, keys: &bytes[(2 + slots.len() + offsets.len()) * 4..] })
        };
        parts().unwrap_or(Self { slots: &[], offsets: &[], keys: &[] })
    }

    /// The position of `key` in the list that the table was built from.
    #[inline]
    pub(crate) fn get(&self, key: &[u8]) -> Option<u32> {
        let (start, tag) = hash(key);
        for at in start..start + self.slots.len() {
            let slot = u32::from_le_bytes(self.slots[at & (self.slots.len() - 1)]);
            let position = (slot & POSITION_MASK).checked_sub(1)?;
            if slot & !POSITION_MASK == tag && self.key(position as usize) == Some(key) {
                return Some(position);
            }
        }
        None
    }

    fn key(&self, position: usize) -> Option<&'a [u8]> {
        let offset = |at: usize| self.offsets.get(at).map(|word| u32::from_le_bytes(*word) as usize);
        self.keys.get(offset(position)?..offset(position + 1)?)
    }
}

/// The key's first slot, before masking, and its tag. Files depend on this function: it may not change.
#[inline]
fn hash(key: &[u8]) -> (usize, u32) {
    let mix = |state: u64, word: u64| {
        let product = u128::from(state ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    let (words, rest) = key.as_chunks();
    let state = words.iter().fold(0x243f_6a88_85a3_08d3, |state, word| mix(state, u64::from_le_bytes(*word)));
    let hash = mix(state, rest.iter().fold(1, |word, &byte| word << 8 | u64::from(byte)));
    ((hash >> 40) as usize, hash as u32 & !POSITION_MASK)
}
