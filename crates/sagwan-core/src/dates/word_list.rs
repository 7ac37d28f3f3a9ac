//! The format of the word lists that are built into the library.

/// The lines of a list, trimmed, without comments and blank lines.
pub(crate) fn lines(list: &'static str) -> impl Iterator<Item = &'static str> {
    list.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// The words of a list that has any number of them on a line.
pub(crate) fn words(list: &'static str) -> impl Iterator<Item = &'static str> {
    lines(list).flat_map(str::split_whitespace)
}

/// What follows `label` and a colon, on the first line that starts with them.
pub(crate) fn labelled(list: &'static str, label: &str) -> &'static str {
    lines(list).find_map(|line| line.strip_prefix(label)?.strip_prefix(':')).unwrap_or_default().trim_start()
}

/// Every `(kind, value, spelling)` of a list whose lines are a kind, a number and any number of spellings.
pub(super) fn entries(list: &'static str) -> impl Iterator<Item = (&'static str, i32, &'static str)> {
    let lines = lines(list).filter_map(|line| {
        let mut fields = line.split_ascii_whitespace();
        Some((fields.next()?, fields.next()?.parse().ok()?, fields))
    });
    lines.flat_map(|(kind, value, spellings)| spellings.map(move |spelling| (kind, value, spelling)))
}
