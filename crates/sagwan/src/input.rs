//! Reads a small text whole, from a file or stdin.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};

/// The text at `path`, or on stdin for `-`: UTF-8, or what its byte order mark says. It reads no further than
/// `most` bytes of UTF-8 could take, and names `limit` if there is more.
pub fn read_text(path: &Path, most: usize, limit: &str) -> Result<String> {
    let (name, reader): (_, Box<dyn Read>) = match path.to_str() {
        Some("-") => ("stdin".to_owned(), Box::new(io::stdin().lock())),
        _ => {
            let name = path.display().to_string();
            let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
            (name, Box::new(file))
        }
    };
    // UTF-16 takes up to twice the bytes of the UTF-8 that the limit counts.
    let most = 2 * most + 2;
    let mut bytes = Vec::new();
    reader.take(most as u64 + 1).read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
    ensure!(bytes.len() <= most, "{name} holds more than the limit of {limit}: split it");
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => bail!("{name} is not UTF-8 text: convert it first, for example with iconv"),
    }
}
