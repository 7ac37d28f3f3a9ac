//! The prepared file: arrays that are used where they lie, a manifest that points at them, and a trailer.
//!
//! One checksum covers the manifest and the arrays that every text needs. The word vectors are most of the
//! file and few are read, so they come first, outside that checksum, and each carries its own.

use std::fs::File;
use std::io::{self, Write};

use bytemuck::Pod;
use memmap2::Mmap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// The version of the prepared file. Raise it when the layout or the arithmetic changes.
pub const FORMAT: u32 = 2;

/// Arrays start on a cache line.
const ALIGNMENT: usize = 64;

/// Where an array lies, in bytes.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Span(usize, usize);

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Trailer {
    checked_from: u64,
    manifest_from: u64,
    format: u32,
    checksum: u32,
}

pub(crate) struct Writer<'a> {
    out: &'a mut dyn Write,
    length: usize,
    checked_from: usize,
    checksum: crc32fast::Hasher,
    content: blake3::Hasher,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(out: &'a mut dyn Write) -> Self {
        Self {
            out,
            length: 0,
            checked_from: 0,
            checksum: crc32fast::Hasher::new(),
            content: blake3::Hasher::new(),
        }
    }

    /// Writes the array that checks itself, piece by piece. It precedes all others.
    pub(crate) fn unchecked(&mut self, pieces: impl Iterator<Item = Result<Vec<u8>>>) -> Result<Span> {
        debug_assert_eq!(self.length, 0);
        for piece in pieces {
            self.write(&piece?)?;
        }
        self.checked_from = self.length;
        self.checksum.reset();
        Ok(Span(0, self.length))
    }

    pub(crate) fn array<T: Pod>(&mut self, values: &[T]) -> Result<Span> {
        self.write(&[0; ALIGNMENT][..self.length.next_multiple_of(ALIGNMENT) - self.length])?;
        let start = self.length;
        self.write(bytemuck::cast_slice(values))?;
        Ok(Span(start, self.length))
    }

    /// A digest of the arrays so far and of the `settings` by which they are read.
    pub(crate) fn digest(&self, settings: &impl Serialize) -> Result<String> {
        let mut content = self.content.clone();
        serde_json::to_writer(&mut content, &(FORMAT, settings)).map_err(io::Error::from)?;
        Ok(content.finalize().to_hex()[..16].to_owned())
    }

    pub(crate) fn finish(mut self, manifest: &impl Serialize) -> Result<()> {
        let manifest_from = self.length as u64;
        self.write(&serde_json::to_vec(manifest).map_err(io::Error::from)?)?;
        let checksum = self.checksum.finalize();
        let trailer =
            Trailer { checked_from: self.checked_from as u64, manifest_from, format: FORMAT, checksum };
        self.out.write_all(bytemuck::bytes_of(&trailer))?;
        Ok(self.out.flush()?)
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.length += bytes.len();
        self.checksum.update(bytes);
        self.content.update(bytes);
        self.out.write_all(bytes)
    }
}

pub(crate) struct Mapped(Mmap);

impl Mapped {
    /// Maps a file, checks it, and reads its manifest.
    pub(crate) fn open<M: DeserializeOwned>(file: &File) -> Result<(Self, M)> {
        // SAFETY: a prepared file is never changed in place: a new one is renamed over it.
        let map = unsafe { Mmap::map(file) }?;
        let manifest = || {
            let (body, trailer) = map.split_last_chunk::<{ size_of::<Trailer>() }>()?;
            let trailer: Trailer = bytemuck::pod_read_unaligned(trailer);
            let from = |offset: u64| body.get(usize::try_from(offset).ok()?..);
            if trailer.format != FORMAT || crc32fast::hash(from(trailer.checked_from)?) != trailer.checksum {
                return None;
            }
            serde_json::from_slice(from(trailer.manifest_from)?).ok()
        };
        let manifest = manifest().ok_or(Error::Damaged)?;
        Ok((Self(map), manifest))
    }

    pub(crate) fn array<T: Pod>(&self, Span(start, end): Span) -> &[T] {
        bytemuck::cast_slice(&self.0[start..end])
    }
}
