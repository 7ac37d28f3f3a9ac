//! The lists of `word_lists.txt`, which explains each.

use std::sync::LazyLock;

use crate::dates::word_list;

pub(super) static LISTS: LazyLock<Lists> = LazyLock::new(|| Lists {
    numbered: list("numbered:"),
    harmless: list("harmless:"),
    variants: list("variants:"),
    describing: list("describing:"),
    holders: list("holders:"),
    types: list("types:"),
    owners: list("owners:"),
    blanks: list("blanks:"),
    wrappers: list("wrappers:"),
    terms: list("terms:"),
    extensions: list("extensions:"),
});

type List = Vec<&'static str>;

pub(super) struct Lists {
    pub numbered: List,
    pub harmless: List,
    pub variants: List,
    pub describing: List,
    pub holders: List,
    pub types: List,
    pub owners: List,
    pub blanks: List,
    pub wrappers: List,
    pub terms: List,
    pub extensions: List,
}

/// Whether `list` has `word`, in any letter case.
pub(super) fn has(list: &[&str], word: &str) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

fn list(label: &str) -> List {
    let lines = word_list::lines(include_str!("word_lists.txt"));
    lines.filter_map(|line| line.strip_prefix(label)).flat_map(str::split_whitespace).collect()
}
