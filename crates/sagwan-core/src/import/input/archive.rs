//! ZIP, gzip and Zstandard, read in place and within a limit on how far they swell.

use std::io::{self, BufReader, Read};

use flate2::Crc;
use flate2::read::{DeflateDecoder, MultiGzDecoder};
use zip::{CompressionMethod, ZipArchive};

use super::{Input, unreadable};
use crate::{Error, ErrorKind, Result};

/// Chat exports shrink some tens of times at most; a file made to exhaust its reader, a thousand.
const MAX_SWELLING: u64 = 200;

/// Any archive may swell to this size.
const HARMLESS_BYTES: u64 = 64 << 20;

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
        self.left = self.left.checked_sub(read as u64).ok_or_else(|| io::Error::other(swells()))?;
        if let Some((crc, expected)) = &mut self.crc {
            crc.update(&buffer[..read]);
            if read == 0 && !buffer.is_empty() && crc.sum() != *expected {
                return Err(io::Error::other("its checksum is wrong"));
            }
        }
        Ok(read)
    }
}

fn swells() -> Error {
    let message = format!(
        "swells past the limit for an archive, which is {MAX_SWELLING} times its size or {} MiB, whichever \
         is more; if you trust it, unpack it and import the files",
        HARMLESS_BYTES >> 20
    );
    Error::new(ErrorKind::TooLarge, message)
}

impl Input {
    fn magic(&self) -> Result<Vec<u8>> {
        let mut magic = Vec::new();
        self.bytes()?.take(4).read_to_end(&mut magic).map_err(unreadable)?;
        Ok(magic)
    }

    /// The same file, to be read through gzip or Zstandard if it starts as they do. It shares what any
    /// archive may swell to with the `siblings` that came in one ZIP.
    pub fn decompressed(mut self, siblings: usize) -> Result<Self> {
        let limit = self.len.saturating_mul(MAX_SWELLING).max(HARMLESS_BYTES / siblings.max(1) as u64);
        match self.magic()?[..] {
            [0x1f, 0x8b, ..] => self.packing.push(Packing::Gzip { limit }),
            [0x28, 0xb5, 0x2f, 0xfd] => self.packing.push(Packing::Zstd { limit }),
            _ => {}
        }
        Ok(self)
    }

    /// The files in it, by name, if it is a ZIP.
    pub fn members(&self) -> Result<Option<Vec<Self>>> {
        if !matches!(self.magic()?[..], [b'P', b'K', 3, 4] | [b'P', b'K', 5, 6]) {
            return Ok(None);
        }
        let damaged = |cause| Error::invalid(format!("is a damaged or unfinished ZIP: {cause}"));
        let window = BufReader::new(self.window().map_err(unreadable)?);
        let mut archive = ZipArchive::new(window).map_err(damaged)?;
        let mut room = self.len.saturating_mul(MAX_SWELLING).max(HARMLESS_BYTES);
        let mut members = Vec::new();
        for index in 0..archive.len() {
            let file = archive.by_index_raw(index).map_err(damaged)?;
            let path = member_name(file.name_raw());
            if path == "[Content_Types].xml" {
                return Err(Error::invalid("is an Office document; save it as CSV or as plain text"));
            }
            let hidden = |part: &str| part == "__MACOSX" || part.starts_with('.') && !part.ends_with('.');
            if file.is_dir() || file.is_symlink() || path.split('/').any(hidden) {
                continue;
            }
            let deflated = file.compression() == CompressionMethod::Deflated;
            let plain = !file.encrypted() && (deflated || file.compression() == CompressionMethod::Stored);
            let Some(start) = file.data_start().filter(|_| plain) else {
                let why = "is encrypted, or compressed by a method other than deflate; unpack the ZIP first";
                return Err(Error::invalid(format!("{path} {why}")));
            };
            room = room.checked_sub(file.size()).ok_or_else(swells)?;
            members.push(Self {
                start,
                packing: vec![Packing::Member { deflated, size: file.size(), crc: file.crc32() }],
                ..Self::new(format!("{}/{path}", self.name), self.backing.clone(), file.compressed_size())
            });
        }
        members.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Some(members))
    }
}

/// Korean Windows writes names in CP949, and many programs write UTF-8 without saying so.
fn member_name(raw: &[u8]) -> String {
    let name = std::str::from_utf8(raw).map_or_else(|_| encoding_rs::EUC_KR.decode(raw).0, Into::into);
    name.replace('\\', "/")
}
