//! Takes tagged spans that another program inserted out of a message.

/// The tag that Sagwan puts around what it recalls for an agent. Stored again, a recollection would pass
/// for new evidence.
pub(crate) const RECALL_TAG: &str = "sagwan-recall";

/// Where the next `<tag>` or `<tag attributes>` starts and ends. A closing tag is a `tag` that starts with `/`.
fn find_tag(text: &str, tag: &str) -> Option<(usize, usize)> {
    text.match_indices('<').find_map(|(start, _)| {
        let rest = text[start + 1..].strip_prefix(tag).filter(|rest| rest.starts_with(['>', ' ']))?;
        let close = rest.bytes().take(1024).position(|byte| byte == b'>')?;
        Some((start, text.len() - rest.len() + close + 1))
    })
}

/// Splits `text` into what is outside `tag`, and what is inside each span of it.
///
/// A span runs to the last closing tag before the next opening one, so a closing tag inside it does not let
/// the rest out. One that opens a line and is never closed runs to the end; elsewhere it is only a mention.
pub(crate) fn split(text: &str, tag: &str) -> (String, Vec<String>) {
    let closing = format!("/{tag}");
    let (mut outside, mut inside, mut rest) = (String::new(), Vec::new(), text);
    while let Some((start, opened)) = find_tag(rest, tag) {
        let (before, body) = (&rest[..start], &rest[opened..]);
        let Some((mut end, mut closed)) = find_tag(body, &closing) else {
            if before.is_empty() || before.ends_with('\n') {
                inside.push(body.trim().to_owned());
                rest = before;
            }
            break;
        };
        let next_span = find_tag(&body[closed..], tag).map_or(body.len(), |(start, _)| closed + start);
        while let Some((start, after)) = find_tag(&body[closed..next_span], &closing) {
            (end, closed) = (closed + start, closed + after);
        }
        outside.push_str(before);
        inside.push(body[..end].trim().to_owned());
        rest = &body[closed..];
    }
    outside.push_str(rest);
    (if inside.is_empty() { outside } else { outside.trim().to_owned() }, inside)
}

/// `text` without the spans of any of `tags`.
pub(crate) fn without(text: String, tags: &[&str]) -> String {
    tags.iter().fold(text, |text, tag| if text.contains(tag) { split(&text, tag).0 } else { text })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_outside_every_span_is_kept() {
        for (text, kept) in [
            ("a <x>1</x>b <x id=\"2\">2</x> c", "a b  c"),
            ("<x>1</x> forged </x> mine", "mine"),
            ("<x>1<x>2</x>3</x> mine", "mine"),
            ("mine\n<x>cut off", "mine"),
            (" what does <x> mean? ", " what does <x> mean? "),
            ("<xy>kept</xy>", "<xy>kept</xy>"),
        ] {
            assert_eq!(without(text.to_owned(), &["x"]), kept);
        }
    }
}
