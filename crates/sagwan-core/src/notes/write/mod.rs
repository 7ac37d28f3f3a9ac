//! Writing notes.

pub(super) mod file_name;
pub(super) mod pages;
pub(super) mod refresh;
