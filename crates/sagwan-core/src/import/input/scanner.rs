//! Finds where each value of a JSON text starts and ends, without holding the text.
//!
//! `serde_json` parses the values. It cannot do this part: it has no limit on the length of a string, and
//! cannot go on after a bad element.

use std::io::BufRead;

use super::errors::{MAX_RECORD_BYTES, fill, too_long, unreadable};
use crate::ledger::NewEntry;
use crate::{Error, ErrorKind, Result};

const MAX_DEPTH: usize = NewEntry::MAX_NESTING;

/// How the lines of a comment or of a Markdown fence start.
pub(super) const REMARK_MARKS: [u8; 3] = *b"#/`";

/// Where a reader stands within one value.
#[derive(Default)]
pub(super) struct Nesting {
    depth: usize,
    in_string: bool,
    escaped: bool,
    pub deepest: usize,
}

impl Nesting {
    /// Reads on, and gives the length of the part of `bytes` that ends the value, if one does.
    pub fn advance(&mut self, bytes: &[u8]) -> Option<usize> {
        for (at, &byte) in bytes.iter().enumerate() {
            match (self.in_string, byte) {
                (true, _) if self.escaped => self.escaped = false,
                (true, b'\\') => self.escaped = true,
                // No string holds a line break, so a lost quotation mark spoils one line only.
                (true, b'"' | b'\n') => {
                    self.in_string = false;
                    if self.depth == 0 {
                        return Some(at + 1);
                    }
                }
                (true, _) => {}
                (false, b'"') => self.in_string = true,
                (false, b'{' | b'[') => {
                    self.depth += 1;
                    self.deepest = self.deepest.max(self.depth);
                }
                (false, b'}' | b']' | b',' | b'\n') if self.depth == 0 => return Some(at),
                (false, b'}' | b']') => {
                    self.depth -= 1;
                    if self.depth == 0 {
                        return Some(at + 1);
                    }
                }
                (false, _) => {}
            }
        }
        None
    }

    pub fn check_depth(&self) -> Result<()> {
        if self.deepest <= MAX_DEPTH {
            return Ok(());
        }
        Err(Error::new(ErrorKind::TooLarge, format!("nested too deeply: the limit is {MAX_DEPTH} levels")))
    }
}

/// A place in a JSON text.
pub(super) struct Scanner<R> {
    text: R,
    /// Counted from 1.
    pub line: u64,
}

impl<R: BufRead> Scanner<R> {
    pub fn new(text: R) -> Self {
        Self { text, line: 1 }
    }

    /// The next byte that is not space, a comma or part of a remark. It is not taken.
    pub fn peek(&mut self) -> Result<Option<u8>> {
        loop {
            match fill(&mut self.text)?.first().copied() {
                Some(b'\n') => self.line += 1,
                Some(b' ' | b'\t' | b'\r' | b',' | 0x1a) => {}
                Some(byte) if REMARK_MARKS.contains(&byte) => {
                    self.text.skip_until(b'\n').map_err(unreadable)?;
                    self.line += 1;
                    continue;
                }
                other => return Ok(other),
            }
            self.text.consume(1);
        }
    }

    /// Takes `byte` if it comes next.
    pub fn eat(&mut self, byte: u8) -> Result<bool> {
        let found = self.peek()? == Some(byte);
        self.text.consume(usize::from(found));
        Ok(found)
    }

    /// Takes the next value, and gives its text.
    pub fn value(&mut self) -> Result<Vec<u8>> {
        let mut value = Vec::new();
        self.pass(|piece, nesting| {
            value.extend_from_slice(piece);
            if value.len() > MAX_RECORD_BYTES { Err(too_long()) } else { nesting.check_depth() }
        })?;
        Ok(value)
    }

    /// Passes over the next value, however long it is.
    pub fn skip(&mut self) -> Result<()> {
        self.pass(|_, _| Ok(()))
    }

    /// Inside an object, takes the next name and its colon; or at the end, the closing brace.
    pub fn name(&mut self) -> Result<Option<String>> {
        if self.eat(b'}')? {
            return Ok(None);
        }
        let name = serde_json::from_slice(&self.value()?).ok();
        match name {
            Some(name) if self.eat(b':')? => Ok(Some(name)),
            _ => Err(self.fault("not valid JSON: expected a name in double quotes, and a colon")),
        }
    }

    fn pass(&mut self, mut take: impl FnMut(&[u8], &Nesting) -> Result<()>) -> Result<()> {
        if let Some(stray @ (b'}' | b']')) = self.peek()? {
            return Err(self.fault(&format!("not valid JSON: expected a value, not {}", char::from(stray))));
        }
        let (mut nesting, first_line) = (Nesting::default(), self.line);
        loop {
            let bytes = fill(&mut self.text)?;
            if bytes.is_empty() {
                self.line = first_line;
                return Err(self.fault("not valid JSON: the file ends before this is closed"));
            }
            let end = nesting.advance(bytes);
            let piece = &bytes[..end.unwrap_or(bytes.len())];
            take(piece, &nesting).map_err(|error| error.at(format_args!("line {first_line}")))?;
            self.line += piece.iter().filter(|&&byte| byte == b'\n').count() as u64;
            let len = piece.len();
            self.text.consume(len);
            if end.is_some() {
                return Ok(());
            }
        }
    }

    fn fault(&self, message: &str) -> Error {
        Error::invalid(format!("line {}: {message}", self.line))
    }
}
