//! Recall: the small piece of text that a request needs.
//!
//! While the whole ledger fits the budget, that is the answer. Past that:
//!
//! 1. `query` reads the request, and `candidates` finds a few hundred passages worth weighing.
//! 2. `evidence` measures each, and `ranking` scores it by the `signals`, and again with `feedback`.
//! 3. `chains` follows the references of the best, `updates` finds what later changed them, and
//!    `pinned` adds what the sum of the signals overlooks.
//! 4. `pack` spends the budget on a `page`, beside the `facts` that bear on the request.
//! 5. `render` writes each line, with the `remarks` on what has become of it.

mod answer;
mod candidates;
mod chains;
mod conversation;
mod evidence;
mod facts;
mod feedback;
mod find;
mod names;
mod pack;
mod page;
mod patterns;
mod pinned;
mod query;
mod ranking;
mod relevance;
mod remarks;
mod render;
mod request;
mod run;
mod signals;
mod similarity;
mod standing;
mod tag;
mod updates;
mod view;

use std::collections::BTreeMap;

pub use answer::{Found, Recall, Recalled, Weighed};
pub(crate) use ranking::Vectors;
pub use request::{Budget, Pace, Request};
pub(crate) use run::{find, recall, standing_entries, standing_rules};
pub use tag::{without_recall, wrap_recall};
pub(crate) use view::View;

use crate::Result;
use crate::index::{FactIndex, RowId};
use crate::ledger::Entry;
use crate::models::Reranker;
use facts::TopicLines;
use pack::Turn;
use page::Page;
use query::Query;
use ranking::Ranking;
use remarks::Remarks;

/// The fewest characters that a line about an entry or a fact takes.
const SHORTEST_LINE: usize = 9;

/// The whole ledger, with as many facts as there is room for, if it fits.
fn everything(view: &View<'_>, fact_index: &FactIndex) -> Result<Option<Recall>> {
    let budget = view.request.budget;
    // Ordinary text has about four characters to a token, and next to none has four times that.
    let most_chars = if matches!(budget, Budget::Tokens(_)) {
        budget.typical_chars().saturating_mul(4)
    } else {
        budget.limit()
    };
    let (mut rows, mut chars) = (Vec::new(), 0);
    for id in (0..view.index.rows()).filter(|&id| view.shows(id)) {
        chars += usize::from(view.row(id).chars);
        rows.push(id);
        if chars > most_chars || rows.len() > budget.limit() / 3 {
            return Ok(None);
        }
    }

    let remarks = Remarks::new(fact_index, view.today());
    let mut page = Page::for_everything(budget, &remarks);
    rows.retain(|&id| view.row(id).start == 0);
    view.load(rows.iter().copied())?;
    for id in rows {
        if view.passage(id)?.is_some_and(|first| !page.add_range(&first, 0..first.entry.text.len())) {
            return Ok(None);
        }
    }
    if !fact_index.is_empty() {
        let topics = facts::topics(fact_index, &Query::new(view), &[], view.today(), page.room() / 3);
        add_facts(view, &mut page, topics.iter(), budget.limit());
    }
    Ok(Some(Recall { complete: true, ..page.finish() }))
}

/// What bears most on the request, for a ledger that does not fit.
fn best(
    view: &View<'_>,
    fact_index: &FactIndex,
    vectors: Option<Vectors<'_>>,
    reranker: Option<&Reranker>,
) -> Result<Recall> {
    /// The passages whose words and citations may call up a fact.
    const LEADERS: usize = 3;
    let (request, budget) = (view.request, view.request.budget);
    let query = Query::new(view);
    let mut ranking = Ranking::new(view, &query, vectors, (budget.typical_chars() / 40).clamp(96, 4096));
    reranker.map(|reranker| ranking.reread(reranker)).transpose()?;
    let remarks = Remarks::new(fact_index, view.today());
    let mut page = Page::new(budget, &remarks);

    let relevance = ranking.relevance();
    let selective = request.min_relevance.filter(|&least| least > 0.0);
    let silent = selective.is_some_and(|least| relevance < least);
    let mut topics = Vec::new();
    if !fact_index.is_empty() {
        let leaders = ranking.candidates.iter().take(if silent { 0 } else { LEADERS });
        let leaders: Vec<_> =
            leaders.filter_map(|c| view.passage(c.evidence.id).transpose()).collect::<Result<_>>()?;
        topics =
            facts::topics(fact_index, &query, &leaders, view.today(), budget.typical_chars() / SHORTEST_LINE);
    }
    let (mut bearing, others): (Vec<_>, Vec<_>) = topics.iter().partition(|topic| topic.bears);
    if bearing.is_empty() && selective.is_none() {
        // A request can mean a fact in words that no rule foresaw.
        add_facts(view, &mut page, others.into_iter(), budget.limit() / 6);
    }
    let later = bearing.split_off(bearing.len().min(1));
    add_facts(view, &mut page, bearing.into_iter(), budget.limit() * 2 / 3);
    let left_over = add_facts(view, &mut page, later.into_iter(), budget.limit() / 3);

    let turns = if silent { Vec::new() } else { pack::pack(&ranking, &mut page)? };
    add_facts(view, &mut page, left_over.into_iter(), budget.limit());
    let explanation =
        request.explain.map(|missed| explain(&ranking, &turns, &remarks, missed)).transpose()?;
    Ok(Recall { relevance: Some(relevance), explanation, ..page.finish() })
}

/// Adds each topic while its section takes no more than `most`, and gives back those that did not fit.
fn add_facts<'t, 'a>(
    view: &View<'_>,
    page: &mut Page<'a>,
    topics: impl Iterator<Item = &'t TopicLines<'a>>,
    most: usize,
) -> Vec<&'t TopicLines<'a>> {
    let mut refused = |topic: &&TopicLines<'a>| {
        let mut lines = topic.lines.iter().filter(|line| line.trusted || !view.request.trusted_only);
        let fits = lines.next().is_none_or(|first| page.add_fact(first, most));
        if fits {
            for line in lines {
                page.add_fact(line, most);
            }
        }
        !fits
    };
    topics.filter(|topic| refused(topic)).collect()
}

fn explain(
    ranking: &Ranking<'_>,
    turns: &[Turn],
    remarks: &Remarks<'_>,
    missed: usize,
) -> Result<Vec<Weighed>> {
    let view = ranking.view;
    let chosen = turns.iter().filter(|turn| turn.chosen);
    let shown: Vec<&Turn> = chosen.chain(turns.iter().filter(|turn| !turn.chosen).take(missed)).collect();
    view.load(shown.iter().map(|turn| turn.id))?;
    let entry_of = |row: Option<RowId>| {
        Ok(row.map(|row| view.passage(row)).transpose()?.flatten().map(|passage| passage.entry.id))
    };
    let mut weighed = Vec::new();
    for turn in shown {
        let Some(passage) = view.passage(turn.id)? else { continue };
        let candidate = ranking.candidates.iter().find(|candidate| candidate.evidence.id == turn.id);
        let parts = candidate.into_iter().flat_map(|candidate| ranking.scorer.parts(&candidate.evidence));
        let mut signals: BTreeMap<_, _> = parts.filter(|(_, part)| *part != 0.0).collect();
        // What a passage owes to being referred to, or to changing another, is whatever its own signals lack.
        let lent = turn.score - candidate.map_or(0.0, |candidate| candidate.score);
        signals.extend((lent != 0.0).then_some(("link", lent)));
        weighed.push(Weighed {
            id: passage.entry.id,
            text: passage.text().to_owned(),
            chosen: turn.chosen,
            rejected: remarks.rejection(&passage.entry, passage.text()).is_some(),
            score: turn.score,
            signals,
            referred_to_by: entry_of(turn.referrer)?,
            updates: entry_of(turn.updates)?,
        });
    }
    Ok(weighed)
}

/// The user's standing rules, as a context.
fn rules(view: &View<'_>, fact_index: &FactIndex) -> Result<Recall> {
    let remarks = Remarks::new(fact_index, view.today());
    let mut page = Page::new(view.request.budget, &remarks);
    for passage in standing::passages(view, view.request.budget.typical_chars() / 20)? {
        page.add(&passage);
    }
    Ok(page.finish())
}

/// The user's standing rules, each as its entry with the words that state it.
fn rule_entries(view: &View<'_>, most: usize) -> Result<Vec<Entry>> {
    let quoted = |passage: view::Passage<'_>| Entry {
        text: render::excerpt(&passage.entry.text, &[passage.row.range()]),
        ..(*passage.entry).clone()
    };
    Ok(standing::passages(view, most)?.into_iter().map(quoted).collect())
}
