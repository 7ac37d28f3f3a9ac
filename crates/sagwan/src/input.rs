//! What the user gives beside the arguments: a small text from a file or stdin, and answers to questions.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};
use sagwan_core::NewEntry;

use crate::output::tell;

/// An argument that is a message's text, or `-` for the text on stdin.
pub fn text_or_stdin(argument: String) -> Result<String> {
    if argument == "-" {
        read_text(Path::new("-"), NewEntry::MAX_BYTES, "8 MiB for an entry")
    } else {
        Ok(argument)
    }
}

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

/// Each line of a batch that is not blank, parsed. A bad one is named, and stops it before anything is answered.
pub fn read_batch<T>(path: &Path, parse: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
    let text = read_text(path, 256 << 20, "256 MiB for a batch")?;
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    lines
        .map(|(number, line)| parse(line).with_context(|| format!("{}, line {number}", path.display())))
        .collect()
}

/// Whether the answer on stdin is yes, or `None` if there is none.
pub fn ask(question: &str) -> Result<Option<bool>> {
    tell(format_args!("{question} [y/N]"));
    let mut answer = String::new();
    let length = io::stdin().read_line(&mut answer).context("cannot read the answer")?;
    Ok((length > 0).then(|| ["y", "yes"].contains(&answer.trim().to_lowercase().as_str())))
}

/// Whether the user wants something that can be done without. Only a terminal is asked.
pub fn offer(question: &str) -> Result<bool> {
    Ok(io::stdin().is_terminal() && io::stderr().is_terminal() && ask(question)? == Some(true))
}
