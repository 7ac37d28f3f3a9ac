//! Sagwan's numeric kernels. Internal to `sagwan-core`: nothing here is a stable interface.
//!
//! [`prepare()`] turns a BERT model's folder into one file, and [`Model`] maps that file and runs it.

mod error;
mod table;

mod o200k;
mod scan;

mod bert;
mod file;
mod model;
mod prepare;
mod tokenizer;

pub use error::Error;
pub use file::FORMAT;
pub use model::Model;
pub use o200k::count_tokens;
pub use prepare::{OPTIONAL_FILES, REQUIRED_FILES, check_architecture, prepare};
pub use scan::{dot_i8, dot_i8_apart, hamming};
