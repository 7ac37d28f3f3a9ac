//! The report as one page, with no script and nothing to fetch.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Write};

use sagwan_core::Result;
use serde_json::json;

use super::plot::{Plot, Point, pareto_front};
use super::summary::{Breakdown, Row, Score};
use super::{Report, Volume, tables};
use crate::folder::Folder;
use crate::outcome::{Outcome, Status};

/// A context of the default budget is shown whole. A longer one is in its file.
const LONGEST_CONTEXT: usize = 10_000;

/// Text that stays text in an element or a quoted attribute.
pub(super) struct Text<'a>(pub &'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\'' => f.write_str("&#39;"),
            _ => f.write_char(c),
        })
    }
}

pub(super) fn page(report: &Report, folder: &Folder) -> Result<String> {
    let (suite, style) = (Text(&report.method.suite), include_str!("page.css"));
    let mut page = format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>Memories on {suite}</title><style>{style}</style></head><body>\n<h1>Memories on {suite}</h1>\n"
    );
    let Volume { messages_per_day, requests_per_day } = report.method.volume;
    page += &format!(
        "<p>{} A month is 30 days of {messages_per_day} messages and {requests_per_day} requests. Intervals and \
         tests take tasks to be independent, which those of one history are not quite.</p>\n",
        Text(&report.notes().join(" "))
    );
    page.extend(
        report.warnings().iter().map(|warning| format!("<p class=\"warning\">{}</p>\n", Text(warning))),
    );
    for (number, table) in tables::full(report).iter().enumerate() {
        page += &format!("<h2>{}</h2><div class=\"table\"><table>", Text(&table.title));
        for (row, tag) in table.rows.iter().zip(["th"].into_iter().chain(std::iter::repeat("td"))) {
            let cells = String::from_iter(row.iter().map(|cell| format!("<{tag}>{}</{tag}>", Text(cell))));
            page += &format!("<tr>{cells}</tr>\n");
        }
        page += "</table></div>\n";
        if number == 0 {
            page += &format!("<h2>Plots</h2><div class=\"plots\">{}</div>\n", plots(report));
        }
    }
    page += "<h2>Tasks that did not pass</h2>\n";
    for performance in &report.performances {
        let missed =
            Vec::from_iter(performance.outcomes.iter().filter(|outcome| outcome.status != Status::Passed));
        page += &format!("<details><summary>{}: {}</summary>\n", Text(&performance.memory), missed.len());
        for outcome in missed {
            page += &inspection(outcome, folder)?;
        }
        page += "</details>\n";
    }
    Ok(page + "</body></html>\n")
}

fn inspection(outcome: &Outcome, folder: &Folder) -> Result<String> {
    let mut lines =
        vec![format!("Request: {}", outcome.request), format!("Status: {}", json!(outcome.status))];
    lines.extend(outcome.error.iter().map(|error| format!("Error: {error}")));
    if !outcome.attempt.answer.is_empty() {
        lines.push(format!("Answer: {}", outcome.attempt.answer));
    }
    lines.extend(outcome.attempt.calls.iter().map(|call| format!("Call: {}", json!(call))));
    let mark = |passed| if passed { "Passed" } else { "FAILED" };
    lines.extend(
        outcome.verdicts.iter().map(|verdict| format!("{}: {}", mark(verdict.passed), verdict.check)),
    );
    let mut html = format!(
        "<details><summary>{} ({}): {}</summary><pre>{}</pre>",
        Text(&outcome.task),
        Text(&outcome.kind),
        Text(&format!("{:.120}", outcome.request)),
        Text(&lines.join("\n"))
    );
    if let Some(file) = outcome.context.as_ref().filter(|_| outcome.characters > 0) {
        let shown = format!("{:.LONGEST_CONTEXT$}", folder.read(file)?);
        let part =
            if outcome.characters > LONGEST_CONTEXT { "The beginning of the context" } else { "The context" };
        html += &format!("<p>{part} ({}):</p><pre>{}</pre>", Text(file), Text(&shown));
    }
    Ok(html + "</details>\n")
}

fn plots(report: &Report) -> String {
    let point = |x: f64, score: &Score| Some(Point { x, score: score.score?, interval: score.interval });
    let pareto = |title, axis, logarithmic, x: fn(&Row) -> Option<f64>| {
        let of = |row: &Row| Vec::from_iter(x(row).and_then(|x| point(x, &row.score)));
        let series = Vec::from_iter(report.results.iter().map(|row| (row.memory.as_str(), of(row))));
        // Nobody can run the oracle in earnest, so it is no part of the front.
        let real = series.iter().filter(|(name, _)| *name != "oracle").flat_map(|(_, points)| points);
        let front = pareto_front(real.map(|point| (point.x, point.score)).collect());
        Plot { title, axis, logarithmic, series, front }
    };
    let lines = |title, axis, logarithmic, of: fn(&Breakdown) -> &BTreeMap<usize, Score>| {
        let points = |more| of(more).iter().filter_map(|(x, score)| point(*x as f64, score)).collect();
        let series = report.breakdowns.iter().map(|more| (more.memory.as_str(), points(more))).collect();
        Plot { title, axis, logarithmic, series, front: Vec::new() }
    };
    let others = [
        pareto("Score against cost, with the Pareto front", "dollars", false, |row| {
            Some(row.ingest_usd? + row.query_usd?)
        }),
        pareto("Score against time, with the Pareto front", "median ms", true, |row| Some(row.median_ms)),
        lines("Score against the length of the history", "messages", true, |more| &more.by_history),
        lines("Score against the depth of dependence", "links", false, |more| &more.by_depth),
    ];
    let says_something =
        |plot: &Plot<'_>| plot.series.iter().flat_map(|(_, points)| points).any(|point| point.x > 0.0);
    let read = pareto("Score against reading, with the Pareto front", "characters", true, |row| {
        Some(row.characters)
    });
    [read].into_iter().chain(others.into_iter().filter(says_something)).map(|plot| plot.figure()).collect()
}
