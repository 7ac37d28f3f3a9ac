//! The inverted index of one block: a single tantivy segment, kept inside the block's file.
//!
//! Only the term dictionary and the postings are tantivy's. Scores are computed above it, because they need
//! other BM25 constants than tantivy's and statistics over all the blocks of a space.

use std::io;
use std::path::Path;
use std::sync::Arc;

use tantivy::directory::error::{DeleteError, OpenReadError, OpenWriteError};
use tantivy::directory::{FileHandle, RamDirectory, WatchCallback, WatchHandle, WritePtr};
use tantivy::indexer::SingleSegmentIndexWriter;
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{Directory, Index, IndexSettings, InvertedIndexReader, SegmentReader, TantivyDocument};

use super::cache_file::CacheFile;

const TERMS: Field = Field::from_field_id(0);

/// Takes one document for each passage, in order.
pub(super) struct PostingsWriter {
    writer: SingleSegmentIndexWriter,
    directory: RamDirectory,
}

impl PostingsWriter {
    pub fn new() -> tantivy::Result<Self> {
        let indexing = TextFieldIndexing::default()
            .set_tokenizer("whitespace")
            .set_fieldnorms(false)
            .set_index_option(IndexRecordOption::WithFreqs);
        let mut schema = Schema::builder();
        schema.add_text_field("terms", TextOptions::default().set_indexing_options(indexing));
        let settings =
            IndexSettings { docstore_compress_dedicated_thread: false, ..IndexSettings::default() };
        let directory = RamDirectory::create();
        // This only sizes the first hash table, which grows as needed.
        const STARTING_MEMORY: usize = 200_000;
        let builder = Index::builder().schema(schema.build()).settings(settings);
        Ok(Self {
            writer: builder.single_segment_index_writer(directory.clone(), STARTING_MEMORY)?,
            directory,
        })
    }

    /// Adds a passage, given as its terms with spaces between them.
    pub fn add(&mut self, terms: &str) -> tantivy::Result<()> {
        let mut document = TantivyDocument::new();
        document.add_text(TERMS, terms);
        self.writer.add_document(document)
    }

    /// The segment's files, by name.
    pub fn finish(self) -> tantivy::Result<Vec<(String, Vec<u8>)>> {
        let index = self.writer.finalize()?;
        let paths = index.directory().list_managed_files().into_iter();
        let present = paths.filter(|path| self.directory.exists(path).unwrap_or(false));
        present.map(|path| Ok((path.display().to_string(), self.directory.atomic_read(&path)?))).collect()
    }
}

/// Opens the segment among the sections of `file`.
pub(super) fn open(file: &CacheFile) -> Option<Arc<InvertedIndexReader>> {
    let index = Index::open(file.clone()).ok()?;
    let segments = index.searchable_segments().ok()?;
    SegmentReader::open(segments.first()?).ok()?.inverted_index(TERMS).ok()
}

impl Directory for CacheFile {
    fn get_file_handle(&self, path: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        match self.bytes(&path.to_string_lossy()) {
            Some(bytes) => Ok(Arc::new(bytes)),
            None => Err(OpenReadError::FileDoesNotExist(path.to_owned())),
        }
    }

    fn exists(&self, path: &Path) -> Result<bool, OpenReadError> {
        Ok(self.get_file_handle(path).is_ok())
    }

    fn atomic_read(&self, path: &Path) -> Result<Vec<u8>, OpenReadError> {
        let bytes = self.bytes(&path.to_string_lossy());
        bytes.map(|bytes| bytes.to_vec()).ok_or_else(|| OpenReadError::FileDoesNotExist(path.to_owned()))
    }

    fn delete(&self, path: &Path) -> Result<(), DeleteError> {
        Err(DeleteError::FileDoesNotExist(path.to_owned()))
    }

    fn open_write(&self, path: &Path) -> Result<WritePtr, OpenWriteError> {
        Err(OpenWriteError::wrap_io_error(io::ErrorKind::ReadOnlyFilesystem.into(), path.to_owned()))
    }

    fn atomic_write(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::ReadOnlyFilesystem.into())
    }

    fn sync_directory(&self) -> io::Result<()> {
        Ok(())
    }

    fn watch(&self, _: WatchCallback) -> tantivy::Result<WatchHandle> {
        Ok(WatchHandle::empty())
    }
}
