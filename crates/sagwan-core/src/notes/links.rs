//! The links in a Markdown file.

use std::ops::Range;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};
use regex::Regex;

/// A link to a local file.
pub(super) struct Link {
    /// The path, decoded and without its `#anchor`.
    pub target: String,
    /// `[[name]]`, which names a note wherever it is.
    pub is_wiki: bool,
    /// All of the link in the text.
    pub range: Range<usize>,
}

/// The links of `text` in order, but for those in code and those that lead to the web or within the page.
pub(super) fn links(text: &str) -> Vec<Link> {
    // No link by CommonMark's rules, but people write it and agents follow it.
    static WITH_SPACES: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"\[[^\[\]\n]*\]\(([^()<>\n]+ [^()<>\n]+\.md)\)").ok());

    let (mut found, mut taken) = (Vec::new(), Vec::new());
    let options =
        Options::ENABLE_WIKILINKS | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS | Options::ENABLE_FOOTNOTES;
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        match event {
            Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) => {
                let is_wiki = matches!(link_type, LinkType::WikiLink { .. });
                found.extend(
                    Link::local(&dest_url, is_wiki, range.clone()).filter(|_| link_type != LinkType::Email),
                );
            }
            Event::Code(_) | Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock) => {}
            _ => continue,
        }
        taken.push(range);
    }
    for loose in WITH_SPACES.iter().flat_map(|pattern| pattern.captures_iter(text)) {
        let range = loose.get_match().range();
        let before = taken.partition_point(|taken| taken.start < range.end);
        let is_taken = taken[..before].last().is_some_and(|taken| taken.end > range.start);
        if !is_taken && !text[..range.start].ends_with('\\') {
            found.extend(Link::local(&loose[1], false, range));
        }
    }
    found.sort_by_key(|link| link.range.start);
    found
}

impl Link {
    fn local(destination: &str, is_wiki: bool, range: Range<usize>) -> Option<Self> {
        let path = destination.split('#').next()?.trim();
        let has_scheme = path.split_once(':').is_some_and(|(scheme, _)| !scheme.contains(['/', '.', ' ']));
        let target = percent_decode_str(path).decode_utf8_lossy().into_owned();
        (!path.is_empty() && !has_scheme && !path.starts_with("//")).then_some(Self {
            target,
            is_wiki,
            range,
        })
    }
}

/// A field of the front matter of `text`, such as `name` or `description`.
pub(super) fn front_matter<'a>(text: &'a str, field: &str) -> Option<&'a str> {
    let mut lines = text.lines().map(str::trim_end);
    lines.next().filter(|line| *line == "---")?;
    let value = lines
        .take_while(|line| *line != "---")
        .find_map(|line| line.strip_prefix(field)?.strip_prefix(':'))?;
    Some(value.trim().trim_matches(['"', '\''])).filter(|value| value.chars().any(char::is_alphanumeric))
}
