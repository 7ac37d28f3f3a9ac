//! The report's tables, which the terminal and the page share.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

use super::Report;
use super::summary::{Breakdown, Score};
use crate::model::Cost;
use crate::outcome::Measure;

pub(super) struct Table {
    pub title: String,
    /// The first row is the head.
    pub rows: Vec<Vec<String>>,
}

impl Table {
    fn new<const N: usize>(title: &str, head: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Self {
        let rows = [head.map(str::to_owned)].into_iter().chain(rows).map(Vec::from).collect();
        Self { title: title.to_owned(), rows }
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width =
            |column: usize| self.rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        writeln!(f, "{}", self.title)?;
        for row in &self.rows {
            write!(f, "  {:1$}", row[0], width(0))?;
            (1..row.len()).try_for_each(|column| write!(f, "  {:>1$}", row[column], width(column)))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

fn percent(share: Option<f64>) -> String {
    share.map_or("-".to_owned(), |share| format!("{:.1}%", share * 100.0))
}

fn dollars(usd: Option<f64>) -> String {
    match usd {
        None => "unknown".to_owned(),
        Some(0.0) => "$0".to_owned(),
        Some(usd) => format!("${usd:.4}"),
    }
}

/// The tables for a terminal.
pub(super) fn brief(report: &Report) -> Vec<Table> {
    let headline = report.results.iter().zip(&report.breakdowns).map(|(row, more)| {
        let [low, high] = row.score.interval.map(|bound| bound * 100.0);
        [
            row.memory.clone(),
            row.score.n.to_string(),
            percent(row.score.score),
            format!("{low:.1}-{high:.1}"),
            dollars(row.ingest_usd),
            dollars(row.query_usd),
            dollars(more.monthly_usd),
            format!("{:.1}", row.median_ms),
            format!("{:.1}", row.p95_ms),
            format!("{:.0}", row.characters),
        ]
    });
    let head = [
        "memory",
        "n",
        "score",
        "95% interval",
        "ingest",
        "query",
        "a month",
        "median ms",
        "p95 ms",
        "characters",
    ];
    let jobs = report.breakdowns.iter().filter_map(|more| {
        let jobs = more.jobs.as_ref()?;
        Some([more.memory.clone(), percent(Some(jobs.sr)), percent(Some(jobs.ps)), percent(Some(jobs.sps))])
    });
    let tables = [
        Table::new("Results", head, headline),
        Table::new("Whole jobs (SR), steps (PS) and constraints (sPS)", ["memory", "SR", "PS", "sPS"], jobs),
        split(report, "By kind of task", |more| &more.by_kind),
        split(report, "By depth of dependence", |more| &more.by_depth),
        split(report, "By messages of history", |more| &more.by_history),
        split(report, "By repeat", |more| &more.by_repeat),
    ];
    // A split with one group would only repeat the headline.
    tables.into_iter().filter(|table| table.rows.len() > 1 && table.rows[0].len() > 2).collect()
}

/// All the tables.
pub(super) fn full(report: &Report) -> Vec<Table> {
    let pairs = report.pairs.iter().map(|pair| {
        [
            format!("{} over {}", pair.ahead, pair.behind),
            pair.n.to_string(),
            format!("{:+.1}", pair.difference * 100.0),
            format!("{} : {}", pair.wins, pair.losses),
            format!("{:.3}", pair.p),
            if pair.established { "established" } else { "not established" }.to_owned(),
        ]
    });
    let costs = report.breakdowns.iter().map(|Breakdown { memory, costs, .. }| {
        let mut all = Cost::default();
        let parts = [costs.ingest_memory, costs.ingest_agent, costs.query_memory, costs.query_agent];
        parts.into_iter().for_each(|part| all += part);
        let [a, b, c, d] = parts.map(|part| dollars(part.usd));
        let about = if all.tokens.estimated { "about " } else { "" };
        let [read, cached, written] = [all.tokens.read(), all.tokens.cached_input, all.tokens.output]
            .map(|count| format!("{about}{count}"));
        [memory.clone(), a, b, c, d, read, cached, written, dollars(costs.judge.usd)]
    });
    let alone = report.breakdowns.iter().map(|more| {
        let (ingest, retrieve) = (more.ingest_ms / 1e3, more.retrieve_median_ms);
        [more.memory.clone(), percent(more.evidence), format!("{ingest:.2}"), format!("{retrieve:.1}")]
    });
    let mut tables = brief(report);
    tables.push(Table::new(
        "Paired differences (sign test, Holm's correction)",
        ["pair", "n", "points", "won : lost", "p", "ranking"],
        pairs,
    ));
    if report.method.reader.is_some() || report.method.measure != Measure::Evidence {
        let head = [
            "memory",
            "ingest: memory",
            "ingest: agent",
            "query: memory",
            "query: agent",
            "tokens read",
            "of which cached",
            "tokens written",
            "judge",
        ];
        tables.push(Table::new("Cost of one pass over the tasks", head, costs));
    }
    tables.push(Table::new(
        "The memory alone",
        ["memory", "evidence", "ingestion, s", "retrieval, median ms"],
        alone,
    ));
    tables.retain(|table| table.rows.len() > 1);
    tables
}

fn split<K: Ord + Display>(report: &Report, title: &str, of: fn(&Breakdown) -> &BTreeMap<K, Score>) -> Table {
    let groups = BTreeSet::from_iter(report.breakdowns.iter().flat_map(|more| of(more).keys()));
    let cell = |score: &Score| format!("{} of {}", percent(score.score), score.n);
    let row = |more: &Breakdown| {
        let cells = groups.iter().map(|group| of(more).get(group).map_or("-".to_owned(), cell));
        [more.memory.clone()].into_iter().chain(cells).collect()
    };
    let head = ["memory".to_owned()].into_iter().chain(groups.iter().map(ToString::to_string)).collect();
    Table {
        title: title.to_owned(),
        rows: [head].into_iter().chain(report.breakdowns.iter().map(row)).collect(),
    }
}
