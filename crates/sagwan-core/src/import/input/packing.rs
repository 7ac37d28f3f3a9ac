//! Deflate, gzip and Zstandard, within a limit on what they unpack to.

use std::io::{self, Read};

use flate2::Crc;
use flate2::read::{DeflateDecoder, MultiGzDecoder};

use super::allowance::too_many_bytes;

/// One layer of compression.
#[derive(Clone, Copy)]
pub(super) enum Packing {
    Member { deflated: bool, size: u64, crc: u32 },
    Gzip { limit: u64 },
    Zstd { limit: u64 },
}

impl Packing {
    pub fn unpack(self, packed: Box<dyn Read>) -> io::Result<Box<dyn Read>> {
        let (inner, left, expected): (Box<dyn Read>, _, _) = match self {
            Self::Member { deflated: false, size, crc } => (packed, size, Some(crc)),
            Self::Member { size, crc, .. } => (Box::new(DeflateDecoder::new(packed)), size, Some(crc)),
            Self::Gzip { limit } => (Box::new(MultiGzDecoder::new(packed)), limit, None),
            Self::Zstd { limit } => (Box::new(zstd::Decoder::new(packed)?), limit, None),
        };
        Ok(Box::new(Unpacked { inner, left, crc: expected.map(|expected| (Crc::new(), expected)) }))
    }
}

/// Counts what comes out, since the sizes that an archive states may be false.
struct Unpacked {
    inner: Box<dyn Read>,
    left: u64,
    crc: Option<(Crc, u32)>,
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.inner.read(buffer)?;
        self.left = self.left.checked_sub(read as u64).ok_or_else(|| io::Error::other(too_many_bytes()))?;
        if let Some((crc, expected)) = &mut self.crc {
            crc.update(&buffer[..read]);
            if read == 0 && !buffer.is_empty() && crc.sum() != *expected {
                return Err(io::Error::other("its checksum is wrong"));
            }
        }
        Ok(read)
    }
}
