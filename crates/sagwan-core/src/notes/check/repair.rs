//! Mending the index of a folder of notes. No file and no word of the index is deleted.

use std::path::Path;

use pulldown_cmark::{Event, Parser, Tag};
use serde::Serialize;

use super::doctor::{Destination, LinkGraph, is_too_long};
use crate::Result;
use crate::notes::links::{front_matter, links};
use crate::notes::markdown::{clipped, escape, link, target};
use crate::notes::{INDEX, INDEX_BYTES, INDEX_LINES, disk};

/// What is kept free at the end of a full index for the link to the rest.
const SPARE_LINES: usize = 10;
const SPARE_BYTES: usize = 1_000;

/// What [`repair_notes`] changed in `MEMORY.md`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NotesRepair {
    /// The orphans that now have a link.
    pub linked: Vec<String>,
    /// The targets of broken links that now lead to the one note of that name.
    pub redirected: Vec<String>,
    /// The targets of broken links that are now plain text, marked as missing.
    pub unlinked: Vec<String>,
    /// The new file that holds what was past the index's limits.
    pub overflow: Option<String>,
}

/// Mends the broken links of `MEMORY.md`, links every orphan from it, and moves what is past its limits to a
/// file that it links to. Other files stay as they are.
pub fn repair_notes(folder: &Path) -> Result<NotesRepair> {
    let mut graph = LinkGraph::of(folder)?;
    let file = folder.join(INDEX);
    let file = file.canonicalize().unwrap_or(file);
    let old = disk::read_whole(&file)?;
    let ending = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let mut repair = NotesRepair::default();

    let mut index = with_links_mended(&old, &graph, &mut repair);
    graph.notes.insert(INDEX.to_owned(), index.clone());
    repair.linked = graph.diagnosis().orphans;
    if !repair.linked.is_empty() {
        let items = repair.linked.iter().map(|path| item(path, &graph.notes[path]) + ending);
        index = followed_by(
            &index,
            &format!("## More notes{ending}{ending}{}", String::from_iter(items)),
            ending,
        );
    }
    if is_too_long(&index) {
        let mut names = (2..).map(|n| format!("MEMORY-{n}.md"));
        let name = names.find(|name| folder.join(name).symlink_metadata().is_err()).unwrap_or_default();
        let (kept, rest) = index.split_at(cut(&index));
        disk::write_private(&folder.join(&name), rest)?;
        index = followed_by(kept, &format!("- {}{ending}", link("The rest of this index", &name)), ending);
        repair.overflow = Some(name);
    }
    if index != old {
        disk::write_keeping_mode(&file, &index)?;
    }
    Ok(repair)
}

fn with_links_mended(index: &str, graph: &LinkGraph, repair: &mut NotesRepair) -> String {
    let (mut mended, mut done) = (String::new(), 0);
    for broken in
        links(index).into_iter().filter(|link| matches!(graph.follow(INDEX, link), Destination::Nowhere))
    {
        let Some(before) = index.get(done..broken.range.start) else { continue };
        let written = index[broken.range.clone()].trim_start_matches(['!', '[']);
        let label = written.rsplit_once("](").map_or(written, |(label, _)| label).trim_end_matches(']');
        mended += before;
        if let [note] = graph.named_like(&broken)[..] {
            mended += &format!("[{label}]({})", target(note));
            repair.redirected.push(broken.target);
        } else {
            mended += &format!("{label} (missing: {})", escape(&broken.target));
            repair.unlinked.push(broken.target);
        }
        done = broken.range.end;
    }
    mended + &index[done..]
}

/// The index's line for a note: its name or first heading, and its description.
fn item(path: &str, text: &str) -> String {
    let heading =
        || text.lines().find_map(|line| line.strip_prefix("# ")).filter(|title| !title.trim().is_empty());
    let title = front_matter(text, "name").or_else(heading).unwrap_or(path);
    let description =
        front_matter(text, "description").map(|about| format!(": {}", escape(&clipped(about, 120))));
    format!("- {}{}", link(title, path), description.unwrap_or_default())
}

/// `text`, a blank line and `more`. A code fence that was left open would swallow it, and is closed.
fn followed_by(text: &str, more: &str, ending: &str) -> String {
    if text.is_empty() {
        return more.to_owned();
    }
    let text = if text.ends_with('\n') { text.to_owned() } else { format!("{text}{ending}") };
    let joined = format!("{text}{ending}{more}");
    let fence = code_block_around(&joined, joined.len() - 1).map(|start| {
        let opening = joined[start..].trim_start();
        &opening[..opening.len() - opening.trim_start_matches(['`', '~']).len()]
    });
    fence.map_or(joined.clone(), |fence| format!("{text}{fence}{ending}{ending}{more}"))
}

/// The last start of a line that is within the limits and outside any block of code.
fn cut(index: &str) -> usize {
    let ends = index.match_indices('\n').map(|(at, _)| at + 1).take(INDEX_LINES - SPARE_LINES);
    let end = ends.take_while(|end| *end <= INDEX_BYTES - SPARE_BYTES).last().unwrap_or(0);
    code_block_around(index, end).map_or(end, |start| index[..start].rfind('\n').map_or(0, |at| at + 1))
}

/// The start of the block of code that holds the byte `at`.
fn code_block_around(text: &str, at: usize) -> Option<usize> {
    let mut events = Parser::new(text).into_offset_iter();
    let block =
        events.find(|(event, range)| matches!(event, Event::Start(Tag::CodeBlock(_))) && range.contains(&at));
    block.map(|(_, range)| range.start)
}
