//! Sagwan's numeric kernels. Internal to `sagwan-core`: nothing here is a stable interface.

mod o200k;
mod scan;
mod table;

pub use o200k::count_tokens;
pub use scan::{dot_i8, hamming};
