//! KakaoTalk's saved chats. They have no ids and no zone, and do not mark their owner.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

use super::table::Header;
use crate::dates::{WrittenTime, is_hangul, word_list};
use crate::import::input::{Lines, MAX_RECORD_BYTES, too_long};
use crate::import::options::ImportOptions;
use crate::import::place::Place;
use crate::import::sink::Sink;
use crate::ledger::{NewEntry, Source};
use crate::{Error, Result};

/// The patterns of the lines, by name.
const PATTERNS: &str = include_str!("kakaotalk.txt");

struct Patterns {
    saved: Regex,
    phone_message: Regex,
    phone_notice: Regex,
    desktop_day: Regex,
    desktop_message: Regex,
    notice: Regex,
    placeholder: Regex,
}

fn patterns() -> Result<&'static Patterns> {
    static COMPILED: LazyLock<Result<Patterns, regex::Error>> = LazyLock::new(|| {
        let source = |name: &str| word_list::labelled(PATTERNS, name);
        let compile = |name: &str| {
            let pattern = source(name).replace("DAY", source("DAY")).replace("CLOCK", source("CLOCK"));
            // A file that went through a browser or a Mac may have no-break spaces, or Hangul in pieces.
            let either_form = |c: char| match c {
                ' ' => "[ \u{a0}\u{202f}]".to_owned(),
                _ if is_hangul(c) => format!("(?:{c}|{})", c.nfd().collect::<String>()),
                _ => c.to_string(),
            };
            Regex::new(&pattern.chars().map(either_form).collect::<String>())
        };
        Ok(Patterns {
            saved: compile("saved")?,
            phone_message: compile("phone_message")?,
            phone_notice: compile("phone_notice")?,
            desktop_day: compile("desktop_day")?,
            desktop_message: compile("desktop_message")?,
            notice: compile("notice")?,
            placeholder: compile("placeholder")?,
        })
    });
    COMPILED.as_ref().map_err(|error| Error::invalid(error.to_string()))
}

fn first_lines(head: &str) -> impl Iterator<Item = &str> {
    head.lines().filter(|line| !line.trim().is_empty())
}

fn mac_header(head: &str) -> Option<Header> {
    Header::find(head, &ImportOptions::default()).filter(|header| header.names == ["Date", "User", "Message"])
}

pub(in crate::import) fn recognises(head: &str) -> bool {
    let Ok(patterns) = patterns() else { return false };
    let marks = [&patterns.saved, &patterns.phone_message, &patterns.desktop_day];
    first_lines(head).take(4).any(|line| marks.iter().any(|mark| mark.is_match(line)))
        || mac_header(head).is_some()
}

/// A message whose further lines may be still to come.
struct Message {
    place: Place,
    time: String,
    speaker: String,
    text: String,
}

pub(super) fn read(sink: &mut Sink<'_>) -> Result<()> {
    let patterns = patterns()?;
    let head = sink.document.input.head()?;
    // One layout holds for the whole file, so that a chat pasted from another device stays text.
    let layout = first_lines(&head).find_map(|line| {
        let is_desktop = patterns.desktop_day.is_match(line);
        (is_desktop || patterns.phone_message.is_match(line)).then_some(is_desktop)
    });
    match (mac_header(&head), layout) {
        (Some(header), _) => read_table(&header, patterns, sink),
        (None, Some(is_desktop)) => read_text(is_desktop, patterns, sink),
        (None, None) if first_lines(&head).count() <= 4 => Ok(()),
        (None, None) => {
            Err(Error::invalid("no line is a KakaoTalk message in a known layout; try --format text"))
        }
    }
}

fn read_table(header: &Header, patterns: &Patterns, sink: &mut Sink<'_>) -> Result<()> {
    header.each_row(sink, |cells, sink| match &cells[..] {
        [time, speaker, text, ..] if !speaker.is_empty() && !patterns.notice.is_match(text) => {
            let at = sink.time(time)?;
            deliver(at, speaker, text, true, patterns, sink)
        }
        _ => sink.ignore(),
    })
}

fn read_text(is_desktop: bool, patterns: &Patterns, sink: &mut Sink<'_>) -> Result<()> {
    let mut lines = Lines::new(sink.document.input.text()?.or_western())?;
    let mut chat = Chat { patterns, open: None, latest: None };
    let mut day = String::new();
    let head = sink.document.input.head()?;
    let heading_lines =
        head.lines().take(10).position(|line| patterns.saved.is_match(line)).unwrap_or(0) as u64 + 1;
    while let Some(line) = lines.next()? {
        let place = Place::line(line.number);
        let text = match line.text {
            Ok(text) => text.trim_end(),
            Err(error) => {
                chat.close(sink)?;
                sink.settle(place, Err(error))?;
                continue;
            }
        };
        let start = if is_desktop { &patterns.desktop_message } else { &patterns.phone_message };
        if let Some(found) = start.captures(text) {
            chat.close(sink)?;
            let part = |found: &Captures<'_>, name| found.name(name).map(|part| part.as_str().to_owned());
            let time =
                [part(&found, "day").unwrap_or_else(|| day.clone()), found["clock"].to_owned()].join(" ");
            let text = part(&found, "text").unwrap_or_default();
            chat.open = Some(Message { place, time, speaker: found["speaker"].to_owned(), text });
        } else if let Some(found) = patterns.desktop_day.captures(text).filter(|_| is_desktop) {
            chat.close(sink)?;
            day = found["day"].to_owned();
        } else if patterns.notice.is_match(text) || !is_desktop && patterns.phone_notice.is_match(text) {
            chat.close(sink)?;
            sink.ignore()?;
        } else if let Some(message) = &mut chat.open {
            if message.text.len() > MAX_RECORD_BYTES {
                return Err(too_long().at(message.place));
            }
            message.text.extend(["\n", text]);
        } else if !text.trim().is_empty() && (chat.latest.is_some() || line.number > heading_lines) {
            // Nobody is known to have said this. What looked like a notice may have been part of a message.
            let entry = NewEntry { at: chat.latest, source: Some(Source::External), ..NewEntry::new(text) };
            let outcome = sink.entry(entry);
            sink.settle(place, outcome)?;
        }
    }
    sink.note_encoding(&lines);
    chat.close(sink)
}

struct Chat<'a> {
    patterns: &'a Patterns,
    open: Option<Message>,
    latest: Option<WrittenTime>,
}

impl Chat<'_> {
    fn close(&mut self, sink: &mut Sink<'_>) -> Result<()> {
        let Some(message) = self.open.take() else { return Ok(()) };
        let outcome = sink.time(&message.time).and_then(|at| {
            // A pasted chat looks just like the chat around it, except that its clock runs behind.
            let in_order = self.latest.is_none_or(|latest| latest.canonical() <= at.canonical());
            if in_order {
                self.latest = Some(at);
            } else if !sink.options.me.is_empty() {
                sink.warn(format!(
                    "{} goes back in time, as a pasted chat does, so it is external",
                    message.place
                ));
            }
            deliver(at, &message.speaker, message.text.trim_end(), in_order, self.patterns, sink)
        });
        sink.settle(message.place, outcome)
    }
}

fn deliver(
    at: WrittenTime,
    speaker: &str,
    text: &str,
    is_genuine: bool,
    patterns: &Patterns,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let source = if is_genuine { sink.source_of_person(&[speaker]) } else { Source::External };
    if patterns.placeholder.is_match(text) {
        return sink.ignore();
    }
    let speaker = Some(speaker.to_owned());
    sink.entry(NewEntry { at: Some(at), source: Some(source), speaker, ..NewEntry::new(text) })
}
