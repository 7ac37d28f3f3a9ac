//! The name of a subject's file.

use crate::words::fold;

const MAX_CHARS: usize = 40;
/// Windows' devices, and the files that agents load as instructions where case does not count.
const RESERVED: [&str; 9] = ["con", "prn", "aux", "nul", "agents", "claude", "gemini", "memory", "readme"];

/// The paths that a subject's file may have, the most readable first. They depend on no other subject, stay
/// inside the folder, and differ from every other subject's on any file system.
pub(in crate::notes) fn candidates(subject: &str) -> impl Iterator<Item = String> {
    let name = fold(subject);
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem = format!("{:.MAX_CHARS$}", Vec::from_iter(words).join("-"));
    let is_port = ["com", "lpt"].iter().any(|port| stem.strip_prefix(port).is_some_and(|n| n.len() == 1));
    let is_exact = !stem.is_empty() && stem.replace('-', " ") == name;
    let plain = (is_exact && !is_port && !RESERVED.contains(&stem.as_str())).then(|| stem.clone());
    // A plain name never holds an underscore.
    let hashed = (0..u32::MAX).map(move |n| {
        format!("{stem}_{:.10}", blake3::hash(format!("{n} {name}").as_bytes()).to_hex().as_str())
    });
    plain.into_iter().chain(hashed).map(|stem| format!("subjects/{stem}.md"))
}
