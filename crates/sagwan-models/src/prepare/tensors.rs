//! Reads `model.safetensors` a piece at a time, so that preparing a large model takes little memory.

use std::collections::HashMap;
use std::fmt::Display;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use serde::Deserialize;

use super::WEIGHTS;
use crate::error::{Error, Result};

type Decode = fn(&[u8]) -> Vec<f32>;

pub(super) struct Tensors {
    file: File,
    /// Where the data lie in the file.
    data: Range<u64>,
    index: HashMap<String, Tensor>,
}

/// The header's `__metadata__` has none of these fields.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Tensor {
    dtype: String,
    shape: Vec<usize>,
    data_offsets: [u64; 2],
}

impl Tensors {
    pub(super) fn open(folder: &Path) -> Result<Self> {
        let mut file = File::open(folder.join(WEIGHTS)).map_err(unreadable)?;
        let mut length = [0; 8];
        file.read_exact(&mut length).map_err(unreadable)?;
        let data = u64::from_le_bytes(length).saturating_add(8)..file.metadata().map_err(unreadable)?.len();
        if data.is_empty() {
            return Err(unreadable("it is cut short, or is a Git LFS pointer and not the weights"));
        }
        let mut header = Vec::new();
        (&file).take(data.start - 8).read_to_end(&mut header).map_err(unreadable)?;
        let index: HashMap<String, Tensor> = serde_json::from_slice(&header).map_err(unreadable)?;
        // A model with a task's head keeps the encoder under `bert.`.
        let index =
            index.into_iter().map(|(name, tensor)| (name.trim_start_matches("bert.").to_owned(), tensor));
        Ok(Self { file, data, index: index.collect() })
    }

    /// All of the tensor `name`, which must have this shape.
    pub(super) fn read(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        self.read_rows(name, shape, 0..shape[0])
    }

    pub(super) fn read_rows(&self, name: &str, shape: &[usize], rows: Range<usize>) -> Result<Vec<f32>> {
        let tensor = self.index.get(name).ok_or_else(|| unreadable(format!("it has no tensor {name}")))?;
        if tensor.shape != shape {
            return Err(unreadable(format!("{name} has the shape {:?}, not {shape:?}", tensor.shape)));
        }
        let (size, decode): (u64, Decode) = match tensor.dtype.as_str() {
            "F32" => (4, |bytes| bytes.as_chunks().0.iter().map(|x| f32::from_le_bytes(*x)).collect()),
            "F16" => (2, |bytes| bytes.as_chunks().0.iter().map(|x| half(u16::from_le_bytes(*x))).collect()),
            "BF16" => (2, |bytes| {
                bytes.as_chunks().0.iter().map(|&[a, b]| f32::from_le_bytes([0, 0, a, b])).collect()
            }),
            other => return Err(unreadable(format!("{name} holds {other}, not F32, F16 or BF16"))),
        };
        let row_bytes = shape[1..].iter().fold(size, |bytes, &side| bytes.saturating_mul(side as u64));
        let offset = |row: usize| {
            self.data
                .start
                .saturating_add(tensor.data_offsets[0])
                .saturating_add(row_bytes.saturating_mul(row as u64))
        };
        if offset(rows.end) > self.data.end {
            return Err(unreadable("it is cut short"));
        }
        let mut bytes = vec![0; (offset(rows.end) - offset(rows.start)) as usize];
        let mut file = &self.file;
        file.seek(SeekFrom::Start(offset(rows.start)))
            .and_then(|_| file.read_exact(&mut bytes))
            .map_err(unreadable)?;
        let values = decode(&bytes);
        if !values.iter().all(|value| value.is_finite()) {
            return Err(unreadable(format!("{name} holds a value that is not a finite number")));
        }
        Ok(values)
    }
}

fn half(bits: u16) -> f32 {
    rten_simd::f16::from_bits(bits).to_f32()
}

fn unreadable(why: impl Display) -> Error {
    Error::Unusable(format!("cannot read {WEIGHTS}: {why}"))
}
