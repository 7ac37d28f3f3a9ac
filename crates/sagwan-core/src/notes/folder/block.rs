//! The marked block that Sagwan keeps in somebody else's file, such as CLAUDE.md or AGENTS.md.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::notes::{checksum, disk};
use crate::{Error, Result};

const OPENING: &str = "<!-- sagwan:begin -->";

/// A file, and the place of the block in it.
pub(in crate::notes) struct BlockFile {
    pub file: PathBuf,
    text: String,
    /// From after the opening line to after the seal.
    block: Option<Range<usize>>,
}

impl BlockFile {
    /// Reads `file`, or the file that it is a link to. It need not exist, but its folder must.
    pub fn read(file: &Path) -> Result<Self> {
        let absolute = std::path::absolute(file).map_err(|cause| Error::io("find", file, cause))?;
        let in_real_folder = || {
            let folder = absolute.parent().unwrap_or(&absolute).canonicalize()?;
            Ok(folder.join(absolute.file_name().unwrap_or_default()))
        };
        let file = file
            .canonicalize()
            .or_else(|_| in_real_folder())
            .map_err(|cause| Error::io("find", file, cause))?;
        let text = disk::read_whole(&file)?;
        let (mut openings, mut seals, mut end) = (Vec::new(), Vec::new(), 0);
        for line in text.split_inclusive('\n') {
            end += line.len();
            openings.extend((line.trim_end() == OPENING).then_some(end));
            seals.extend(line.starts_with(checksum::OPENING).then_some(end));
        }
        let block = match (&openings[..], &seals[..]) {
            ([], []) => None,
            ([start], [end]) if start < end => Some(*start..*end),
            _ => {
                let file = file.display();
                return Err(Error::invalid(format!(
                    "{file} must have one sagwan:begin line and then one sagwan:end line, or neither: mend them"
                )));
            }
        };
        Ok(Self { file, text, block })
    }

    pub fn block(&self) -> Option<&str> {
        self.block.clone().map(|range| &self.text[range])
    }

    /// Puts `sealed` in the block's place, or at the end, with the file's own line endings.
    pub fn write(&self, sealed: &str) -> Result<()> {
        let ending = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let mut text = self.text.clone();
        let range = self.block.clone().unwrap_or_else(|| {
            let gap = if text.is_empty() { 0 } else { 1 + usize::from(!text.ends_with('\n')) };
            text += &format!("{}{OPENING}{ending}", ending.repeat(gap));
            text.len()..text.len()
        });
        text.replace_range(range, &sealed.replace('\n', ending));
        disk::write(&self.file, &text)
    }
}
