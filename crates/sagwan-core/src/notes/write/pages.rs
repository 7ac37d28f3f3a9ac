//! What the notes say. Nothing here depends on when they are written, but for which facts hold that day.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::content::{Content, Subject};
use crate::dates::Day;
use crate::ledger::{Entry, Id, Source};
use crate::notes::markdown::{FACTS_HEADING, clipped, escape, link};
use crate::notes::{CONTENTS_LABEL, INDEX_BYTES, INDEX_LINES, checksum};

/// The index leaves this much of its limits for headings, its checksum, and the rest of a file that it is a block in.
const SPARE_LINES: usize = 20;
const SPARE_BYTES: usize = 2_000;
/// The most characters of a subject's facts on its line in the index.
const SUMMARY_CHARS: usize = 240;

/// A file's lines, each with the claims that it shows.
#[derive(Default)]
pub(super) struct Page {
    pub lines: Vec<(String, Vec<Id>)>,
}

impl Page {
    fn titled(title: &str) -> Self {
        Self { lines: vec![(format!("# {}", escape(title)), Vec::new())] }
    }

    /// Adds a paragraph or a list under `heading`, unless it is empty.
    fn section(&mut self, heading: &str, lines: impl IntoIterator<Item = (String, Vec<Id>)>) {
        let mut lines = lines.into_iter().peekable();
        if lines.peek().is_some() {
            let opening = if heading.is_empty() { &[""][..] } else { &["", heading, ""] };
            self.lines.extend(opening.iter().map(|line| ((*line).to_owned(), Vec::new())).chain(lines));
        }
    }

    fn plain(&mut self, heading: &str, lines: impl IntoIterator<Item = String>) {
        self.section(heading, lines.into_iter().map(|line| (line, Vec::new())));
    }

    pub fn text(&self) -> String {
        checksum::appended(&self.lines.iter().flat_map(|(line, _)| [line, "\n"]).collect::<String>())
    }
}

/// The path of each file.
pub(super) struct Layout {
    pub index: String,
    pub contents: String,
    pub preferences: String,
    /// In the order of the content's subjects.
    pub subjects: Vec<String>,
}

impl Subject<'_> {
    fn page(&self, today: Day) -> Page {
        let line = |attribute: &str, value: &str, dates: &str, source: Source| {
            // The first bare colon ends the attribute when an edited line is read back.
            let attribute = escape(attribute).replace(':', "\\:");
            format!("- {attribute}: {} ({dates}; {source})", escape(value))
        };
        let facts = |holding: bool| {
            self.facts.iter().filter(move |fact| fact.holds_on(today) == holding).map(|fact| {
                (line(&fact.attribute, &fact.value, &fact.dates, fact.source), fact.claims.clone())
            })
        };
        let (plans, aliases) = (self.plans.iter(), &self.names[1..]);

        let mut page = Page::titled(self.name());
        page.plain(
            "",
            (!aliases.is_empty()).then(|| format!("Also called: {}", escape(&aliases.join(", ")))),
        );
        page.section(FACTS_HEADING, facts(true));
        page.section("## History", facts(false));
        page.section(
            "## Plans, not known to have happened",
            plans.map(|plan| (line(&plan.attribute, &plan.value, &plan.dates, plan.source), vec![plan.id])),
        );
        page
    }

    /// A link, with as many whole current values as fit: a value cut short could mislead.
    fn summary(&self, today: Day, path: &str) -> String {
        let (mut shown, mut budget, mut has_more) = (Vec::new(), SUMMARY_CHARS, false);
        for fact in self.facts.iter().filter(|fact| fact.holds_on(today)) {
            let by = if fact.source == Source::User { String::new() } else { format!(" ({})", fact.source) };
            let text = format!("{}: {}{by}", fact.attribute, fact.value);
            match budget.checked_sub(text.chars().count() + 2) {
                Some(left) => {
                    budget = left;
                    shown.push(text);
                }
                None => has_more = true,
            }
        }
        shown.extend(has_more.then(|| "…".to_owned()));
        let link = link(self.name(), path);
        if shown.is_empty() {
            format!("- {link}")
        } else {
            format!("- {link}: {}", escape(&shown.join("; ")))
        }
    }
}

impl Layout {
    /// Every file's path and page. Each comes after those that it links to. `others` are not Sagwan's files.
    pub fn pages(&self, content: &Content<'_>, others: &BTreeSet<String>) -> Vec<(String, Page)> {
        let subjects = content.subjects.iter().map(|subject| subject.page(content.today));
        let mut pages: Vec<_> = self.subjects.iter().cloned().zip(subjects).collect();
        pages.extend(content.preferences_page().map(|page| (self.preferences.clone(), page)));
        pages.push((self.contents.clone(), self.contents(content, others)));
        pages.push((self.index.clone(), self.index(content, "")));
        pages
    }

    /// The index, within its limits at any size. `prefix` leads from the file that holds it to the folder.
    pub fn index(&self, content: &Content<'_>, prefix: &str) -> Page {
        let to = |label, path: &str| link(label, &format!("{prefix}{path}"));
        let mut page = Page::titled("Memory");
        page.plain("", [format!(
            "Written by Sagwan. A subject's file has its dates, history, sources and plans. {} lists every file.",
            to(CONTENTS_LABEL, &self.contents)
        )]);
        let spare_bytes = SPARE_BYTES + 2 * to("", "").len();
        let mut budget =
            SizeBudget { lines: INDEX_LINES - SPARE_LINES, bytes: INDEX_BYTES.saturating_sub(spare_bytes) };

        let quotes: Vec<_> = content.quotes().collect();
        let mut shown = budget.fill(3, quotes.iter().map(|entry| quote(entry)));
        let left_out = quotes.len() - shown.len();
        shown.sort();
        shown.extend(
            (left_out > 0).then(|| format!("- {left_out} more in {}", to("Preferences", &self.preferences))),
        );
        page.plain("## Standing preferences and remarks", shown);

        let mut busiest: Vec<_> = content.subjects.iter().zip(&self.subjects).collect();
        busiest.sort_by_key(|(subject, _)| Reverse(subject.claims));
        let summaries =
            busiest.iter().map(|(subject, path)| subject.summary(content.today, &format!("{prefix}{path}")));
        let mut shown = budget.fill(1, summaries);
        let left_out = busiest.len() - shown.len();
        shown.sort();
        shown.extend(
            (left_out > 0).then(|| format!("- {left_out} more in {}", to(CONTENTS_LABEL, &self.contents))),
        );
        page.plain("## Subjects", shown);
        page
    }

    /// The page that links to everything.
    fn contents(&self, content: &Content<'_>, others: &BTreeSet<String>) -> Page {
        let mut page = Page::titled("Contents");
        page.plain(
            "",
            content.quotes().next().map(|_| format!("- {}", link("Preferences", &self.preferences))),
        );
        let subjects = content.subjects.iter().zip(&self.subjects);
        page.plain(
            "## Subjects",
            subjects.map(|(subject, path)| format!("- {}", link(subject.name(), path))),
        );
        page.plain("## Other files", others.iter().map(|path| format!("- {}", link(path, path))));
        page
    }
}

impl Content<'_> {
    fn preferences_page(&self) -> Option<Page> {
        let mut page = Page::titled("Preferences");
        for (heading, entries) in
            [("## Standing preferences", &self.preferences), ("## Remarks", &self.remarks)]
        {
            let mut lines: Vec<_> = entries.iter().map(quote).collect();
            lines.sort();
            page.plain(heading, lines);
        }
        self.quotes().next().map(|_| page)
    }

    fn quotes(&self) -> impl Iterator<Item = &Entry> {
        self.remarks.iter().chain(&self.preferences)
    }
}

/// Opens with the day, so that sorted lines are in time order. A bracket sorts before any digit.
fn quote(entry: &Entry) -> String {
    let speaker = entry.speaker.iter().map(|name| format!(" {}", escape(&clipped(name, 60))));
    let scope = entry.scope.iter().map(|scope| format!(", in {}", escape(&clipped(scope, 100))));
    let who: String = speaker.chain(scope).collect();
    let day = if entry.undated { "(undated)".to_owned() } else { entry.at.day_label() };
    format!("- {day} {}{who}: \"{}\"", entry.source, escape(&entry.text))
}

/// What is left of the index's limits.
struct SizeBudget {
    lines: usize,
    bytes: usize,
}

impl SizeBudget {
    /// Those of `lines` that fit in one of `parts` equal parts of the budget.
    fn fill(&mut self, parts: usize, lines: impl Iterator<Item = String>) -> Vec<String> {
        let reserved = self.bytes - self.bytes / parts;
        let most_lines = self.lines / parts;
        let fits = |line: &String| {
            // Two bytes for the line's end, as git may check it out.
            let left = self.bytes.checked_sub(line.len() + 2).filter(|left| *left >= reserved);
            left.map(|left| self.bytes = left).is_some()
        };
        let taken: Vec<_> = lines.filter(fits).take(most_lines).collect();
        self.lines -= taken.len();
        taken
    }
}
