//! Keyword search by SQLite's FTS5, which shares no code with Sagwan's recall.

use std::collections::BTreeSet;

use rusqlite::Connection;
use sagwan_core::llm::Failure;

use super::log::Log;
use super::{Contender, Query, broken};
use crate::model::Cost;
use crate::task::Message;

pub(super) struct Bm25 {
    index: Connection,
    log: Log,
    budget: usize,
}

impl Bm25 {
    pub fn new(budget: usize) -> rusqlite::Result<Self> {
        let index = Connection::open_in_memory()?;
        index.execute("create virtual table messages using fts5(terms, tokenize = porter)", [])?;
        Ok(Self { index, log: Log::default(), budget })
    }

    fn add(&mut self, messages: &[Message]) -> rusqlite::Result<()> {
        let batch = self.index.transaction()?;
        for (number, message) in (self.log.len() as i64..).zip(messages) {
            let mut insert = batch.prepare_cached("insert into messages (rowid, terms) values (?, ?)")?;
            insert.execute((number, terms(&message.searchable()).join(" ")))?;
        }
        self.log.extend(messages);
        batch.commit()
    }

    fn ranked(&self, request: &str) -> rusqlite::Result<Vec<usize>> {
        let quoted = BTreeSet::from_iter(terms(request).iter().map(|term| format!("\"{term}\"")));
        if quoted.is_empty() {
            return Ok(Vec::new());
        }
        let mut search = self
            .index
            .prepare_cached("select rowid from messages where messages match ? order by rank, rowid desc")?;
        let number = |row: &rusqlite::Row<'_>| Ok(row.get::<_, u32>(0)? as usize);
        search.query_map([Vec::from_iter(quoted).join(" OR ")], number)?.collect()
    }
}

impl Contender for Bm25 {
    fn hear(&mut self, messages: &[Message], _: &mut Cost) -> Result<(), Failure> {
        self.add(messages).map_err(broken)
    }

    /// Room that the matches leave goes to the newest messages, so that no budget is wasted.
    fn retrieve(&mut self, query: &Query<'_>, _: &mut Cost) -> Result<String, Failure> {
        let ranked = self.ranked(query.request).map_err(broken)?;
        Ok(self.log.pack(ranked.into_iter().chain((0..self.log.len()).rev()), self.budget))
    }
}

/// Words, with Korean as overlapping pairs of syllables: whole words would not match under their particles.
fn terms(text: &str) -> Vec<String> {
    let is_hangul = |c: &char| ('가'..='힣').contains(c);
    let mut terms = Vec::new();
    for word in text.split(|c: char| !c.is_alphanumeric()) {
        for run in Vec::from_iter(word.chars()).chunk_by(|a, b| is_hangul(a) == is_hangul(b)) {
            let width = if is_hangul(&run[0]) { run.len().min(2) } else { run.len() };
            terms.extend(run.windows(width).map(String::from_iter));
        }
    }
    terms
}
