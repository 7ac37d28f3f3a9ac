//! The `sagwan` command.

fn main() {}
