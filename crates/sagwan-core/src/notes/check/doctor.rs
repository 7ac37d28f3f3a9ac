//! Finding what an agent cannot reach in a folder of notes, whoever wrote them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use crate::notes::links::{Link, front_matter, links};
use crate::notes::{INDEX, INDEX_BYTES, INDEX_LINES, disk};
use crate::words::fold;
use crate::{Error, Result};

/// The state of a folder of notes. Paths start at the folder.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NotesDiagnosis {
    /// The Markdown files that no chain of links from `MEMORY.md` leads to.
    pub orphans: Vec<String>,
    /// The links to files that are not there.
    pub broken_links: Vec<BrokenLink>,
    /// Whether there is a `MEMORY.md`.
    pub has_index: bool,
    /// Its lines.
    pub index_lines: usize,
    /// Its bytes.
    pub index_bytes: usize,
    /// Whether it is past the 200 lines or 25,000 bytes that an agent loads.
    pub index_too_long: bool,
}

/// A link to a file that is not there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BrokenLink {
    /// The file that holds the link.
    pub file: String,
    /// Its line, counted from 1.
    pub line: usize,
    /// Where it leads.
    pub target: String,
}

/// Checks a folder of Markdown notes whose index is `MEMORY.md`, and changes nothing.
pub fn diagnose_notes(folder: &Path) -> Result<NotesDiagnosis> {
    Ok(LinkGraph::of(folder)?.diagnosis())
}

/// Where a link leads.
pub(super) enum Destination<'a> {
    Note(&'a str),
    /// Something that exists and is no note of this folder.
    Elsewhere,
    Nowhere,
}

/// A folder's notes, read.
pub(super) struct LinkGraph {
    folder: PathBuf,
    pub notes: BTreeMap<String, String>,
    /// The notes by their paths in composed form, since some file systems decompose names.
    by_path: HashMap<String, String>,
    /// The notes by their folded file names, with no ending, and by the names in their front matter.
    by_name: HashMap<String, BTreeSet<String>>,
}

impl LinkGraph {
    pub fn of(folder: &Path) -> Result<Self> {
        let folder = folder.canonicalize().map_err(|cause| Error::io("open", folder, cause))?;
        let mut graph =
            Self { folder, notes: BTreeMap::new(), by_path: HashMap::new(), by_name: HashMap::new() };
        for path in disk::markdown_files(&graph.folder)? {
            let Some(disk::Text { text, .. }) = disk::read(&graph.folder.join(&path))? else { continue };
            for name in [Some(name_of(&path)), front_matter(&text, "name").map(fold)].into_iter().flatten() {
                graph.by_name.entry(name).or_default().insert(path.clone());
            }
            graph.by_path.insert(path.nfc().collect(), path.clone());
            graph.notes.insert(path, text);
        }
        Ok(graph)
    }

    pub fn diagnosis(&self) -> NotesDiagnosis {
        let (mut broken_links, mut leads_to) = (Vec::new(), HashMap::<&str, Vec<&str>>::new());
        for (file, text) in &self.notes {
            let (mut line, mut counted) = (1, 0);
            for link in links(text) {
                line += text[counted..link.range.start].matches('\n').count();
                counted = link.range.start;
                match self.follow(file, &link) {
                    Destination::Note(note) => leads_to.entry(file).or_default().push(note),
                    Destination::Elsewhere => {}
                    Destination::Nowhere => {
                        broken_links.push(BrokenLink { file: file.clone(), line, target: link.target })
                    }
                }
            }
        }
        let (mut reached, mut next) = (BTreeSet::from([INDEX]), vec![INDEX]);
        while let Some(note) = next.pop() {
            next.extend(leads_to.remove(note).into_iter().flatten().filter(|note| reached.insert(note)));
        }
        let index = self.notes.get(INDEX).map_or("", String::as_str);
        NotesDiagnosis {
            orphans: self.notes.keys().filter(|note| !reached.contains(note.as_str())).cloned().collect(),
            broken_links,
            has_index: self.notes.contains_key(INDEX),
            index_lines: index.lines().count(),
            index_bytes: index.len(),
            index_too_long: is_too_long(index),
        }
    }

    pub fn follow(&self, from: &str, link: &Link) -> Destination<'_> {
        let base = self.folder.join(from).with_file_name("");
        let mut file = PathBuf::new();
        for step in base.join(link.target.replace('\\', "/")).components() {
            match step {
                std::path::Component::ParentDir => drop(file.pop()),
                step => file.push(step),
            }
        }
        let by_path = self.by_path.get(&disk::path_from(&self.folder, &file).nfc().collect::<String>());
        let by_name = || self.named_like(link).first().copied().filter(|_| link.is_wiki);
        match by_path.map(String::as_str).or_else(by_name) {
            Some(note) => Destination::Note(note),
            None if file.exists() => Destination::Elsewhere,
            None => Destination::Nowhere,
        }
    }

    /// The notes whose name is that of the link's file, in any folder and any case.
    pub fn named_like(&self, link: &Link) -> Vec<&str> {
        self.by_name.get(&name_of(&link.target)).into_iter().flatten().map(String::as_str).collect()
    }
}

pub(super) fn is_too_long(index: &str) -> bool {
    index.lines().count() > INDEX_LINES || index.len() > INDEX_BYTES
}

fn name_of(path: &str) -> String {
    let name = fold(path.rsplit('/').next().unwrap_or(path));
    name.strip_suffix(".md").unwrap_or(&name).to_owned()
}
