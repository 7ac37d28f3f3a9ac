//! Where a format's reader hands what it finds. The rules that hold for every format are here.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::document::Document;
use super::identity::Identities;
use super::input::Lines;
use super::options::{FolderScope, ImportOptions};
use super::place::Place;
use super::times::{OrderEvidence, needs_order};
use crate::dates::WrittenTime;
use crate::ledger::{NewEntry, Origin, Record, Source};
use crate::{Error, ErrorKind, Result};

/// No list that a message shows grows past this.
const MAX_LISTED: usize = 20;

/// One thing to store.
pub(super) enum Found {
    Entry(NewEntry, Origin),
    /// A record of an export, which has its id already.
    Record(Record),
}

/// What reading one file brought to light, beside its messages.
#[derive(Default)]
pub(super) struct Findings {
    pub records: u64,
    pub bad: u64,
    pub ignored: u64,
    pub warnings: Vec<String>,
    /// The first few people of a chat who were not taken for the user.
    pub others: BTreeSet<String>,
    pub met_user: bool,
    pub resume_at: Option<u64>,
    pub secret_lines: Vec<u64>,
}

/// A format's reader.
pub(super) type Reader = fn(&mut Sink<'_>) -> Result<()>;

pub(super) struct Sink<'a> {
    pub document: &'a Document,
    pub options: &'a ImportOptions,
    pub findings: Findings,
    accept: &'a mut dyn FnMut(Found) -> Result<()>,
    reader: Reader,
    identities: Identities,
    scopes: HashMap<String, FolderScope>,
    /// Set while the file is read only to learn the order of its days and months.
    survey: Option<OrderEvidence>,
}

impl<'a> Sink<'a> {
    pub fn new(
        document: &'a Document,
        options: &'a ImportOptions,
        reader: Reader,
        accept: &'a mut dyn FnMut(Found) -> Result<()>,
    ) -> Self {
        let (findings, identities, scopes) = (Findings::default(), Identities::new(), HashMap::new());
        Self { document, options, findings, accept, reader, identities, scopes, survey: None }
    }

    /// Judges how the reading of one line went. A fault of that line ends the import, unless bad lines
    /// are to be skipped; any other failure always does.
    pub fn settle(&mut self, place: Place, outcome: Result<()>) -> Result<()> {
        let Err(error) = outcome else { return Ok(()) };
        if !matches!(error.kind(), ErrorKind::Invalid | ErrorKind::TooLarge) {
            return Err(error.at(place));
        }
        if !self.options.skip_bad && self.survey.is_none() {
            let message = format!("{place}: {error}. Nothing was stored; --skip-bad imports the other lines");
            return Err(Error::new(error.kind(), message));
        }
        self.findings.bad += 1;
        self.warn(format!("skipped {place}: {error}"));
        Ok(())
    }

    /// Takes a message. One with no words is only counted.
    pub fn entry(&mut self, mut entry: NewEntry) -> Result<()> {
        if entry.text.trim().is_empty() || self.options.skip_tools && entry.source == Some(Source::Tool) {
            return self.ignore();
        }
        entry.source = Some(entry.source.unwrap_or(Source::User).min(self.document.ceiling));
        entry.scope = entry.scope.or_else(|| self.options.scope.clone());
        entry.session = entry.session.or_else(|| self.options.session.clone());
        // A transcript may be read from its middle, where the count so far is not known.
        entry.position = self.findings.resume_at.is_none().then_some(self.findings.records);
        let origin = self.identities.next(&entry);
        self.found(Found::Entry(entry, origin))
    }

    pub fn found(&mut self, found: Found) -> Result<()> {
        (self.accept)(found)?;
        self.findings.records += 1;
        Ok(())
    }

    /// Counts something that is no part of the conversation.
    pub fn ignore(&mut self) -> Result<()> {
        self.findings.ignored += 1;
        Ok(())
    }

    pub fn warn(&mut self, warning: String) {
        match self.findings.warnings.len() {
            ..MAX_LISTED => self.findings.warnings.push(warning),
            MAX_LISTED => self.findings.warnings.push("further warnings are left out".to_owned()),
            _ => {}
        }
    }

    /// Warns if `lines` were read in an encoding that any bytes would have passed for.
    pub fn note_encoding(&mut self, lines: &Lines) {
        if lines.decoder().is_western() {
            self.warn("read as Windows-1252; if its letters look wrong, save it as UTF-8".to_owned());
        }
    }

    /// Reads a time. Where day and month could be either way round, the file's other dates decide.
    pub fn time(&mut self, text: &str) -> Result<WrittenTime> {
        if let Some(evidence) = &mut self.survey {
            evidence.weigh(text);
        }
        match WrittenTime::parse(text, self.options.day_order) {
            Err(_) if self.survey.is_none() && needs_order(text) => {
                let order = *self.document.day_order.get_or_init(|| self.surveyed().verdict());
                WrittenTime::parse(text, order).map_err(|_| {
                    Error::invalid(format!(
                        "\"{text:.40}\" is ambiguous: the day or the month may come first, and the other dates \
                         do not settle it; say which with --date-order dmy or --date-order mdy"
                    ))
                })
            }
            time => time,
        }
    }

    /// Reads a time that JSON gives as a string or a number, or leaves out.
    pub fn time_in(&mut self, value: &Value) -> Result<Option<WrittenTime>> {
        match value {
            Value::Null => Ok(None),
            Value::String(text) if text.is_empty() => Ok(None),
            Value::String(text) => self.time(text).map(Some),
            Value::Number(number) => self.time(&number.to_string()).map(Some),
            _ => Err(Error::invalid("a time must be a string or a number")),
        }
    }

    fn surveyed(&self) -> OrderEvidence {
        let mut discard = |_| Ok(());
        let mut sink = Sink::new(self.document, self.options, self.reader, &mut discard);
        sink.survey = Some(OrderEvidence::default());
        // Whatever stops the survey will stop the reading proper too, and is reported there.
        let _ = (self.reader)(&mut sink);
        sink.survey.unwrap_or_default()
    }

    /// The source of a person in a chat, who goes by `names`. Nothing in such a file says whose it is, so
    /// only somebody whom the caller named is the user.
    pub fn source_of_person(&mut self, names: &[&str]) -> Source {
        let same = |a: &str, b: &str| {
            a.trim().nfc().flat_map(char::to_lowercase).eq(b.trim().nfc().flat_map(char::to_lowercase))
        };
        if self.options.me.iter().any(|me| names.iter().any(|name| same(me, name))) {
            self.findings.met_user = true;
            return Source::User;
        }
        if self.findings.others.len() < MAX_LISTED {
            self.findings.others.extend(names.first().map(|name| format!("{name:.60}")));
        }
        Source::External
    }

    /// What becomes of the turns that an agent took in `folder`.
    pub fn scope_of(&mut self, folder: &str) -> FolderScope {
        let options = self.options;
        let scope = self.scopes.entry(folder.to_owned()).or_insert_with(|| match &options.scope_of_folder {
            Some(scope_of) => scope_of(Path::new(folder)),
            None => FolderScope::Named(folder.to_owned()),
        });
        match (scope, &options.scope) {
            (FolderScope::Named(_), Some(chosen)) => FolderScope::Named(chosen.clone()),
            (scope, _) => scope.clone(),
        }
    }
}
