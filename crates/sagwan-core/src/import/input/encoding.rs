//! Tells a file's encoding from its bytes, and turns it into UTF-8 as it is read.

use std::io::{self, BufRead, Read};

use encoding_rs::{DecoderResult, EUC_KR, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

const CHUNK: u64 = 64 << 10;

/// Stands for bytes that mean nothing in the file's encoding. It is never valid in UTF-8.
const MALFORMED: u8 = 0xff;

enum State {
    /// All was ASCII so far, which the encodings still in question spell alike.
    Undecided,
    Utf8,
    Other(encoding_rs::Decoder),
}

/// A reader that gives UTF-8, without a byte order mark.
pub(in crate::import) struct Decoder {
    inner: Box<dyn Read>,
    state: State,
    western: bool,
    mark_len: usize,
    raw: Vec<u8>,
    text: Vec<u8>,
    at: usize,
    ended: bool,
}

impl Decoder {
    pub(super) fn new(inner: Box<dyn Read>) -> io::Result<Self> {
        let mut decoder = Self::utf8(inner);
        decoder.read_chunk()?;
        let marked = Encoding::for_bom(&decoder.raw);
        decoder.mark_len = marked.map_or(0, |(_, len)| len);
        decoder.raw.drain(..decoder.mark_len);
        let encoding = marked.map(|(encoding, _)| encoding).or_else(|| unmarked_utf16(&decoder.raw));
        decoder.state = encoding.map_or(State::Undecided, state_for);
        Ok(decoder)
    }

    pub(super) fn utf8(inner: Box<dyn Read>) -> Self {
        let (raw, text) = (Vec::new(), Vec::new());
        Self { inner, state: State::Utf8, western: false, mark_len: 0, raw, text, at: 0, ended: false }
    }

    /// Falls back on Windows-1252, as spreadsheets and editors save it. Any bytes at all pass for that, so
    /// it is not for formats that prescribe Unicode.
    pub fn or_western(self) -> Self {
        Self { western: true, ..self }
    }

    pub fn is_western(&self) -> bool {
        matches!(&self.state, State::Other(decoder) if decoder.encoding() == WINDOWS_1252)
    }

    /// Whether it is UTF-16. Asked before any text is read, since only then is no other decoder in use.
    pub(super) fn is_wide(&self) -> bool {
        matches!(self.state, State::Other(_))
    }

    /// The length of the byte order mark that was left out.
    pub fn mark_len(&self) -> u64 {
        self.mark_len as u64
    }

    /// Whether all that is left is in its buffer.
    pub(super) fn is_drained(&self) -> bool {
        self.ended && self.raw.is_empty()
    }

    fn read_chunk(&mut self) -> io::Result<()> {
        if !self.ended {
            self.ended = ((&mut self.inner).take(CHUNK).read_to_end(&mut self.raw)? as u64) < CHUNK;
        }
        Ok(())
    }

    fn refill(&mut self) -> io::Result<()> {
        self.read_chunk()?;
        if matches!(self.state, State::Undecided) && !self.raw.is_ascii() {
            // The first such byte may be the chunk's last, and one character tells little.
            self.read_chunk()?;
            self.state = state_for(eight_bit(&self.raw, self.western));
        }
        self.at = 0;
        self.text.clear();
        match &mut self.state {
            State::Other(decoder) => transcode(decoder, &self.raw, self.ended, &mut self.text),
            _ => std::mem::swap(&mut self.raw, &mut self.text),
        }
        self.raw.clear();
        Ok(())
    }
}

impl BufRead for Decoder {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.at == self.text.len() && !self.is_drained() {
            self.refill()?;
        }
        Ok(&self.text[self.at..])
    }

    fn consume(&mut self, amount: usize) {
        self.at += amount;
    }
}

impl Read for Decoder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.fill_buf()?.read(buffer)?;
        self.consume(read);
        Ok(read)
    }
}

fn state_for(encoding: &'static Encoding) -> State {
    if encoding == UTF_8 { State::Utf8 } else { State::Other(encoding.new_decoder_without_bom_handling()) }
}

fn transcode(decoder: &mut encoding_rs::Decoder, mut raw: &[u8], last: bool, text: &mut Vec<u8>) {
    let mut piece = [0; 4096];
    loop {
        let (result, read, written) = decoder.decode_to_utf8_without_replacement(raw, &mut piece, last);
        text.extend_from_slice(&piece[..written]);
        raw = &raw[read..];
        match result {
            DecoderResult::InputEmpty => return,
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(..) => text.push(MALFORMED),
        }
    }
}

/// In UTF-16 every space, digit and line break has a zero byte, and always on the same side.
fn unmarked_utf16(head: &[u8]) -> Option<&'static Encoding> {
    let plain = |byte: u8| matches!(byte, b'\n' | b' '..=b'~');
    let count = |text: usize| head.chunks_exact(2).filter(|u| plain(u[text]) && u[1 - text] == 0).count();
    let (little, big) = (count(0), count(1));
    let (most, least) = (little.max(big), little.min(big));
    (most >= 2 && most > least * 3 && most * 40 >= head.len()).then_some(if little > big {
        UTF_16LE
    } else {
        UTF_16BE
    })
}

/// Chooses among the encodings that extend ASCII.
fn eight_bit(sample: &[u8], western: bool) -> &'static Encoding {
    let (mut valid, mut invalid) = (0, 0);
    for chunk in sample.utf8_chunks() {
        valid += chunk.valid().bytes().filter(|&byte| byte >= 0xc0).count();
        invalid += chunk.invalid().len();
    }
    let only_cut_off = std::str::from_utf8(sample).err().is_none_or(|error| error.error_len().is_none());
    if only_cut_off && !western || valid > invalid || invalid == 0 {
        return UTF_8;
    }
    // Everyday Hangul and its punctuation are pairs of high bytes, in rows that accented letters seldom form.
    let (mut paired, mut alone, mut at) = (0, 0, 0);
    while let Some(&byte) = sample.get(at) {
        match (byte, sample.get(at + 1)) {
            (..0x80, _) => {}
            (0xa1..=0xa4 | 0xb0..=0xc8, Some(0xa1..=0xfe)) => (paired, at) = (paired + 1, at + 1),
            _ => alone += 1,
        }
        at += 1;
    }
    match (paired > alone * 2, western) {
        (true, _) => EUC_KR,
        (false, true) if valid == 0 => WINDOWS_1252,
        _ => UTF_8,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(bytes: Vec<u8>) -> Vec<u8> {
        let mut text = Vec::new();
        Decoder::new(Box::new(io::Cursor::new(bytes))).unwrap().read_to_end(&mut text).unwrap();
        text
    }

    #[test]
    fn korean_is_read_wherever_a_chunk_ends_in_it() {
        for ascii in (CHUNK as usize * 2 - 4)..(CHUNK as usize * 2 + 2) {
            let text = "a".repeat(ascii) + "가마를 고쳤다\n";
            assert_eq!(decode(EUC_KR.encode(&text).0.into_owned()), text.as_bytes());
            assert_eq!(decode(text.clone().into_bytes()), text.as_bytes());
            assert_eq!(decode(text.encode_utf16().flat_map(u16::to_be_bytes).collect()), text.as_bytes());
        }
    }

    #[test]
    fn accented_letters_are_not_taken_for_korean() {
        for text in ["Grüße", "ação", "café"] {
            assert_eq!(eight_bit(&WINDOWS_1252.encode(text).0, true), WINDOWS_1252, "{text}");
        }
    }

    #[test]
    fn one_damaged_byte_does_not_change_the_encoding() {
        let bytes = ["가마를 고쳤다\n".as_bytes(), b"\xb0\xa1\n"].concat();
        assert_eq!(decode(bytes.clone()), bytes);
    }
}
