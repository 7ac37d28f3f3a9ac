//! CSV and TSV, as spreadsheets save them.

use serde_json::{Map, Value};

use super::rows::{Row, next_row};
use crate::import::fields::{Fields, meaning};
use crate::import::input::{Lines, parse_value};
use crate::import::options::ImportOptions;
use crate::import::sink::Sink;
use crate::import::vocabulary::Field;
use crate::words::letters_and_digits;
use crate::{Error, Result};

/// How many lines of titles and remarks may stand above the header.
const MAX_PREAMBLE: usize = 30;

/// A table's header row.
pub(super) struct Header {
    /// How many lines stand above it.
    above: usize,
    delimiter: char,
    pub names: Vec<String>,
    known: usize,
}

impl Header {
    /// Finds the line, and the delimiter, that give a column of text and the most other known columns.
    pub fn find(head: &str, options: &ImportOptions) -> Option<Self> {
        let mut best: Option<Self> = None;
        for (above, line) in head.lines().take(MAX_PREAMBLE).enumerate() {
            for delimiter in [',', ';', '\t', '|'] {
                let mut row = Row::new(delimiter);
                let is_whole = row.feed(line).unwrap_or(false);
                let meanings =
                    row.cells.iter().filter_map(|name| meaning(name, options.text_field.as_deref()));
                let fields: Vec<Field> = meanings.map(|(field, _)| field).collect();
                // A title may be one word such as "Notes", but a row under a real header is never the header.
                let is_better = best
                    .as_ref()
                    .is_none_or(|best| fields.len() > best.known && (best.above == above || best.known == 1));
                if is_whole && fields.contains(&Field::Text) && is_better {
                    best = Some(Self { above, delimiter, names: row.cells, known: fields.len() });
                }
            }
        }
        best
    }

    /// Calls `read` on the cells of each row that is neither empty nor the header over again.
    pub fn each_row(
        &self,
        sink: &mut Sink<'_>,
        mut read: impl FnMut(Vec<String>, &mut Sink<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut lines = Lines::new(sink.document.input.text()?.or_western())?;
        for _ in 0..self.above {
            let Some(line) = lines.next()? else { break };
            let cells = line.text.unwrap_or_default().split(self.delimiter).filter(|c| !c.trim().is_empty());
            if cells.count() >= self.names.len().max(3) {
                sink.warn(format!("line {} looks like a row, but stands above the header", line.number));
            }
        }
        lines.next()?;
        while let Some((place, cells)) = next_row(&mut lines, self.delimiter)? {
            let outcome = cells.and_then(|cells| match cells.iter().rposition(|cell| !cell.is_empty()) {
                None => Ok(()),
                Some(_) if cells == self.names => Ok(()),
                Some(last) if last >= self.names.len() => Err(Error::invalid(format!(
                    "has {} cells, but the header has {}; put text that holds {:?} in double quotes",
                    last + 1,
                    self.names.len(),
                    self.delimiter
                ))),
                Some(_) => read(cells, sink),
            });
            sink.settle(place, outcome)?;
        }
        sink.note_encoding(&lines);
        Ok(())
    }
}

/// Whether `head` has a header. Prose has commas too, so a file that is not `named_as_table` needs more.
pub(in crate::import) fn recognises(head: &str, named_as_table: bool, options: &ImportOptions) -> bool {
    Header::find(head, options).is_some_and(|header| {
        let mut below = head.lines().skip(header.above + 1).filter(|line| !line.trim().is_empty());
        let has_rows =
            below.next().is_none_or(|row| row.split(header.delimiter).count() >= header.names.len());
        let is_plain = header.known >= 2 && header.known * 2 >= header.names.len();
        named_as_table || is_plain && has_rows && header.above < 6
    })
}

pub(super) fn read(sink: &mut Sink<'_>) -> Result<()> {
    let head = sink.document.input.head()?;
    if head.trim().is_empty() {
        return Ok(());
    }
    let header = Header::find(&head, sink.options).ok_or_else(|| {
        Error::invalid(
            "no header names a column of text, such as text, message, content or 내용; add a header, or name \
             the column with --text-field",
        )
    })?;
    let is_meta: Vec<bool> =
        header.names.iter().map(|name| letters_and_digits(name).starts_with("meta")).collect();
    header.each_row(sink, |mut cells, sink| {
        cells.resize(header.names.len(), String::new());
        let named = cells.into_iter().zip(&header.names).enumerate().map(|(index, (cell, name))| {
            let name = if name.is_empty() { format!("column {}", index + 1) } else { name.clone() };
            let json = is_meta[index].then(|| parse_value(&cell).ok()).flatten();
            (name, json.unwrap_or(Value::String(cell)))
        });
        let mut fields = Fields::new(named, sink);
        // A row with no text is a total, or a remark under the table.
        if fields.drop_blanks() { fields.deliver(&Map::new(), sink) } else { sink.ignore() }
    })
}
