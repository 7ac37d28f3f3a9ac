//! What a person changed in a note.

use std::collections::HashSet;

use crate::ledger::{Id, Source};
use crate::notes::checksum;
use crate::notes::folder::{Note, WrittenLines};
use crate::notes::markdown::{FACTS_HEADING, unescape};

/// The changes to one file.
#[derive(Debug, Default)]
pub(super) struct Edit {
    pub file: String,
    /// Tells this edit from a later one that adds the same words.
    pub checksum: String,
    /// New or changed lines in the list of a subject's facts.
    pub facts: Vec<FactLine>,
    /// Every other run of new or changed lines.
    pub remarks: Vec<String>,
    /// The claims behind each line that is gone or changed.
    pub removed: Vec<Vec<Id>>,
}

/// `- attribute: value (dates; source)`, of which the part in brackets may be left out.
#[derive(Debug, PartialEq)]
pub(super) struct FactLine {
    pub subject: String,
    pub attribute: String,
    pub value: String,
    pub dates: String,
}

impl Edit {
    /// The changes to a `note`, which counts as unedited from here on. `None` if what was written is unknown.
    pub fn take(file: String, written: Option<&WrittenLines>, note: &mut Note) -> Option<Self> {
        let written = written.filter(|lines| !lines.is_empty())?;
        note.is_edited = false;
        Some(Self::between(file, &Vec::from_iter(written.iter()), &note.text))
    }

    /// Compares `text` with the checksums and claims of the lines that were `written`.
    fn between(file: String, written: &[(&str, Vec<Id>)], text: &str) -> Self {
        let mut edit = Self { file, checksum: checksum::of(text), ..Self::default() };
        let known: HashSet<&str> = written.iter().map(|(checksum, _)| *checksum).collect();
        let (mut found, mut subject, mut heading, mut in_remark) = (HashSet::new(), None, "", false);
        for line in checksum::lines(text) {
            let checksum = checksum::of(line);
            let is_new = !known.contains(checksum.as_str());
            found.insert(checksum);
            if line.starts_with('#') {
                heading = line;
                subject = subject.or(line.strip_prefix("# ").filter(|_| !is_new));
            }
            let fact =
                subject.filter(|_| is_new && heading == FACTS_HEADING).and_then(|s| FactLine::read(s, line));
            let is_remark = is_new && fact.is_none();
            edit.facts.extend(fact);
            match edit.remarks.last_mut() {
                Some(remark) if is_remark && in_remark && item(line).is_none() => {
                    *remark += &format!("\n{line}")
                }
                _ if is_remark => edit.remarks.push(item(line).unwrap_or(line).to_owned()),
                _ => {}
            }
            in_remark = is_remark;
        }
        let gone = written.iter().filter(|(checksum, _)| !found.contains(*checksum));
        edit.removed = gone.map(|(_, claims)| claims.clone()).collect();
        edit
    }
}

fn item(line: &str) -> Option<&str> {
    ["- ", "* ", "+ "].into_iter().find_map(|mark| line.strip_prefix(mark))
}

impl FactLine {
    fn read(subject: &str, line: &str) -> Option<Self> {
        let line = item(line)?;
        let (colon, _) = line.match_indices(": ").find(|(at, _)| !line[..*at].ends_with('\\'))?;
        let (attribute, rest) = (&line[..colon], &line[colon + 2..]);
        let bracketed =
            rest.strip_suffix(')').and_then(|rest| rest.rsplit_once(" (")).and_then(|(value, inside)| {
                let before_source =
                    inside.rsplit_once(';').filter(|(_, source)| source.parse::<Source>().is_ok());
                let is_dates = ["since ", "as of "].iter().any(|opening| inside.starts_with(opening));
                Some((value, before_source.map(|(dates, _)| dates).or(is_dates.then_some(inside))?))
            });
        let (value, dates) = bracketed.unwrap_or((rest, ""));
        let [subject, attribute, value, dates] =
            [subject, attribute, value, dates].map(|text| unescape(text.trim()));
        Some(Self { subject, attribute, value, dates })
    }

    /// Its first and last day, in words. `None` if the dates are in no form that a current fact has.
    pub fn days(&self) -> Option<[Option<String>; 2]> {
        let day = |words: &str| Some(words.replace("..", " to "));
        match (self.dates.strip_prefix("since "), self.dates.split_once(" to ")) {
            (Some(since), _) => Some([day(since), None]),
            (None, Some((since, until))) => Some([day(since), day(until)]),
            _ if self.dates.is_empty() || self.dates.starts_with("as of ") => {
                Some([None, self.dates.split_once(", until ").and_then(|(_, until)| day(until))])
            }
            _ => None,
        }
    }

    /// The line as a message in the ledger.
    pub fn text(&self) -> String {
        let dates = if self.dates.is_empty() { String::new() } else { format!(" ({})", self.dates) };
        format!("{} / {}: {}{dates}", self.subject, self.attribute, self.value)
    }
}
