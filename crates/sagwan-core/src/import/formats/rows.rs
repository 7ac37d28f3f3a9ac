//! The rows of a delimited table.
//!
//! The `csv` crate takes any input without complaint: it drops the marks from `"Yes" she said`, and lets a
//! quote that is never closed swallow the rest of the file. Here the first is kept and the second is named.

use crate::import::input::{Lines, MAX_RECORD_BYTES, too_long};
use crate::import::place::Place;
use crate::{Error, Result};

/// A row's cells, as far as its lines have been read.
pub(super) struct Row {
    delimiter: char,
    pub cells: Vec<String>,
    /// A quoted cell that goes on in the next line.
    open: Option<String>,
}

impl Row {
    pub fn new(delimiter: char) -> Self {
        Self { delimiter, cells: Vec::new(), open: None }
    }

    /// Reads one more line, and says whether the row is complete.
    pub fn feed(&mut self, mut line: &str) -> Result<bool> {
        loop {
            let carried = self.open.take();
            let quoted =
                carried.as_ref().map(|_| line).or_else(|| line.trim_start_matches(' ').strip_prefix('"'));
            let mut rest = None;
            if let Some(quoted) = quoted {
                let is_carried = carried.is_some();
                let mut cell = carried.unwrap_or_default();
                match unquote(quoted, &mut cell).map(|after| after.trim_start_matches(' ')) {
                    None => {
                        cell.push('\n');
                        self.open = Some(cell);
                        return Ok(false);
                    }
                    Some(after) if after.is_empty() || after.starts_with(self.delimiter) => {
                        self.cells.push(cell);
                        rest = Some(after);
                    }
                    Some(_) if is_carried => return Err(unclosed()),
                    Some(_) => {}
                }
            }
            let rest = rest.unwrap_or_else(|| {
                let (cell, rest) = line.split_at(line.find(self.delimiter).unwrap_or(line.len()));
                self.cells.push(cell.trim().to_owned());
                rest
            });
            match rest.strip_prefix(self.delimiter) {
                Some(_) if self.cells.len() > MAX_CELLS => {
                    return Err(Error::invalid(format!("has more than {MAX_CELLS} cells")));
                }
                Some(next) => line = next,
                None => return Ok(true),
            }
        }
    }
}

/// As many as a spreadsheet has columns.
const MAX_CELLS: usize = 16_384;

/// Adds quoted text to `cell`, and gives what follows the closing quote, if the line has one.
fn unquote<'a>(mut quoted: &'a str, cell: &mut String) -> Option<&'a str> {
    while let Some((before, after)) = quoted.split_once('"') {
        cell.push_str(before);
        let Some(after_pair) = after.strip_prefix('"') else { return Some(after) };
        cell.push('"');
        quoted = after_pair;
    }
    cell.push_str(quoted);
    None
}

fn unclosed() -> Error {
    Error::invalid("a quotation mark opens a cell, and none closes it")
}

/// The next row, and where it starts.
pub(super) fn next_row(lines: &mut Lines, delimiter: char) -> Result<Option<(Place, Result<Vec<String>>)>> {
    let mut row = Row::new(delimiter);
    let mut start = None;
    while let Some(line) = lines.next()? {
        let (place, offset) = *start.get_or_insert((Place::line(line.number), line.offset));
        match line.text.and_then(|text| row.feed(text)) {
            Ok(false) if line.offset - offset > MAX_RECORD_BYTES as u64 => return Err(too_long().at(place)),
            Ok(false) => {}
            outcome => return Ok(Some((place, outcome.map(|_| row.cells)))),
        }
    }
    // Skipping this one row would drop every line after it.
    start.map_or(Ok(None), |(place, _)| Err(unclosed().at(place)))
}
