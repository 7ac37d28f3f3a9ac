//! SQLite has no checksums, so a record's body carries its own, as the last field of its JSON object. There
//! it is erased with the body.

use std::borrow::Cow;

const FIELD: &[u8] = br#","crc":""#;
/// The field's name, eight digits, a quote and the closing brace.
const ENDING_BYTES: usize = FIELD.len() + 10;

fn ending(fields: &[u8]) -> Vec<u8> {
    [FIELD, format!("{:08x}\"}}", crc32fast::hash(fields)).as_bytes()].concat()
}

/// `body`, a JSON object with at least one field, with its checksum.
pub(super) fn added(body: &[u8]) -> Vec<u8> {
    let fields = body.strip_suffix(b"}").unwrap_or(body);
    [fields, &ending(fields)].concat()
}

/// The body that was stored, or `None` if it has changed since. One with no checksum is taken as it is.
pub(super) fn removed(stored: &[u8]) -> Option<Cow<'_, [u8]>> {
    let (fields, end) = stored.split_at(stored.len().saturating_sub(ENDING_BYTES));
    if !end.starts_with(FIELD) || !end.ends_with(b"\"}") {
        return Some(stored.into());
    }
    (end == ending(fields)).then(|| [fields, b"}"].concat().into())
}
