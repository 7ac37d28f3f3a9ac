//! The format of this module's word lists.

/// Every `(kind, value, spelling)` of a list whose lines are a kind, a number and any number of spellings.
pub(super) fn entries(list: &'static str) -> impl Iterator<Item = (&'static str, i32, &'static str)> {
    let lines = list.lines().filter(|line| !line.starts_with('#')).filter_map(|line| {
        let mut fields = line.split_ascii_whitespace();
        Some((fields.next()?, fields.next()?.parse().ok()?, fields))
    });
    lines.flat_map(|(kind, value, spellings)| spellings.map(move |spelling| (kind, value, spelling)))
}
