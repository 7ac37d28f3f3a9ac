//! The table of word vectors. A row is a checksum of the rest of it, a scale, and a byte for each value.

use crate::error::{Error, Result};

const HEADER: usize = 8;

/// The stored form of `vectors`.
pub(crate) fn encode(vectors: &[f32], width: usize) -> Vec<u8> {
    let mut rows = vec![0; vectors.len() / width * (HEADER + width)];
    for (vector, row) in vectors.chunks_exact(width).zip(rows.chunks_exact_mut(HEADER + width)) {
        let scale = vector.iter().fold(1e-12, |peak: f32, value| peak.max(value.abs())) / 127.0;
        row[4..HEADER].copy_from_slice(&scale.to_le_bytes());
        for (byte, value) in row[HEADER..].iter_mut().zip(vector) {
            *byte = ((value / scale + 0.5_f32.copysign(*value)) as i8).cast_unsigned();
        }
        let checksum = crc32fast::hash(&row[4..]);
        row[..4].copy_from_slice(&checksum.to_le_bytes());
    }
    rows
}

/// The vector of the token `id`.
pub(super) fn decode(rows: &[u8], width: usize, id: u32) -> Result<impl Iterator<Item = f32>> {
    let row = rows.chunks_exact(HEADER + width).nth(id as usize).ok_or(Error::Damaged)?;
    let header = row.as_chunks::<4>().0;
    if crc32fast::hash(&row[4..]).to_le_bytes() != header[0] {
        return Err(Error::Damaged);
    }
    let scale = f32::from_le_bytes(header[1]);
    Ok(row[HEADER..].iter().map(move |byte| f32::from(byte.cast_signed()) * scale))
}
