//! From files, archives and streams to lines and JSON elements.

// A module uses only those of earlier groups.
mod allowance;
mod encoding;
mod errors;

mod packing;

mod file;
mod lines;
mod scanner;

mod archive;
mod json;

pub(super) use encoding::Decoder;
pub(super) use errors::{MAX_RECORD_BYTES, too_long};
pub(super) use file::Input;
pub(super) use json::{
    EXPORT_FIELDS, each_element, first_fields, holds_no_value, parse_foreign, parse_lenient, parse_value,
};
pub(super) use lines::Lines;
