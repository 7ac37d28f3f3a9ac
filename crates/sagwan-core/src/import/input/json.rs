//! The elements of a JSON file, one at a time: its lines, its array, or the list in its one object.

use std::io::BufRead;

use regex::{Captures, Regex};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::errors::utf8;
use super::file::Input;
use super::lines::Lines;
use super::scanner::{Nesting, REMARK_MARKS, Scanner};
use crate::import::place::Place;
use crate::import::vocabulary::{Field, field_named, marks_a_message};
use crate::ledger::JsonCounter;
use crate::{Error, Result};

/// The fields by which a record of an export is known.
pub(in crate::import) const EXPORT_FIELDS: [&str; 3] = ["type", "id", "stored_at"];

/// One element, not yet parsed.
pub(in crate::import) struct Element<'a> {
    pub place: Place,
    pub text: Result<&'a str>,
    /// The other fields of the object whose list it is in.
    pub wrapper: &'a Map<String, Value>,
}

/// Calls `visit` on each element of the file.
pub(in crate::import) fn each_element(
    input: &Input,
    visit: &mut dyn FnMut(Element<'_>) -> Result<()>,
) -> Result<()> {
    let (unwrapped, mut visited) = (Map::new(), 0);
    let visit = &mut |element: Element<'_>| {
        visited += 1;
        input.check_item(visited).and_then(|()| visit(element))
    };
    if is_line_delimited(&input.head()?) {
        let mut lines = Lines::new(input.text()?)?;
        while let Some(line) = lines.next()? {
            if !line.text.as_ref().is_ok_and(|text| holds_no_value(text)) {
                let text = line.text.map(|text| text.trim().trim_end_matches(','));
                visit(Element { place: Place::line(line.number), text, wrapper: &unwrapped })?;
            }
        }
        return Ok(());
    }
    // An object's other fields may follow its list, so a second reader runs ahead to gather them.
    let mut ahead = Scanner::new(input.text()?);
    let mut scanner = Scanner::new(input.text()?);
    let mut values_behind = 0;
    while let Some(next) = scanner.peek()? {
        if next == b'[' {
            each_in_array(&mut scanner, &unwrapped, visit)?;
            values_behind += 1;
            continue;
        }
        (0..std::mem::take(&mut values_behind)).try_for_each(|_| ahead.skip())?;
        if let Some(wrapper) = wrapper_fields(&mut ahead)? {
            scanner.eat(b'{')?;
            while let Some(name) = scanner.name()? {
                if opens_list(&name, &mut scanner)? {
                    each_in_array(&mut scanner, &wrapper, visit)?;
                } else {
                    scanner.skip()?;
                }
            }
        } else {
            let place = Place::line(scanner.line);
            visit(Element { place, text: utf8(&scanner.value()?), wrapper: &unwrapped })?;
        }
    }
    Ok(())
}

fn each_in_array(
    scanner: &mut Scanner<impl BufRead>,
    wrapper: &Map<String, Value>,
    visit: &mut dyn FnMut(Element<'_>) -> Result<()>,
) -> Result<()> {
    scanner.eat(b'[')?;
    let mut item = 0;
    while !scanner.eat(b']')? {
        item += 1;
        let place = Place::item(scanner.line, item);
        visit(Element { place, text: utf8(&scanner.value()?), wrapper })?;
    }
    Ok(())
}

fn opens_list(name: &str, scanner: &mut Scanner<impl BufRead>) -> Result<bool> {
    Ok(matches!(field_named(name), Some((Field::List, _))) && scanner.peek()? == Some(b'['))
}

/// Passes over the next value. If it is an object with a list of messages, gives its other fields.
fn wrapper_fields(scanner: &mut Scanner<impl BufRead>) -> Result<Option<Map<String, Value>>> {
    if !scanner.eat(b'{')? {
        return scanner.skip().map(|()| None);
    }
    let (mut fields, mut has_list, mut has_text) = (Map::new(), false, false);
    while let Some(name) = scanner.name()? {
        has_text |= marks_a_message(&name);
        if opens_list(&name, scanner)? {
            has_list = true;
            scanner.skip()?;
        } else if matches!(scanner.peek()?, Some(b'[' | b'{')) {
            scanner.skip()?;
        } else if let Ok(value) = serde_json::from_slice(&scanner.value()?) {
            fields.insert(name, value);
        }
    }
    Ok((has_list && !has_text).then_some(fields))
}

/// Whether a line is blank, a comment, or the fence that a chat puts around JSON.
pub(in crate::import) fn holds_no_value(line: &str) -> bool {
    line.trim().bytes().next().is_none_or(|byte| REMARK_MARKS.contains(&byte))
}

/// Whether each line is meant as a value. A broken first line must not hide that.
fn is_line_delimited(head: &str) -> bool {
    let mut lines = head.lines().map(str::trim).filter(|line| !holds_no_value(line));
    let first = lines.next().unwrap_or_default();
    let closed = Nesting::default().advance(first.as_bytes()).is_some();
    match lines.next() {
        _ if !first.starts_with(['{', '[']) => true,
        None => first.starts_with('{') && (closed || !has_list(head)),
        Some(_) if first.starts_with('[') => closed,
        Some(second) => closed || second.starts_with('{') && !first.ends_with(['[', ',', ':']),
    }
}

fn has_list(head: &str) -> bool {
    let mut scanner = Scanner::new(head.as_bytes());
    let mut search = || -> Result<bool> {
        scanner.eat(b'{')?;
        while let Some(name) = scanner.name()? {
            if opens_list(&name, &mut scanner)? {
                return Ok(true);
            }
            scanner.skip()?;
        }
        Ok(false)
    };
    search().unwrap_or(false)
}

/// The fields of the first few elements in the start of a file, with those values that are strings.
pub(in crate::import) fn first_fields(head: &str) -> Vec<(String, Option<String>)> {
    const ELEMENTS: usize = 20;
    let mut fields = Vec::new();
    let mut gather = |text: &str| -> Result<()> {
        let mut scanner = Scanner::new(text.as_bytes());
        for _ in 0..ELEMENTS {
            while scanner.eat(b'[')? {}
            scanner.eat(b'{')?;
            while let Some(name) = scanner.name()? {
                let opens = opens_list(&name, &mut scanner)?;
                let value = if opens { Ok(Vec::new()) } else { scanner.value() };
                fields.push((name, value.as_ref().ok().and_then(|text| serde_json::from_slice(text).ok())));
                if opens {
                    break;
                }
                value?;
            }
        }
        Ok(())
    };
    // The head ends anywhere, so running into its end is the usual way to stop.
    if is_line_delimited(head) {
        head.lines().take(ELEMENTS).for_each(|line| drop(gather(line)));
    } else {
        drop(gather(head));
    }
    fields
}

/// Parses an element that is stored as it stands, within the limits on its nesting and its number of values.
pub(in crate::import) fn parse_value(text: &str) -> Result<Value> {
    if text.len() > JsonCounter::MAX_VALUES {
        counter_for(text)?.feed(text.as_bytes())?;
    }
    let mut nesting = Nesting::default();
    nesting.advance(text.as_bytes());
    nesting.check_depth()?;
    serde_json::from_str(text).map_err(malformed)
}

/// The limits of an element, by what the names of its fields say that it is.
fn counter_for(text: &str) -> Result<JsonCounter> {
    let mut scanner = Scanner::new(text.as_bytes());
    let (mut is_message, mut missing) = (false, Vec::from(EXPORT_FIELDS));
    let mut has_list = !scanner.eat(b'{')?;
    if !has_list {
        // What is malformed is left for the parser to report.
        while let Ok(Some(name)) = scanner.name()
            && scanner.skip().is_ok()
        {
            is_message |= marks_a_message(&name);
            has_list |= matches!(field_named(&name), Some((Field::List, _)));
            missing.retain(|field| *field != name);
        }
    }
    Ok(match (missing.is_empty(), has_list && !is_message) {
        (true, _) => JsonCounter::for_export(),
        (false, true) => JsonCounter::for_line(),
        (false, false) => JsonCounter::for_message(),
    })
}

/// Parses an element of which only some strings are stored, so that its nesting does not matter.
pub(in crate::import) fn parse_foreign(text: &str) -> Result<Value> {
    if text.len() > JsonCounter::MAX_VALUES {
        JsonCounter::for_line().feed(text.as_bytes())?;
    }
    parse_lenient(text)
}

/// Parses what another program wrote. JavaScript cuts strings between the halves of a surrogate pair, and
/// the half that is left becomes U+FFFD.
pub(in crate::import) fn parse_lenient<T: DeserializeOwned>(text: &str) -> Result<T> {
    const ESCAPES: &str = r"(?i)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})";
    serde_json::from_str(text).or_else(|error| match Regex::new(ESCAPES) {
        Ok(escapes) if error.is_syntax() => {
            let mend = |found: &Captures<'_>| found.get(1).map_or(&found[0], |_| r"\ufffd").to_owned();
            serde_json::from_str(&escapes.replace_all(text, mend)).map_err(malformed)
        }
        _ => Err(malformed(error)),
    })
}

fn malformed(error: serde_json::Error) -> Error {
    // Its own line number counts from the element's start, and would mislead.
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    if error.is_data() {
        // The value that it quotes may be long, or a secret.
        let expected = cause.rsplit_once(", expected ").map(|(_, expected)| format!("expected {expected}"));
        return Error::invalid(format!(
            "not as this format has it: {}",
            expected.as_deref().unwrap_or(cause)
        ));
    }
    let column = if error.line() == 1 { format!(" at column {}", error.column()) } else { String::new() };
    Error::invalid(format!("not valid JSON: {cause}{column}"))
}
