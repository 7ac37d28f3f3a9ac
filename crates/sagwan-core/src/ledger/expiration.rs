//! The last day of a memory that came from Mem0's routes or its export.

use serde_json::Value;

use crate::dates::Day;

/// The expiration date of the entry with this `key` and `meta`. Mem0's routes keep it under `meta.mem0`, and an
/// import in `meta` itself. On any other entry a field of that name is the caller's own, such as a passport's.
pub(crate) fn expiration_day(key: Option<&str>, meta: Option<&Value>) -> Option<Day> {
    let (meta, is_imported) = (meta?, key.is_some_and(|key| key.starts_with("mem0:")));
    let date = meta.get("mem0").or(is_imported.then_some(meta))?.get("expiration_date")?.as_str()?;
    date.split(['T', ' ']).next()?.parse().ok()
}
