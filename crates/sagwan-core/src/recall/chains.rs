//! Follows references back to what they rest on: "the same as Zoey", who took "whatever Eric got".
//!
//! No phrasing is looked for. A passage's rare words that the request did not supply are taken as names,
//! and each leads to the passage that is most about that name, on the request's subject, and earlier.

use std::collections::HashSet;

use super::query::rarity;
use super::ranking::Ranking;
use super::view::Passage;
use crate::Result;
use crate::index::{Role, RowId, Snapshot, each_term};

/// The best passages, whose references are followed.
const SEEDS: usize = 3;
/// The most passages that following references brings in, which also ends any cycle.
const MOST_LINKS: usize = 8;
/// A link less likely than this is not worth its characters.
const LEAST_LIKELY: f32 = 0.1;
/// A passage longer than this is about many things, so a name in it is seldom what it rests on.
const LONGEST_REFERRER: u16 = 320;
const NAMES_TRIED: usize = 3;
const TARGETS_READ: usize = 16;

/// A passage that another refers to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub to: RowId,
    pub from: RowId,
    /// The log-odds that the request needs it, on the scale of the scores.
    pub score: f32,
}

/// A word, or a run of capitalised words, with its terms.
struct Name {
    terms: Vec<String>,
    /// Written with a capital or a digit.
    marked: bool,
    /// How many passages hold its rarest term.
    count: u32,
}

/// The passages that the best candidates lead to.
pub(super) fn follow(ranking: &Ranking<'_>) -> Result<Vec<Link>> {
    let seeds = ranking.candidates.iter().take(SEEDS);
    // Each open end has its likelihood, and the terms that led to it and so lead nowhere new.
    let mut open: Vec<(Link, f32, Vec<String>)> = Vec::new();
    let Some(best) = ranking.candidates.first().map(|best| best.score) else { return Ok(Vec::new()) };
    let asked: Vec<String> = ranking.query.terms.iter().map(|term| term.text.clone()).collect();
    for seed in seeds {
        let link = Link { to: seed.evidence.id, from: seed.evidence.id, score: seed.score };
        open.push((link, ((seed.score - best) / 2.0).exp(), asked.clone()));
    }
    let mut links = Vec::new();
    let mut visited = HashSet::new();
    while links.len() < MOST_LINKS
        && let Some(likeliest) = (0..open.len()).max_by(|&a, &b| open[a].1.total_cmp(&open[b].1))
    {
        let (link, likelihood, spent) = open.swap_remove(likeliest);
        if likelihood < LEAST_LIKELY || !visited.insert(link.to) {
            continue;
        }
        if link.to != link.from {
            links.push(link);
        }
        let Some(passage) = ranking.view.passage(link.to)? else { continue };
        if passage.row.chars > LONGEST_REFERRER || !passage.row.source().is_trusted() {
            continue;
        }
        for (name, plausibility) in references(ranking.view.index, &passage, &spent) {
            for (to, share) in targets(ranking, link.to, &passage, &name)? {
                let step = plausibility * share;
                let spent = spent.iter().chain(&name.terms).cloned().collect();
                open.push((
                    Link { to, from: link.to, score: link.score + 2.0 * step.ln() },
                    likelihood * step,
                    spent,
                ));
            }
        }
    }
    Ok(links)
}

/// The words of a passage, its speaker's first, with capitalised neighbours joined.
fn names(index: &Snapshot, passage: &Passage<'_>) -> Vec<Name> {
    let mut names: Vec<Name> = Vec::new();
    for part in [passage.entry.speaker.as_deref().unwrap_or_default(), passage.text()] {
        let words: Vec<&str> = part.split_whitespace().collect();
        let mut last: Option<(usize, Role)> = None;
        each_term(part, |term| {
            if !matches!(term.role, Role::Word | Role::Name | Role::Compound | Role::Pair) {
                return;
            }
            let runs_on = |word: usize| {
                word + 1 == term.word && words.get(word).is_some_and(|w| w.ends_with(char::is_alphabetic))
            };
            let joins = last.is_some_and(|(word, role)| {
                word == term.word || (role == Role::Name && term.role == role && runs_on(word))
            });
            if !joins {
                names.push(Name { terms: Vec::new(), marked: false, count: u32::MAX });
            }
            last = Some((term.word, term.role));
            if let Some(name) = names.last_mut() {
                name.marked |= term.role == Role::Name
                    || (term.role == Role::Compound && term.text.contains(|c: char| c.is_ascii_digit()));
                name.count = name.count.min(index.postings(term.text).count());
                name.terms.push(term.text.to_owned());
            }
        });
    }
    names
}

/// The names in a passage that may refer to another passage, each with how plausible that is.
fn references(index: &Snapshot, passage: &Passage<'_>, spent: &[String]) -> Vec<(Name, f32)> {
    let mut own = Vec::new();
    each_term(passage.entry.speaker.as_deref().unwrap_or_default(), |term| own.push(term.text.to_owned()));
    let is_new = |name: &Name| name.terms.iter().any(|term| !spent.contains(term) && !own.contains(term));
    let plausibility = |name: &Name| {
        let share = name.count as f32 / index.rows() as f32;
        let rare = if name.count <= 6 { 1.0 } else { (0.02 / share).min(1.0) };
        if name.marked { rare.powf(0.15) * 0.97 } else { rare.sqrt() * 0.9 }
    };
    let mut found: Vec<(Name, f32)> = Vec::new();
    for name in names(index, passage)
        .into_iter()
        .filter(|name| name.count > 1 && name.count * 3 < index.rows() && is_new(name))
    {
        if found.iter().all(|(other, _)| other.terms != name.terms) {
            let plausibility = plausibility(&name);
            found.push((name, plausibility));
        }
    }
    found.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.count.cmp(&b.0.count)));
    found.truncate(NAMES_TRIED);
    found
}

/// The passages that `name` may mean, each with its share of the likelihood.
fn targets(
    ranking: &Ranking<'_>,
    from: RowId,
    referrer: &Passage<'_>,
    name: &Name,
) -> Result<Vec<(RowId, f32)>> {
    /// What it is worth, in units of a term's rarity, that a passage is about the name or comes earlier.
    const IS_SUBJECT: f32 = 4.0;
    const IS_EARLIER: f32 = 2.0;
    /// Words that the referrer shares with a target but not with the request are mostly its phrasing.
    const UNASKED: f32 = 0.1;
    const MOST_HOLDERS: usize = 4096;
    let (view, index) = (ranking.view, ranking.view.index);
    let Some(rarest) =
        name.terms.iter().map(|term| index.postings(term)).min_by_key(|postings| postings.count())
    else {
        return Ok(Vec::new());
    };
    let mut rows = rarest.latest(MOST_HOLDERS);
    rows.retain(|&row| {
        view.row(row).seq != referrer.row.seq && view.shows(row) && view.row(row).source().is_trusted()
    });

    let mut scores = vec![0.0; rows.len()];
    let mut whole_name = vec![0; rows.len()];
    let mut seen = HashSet::new();
    each_term(referrer.text(), |term| {
        if !seen.insert(term.text.to_owned()) {
            return;
        }
        let postings = index.postings(term.text);
        let asked = ranking.query.terms.iter().find(|asked| asked.text == term.text);
        if name.terms.iter().any(|own| own == term.text) {
            postings.among(&rows, |at, _| whole_name[at] += 1);
        } else if asked.is_none() {
            postings.among(&rows, |at, _| scores[at] += UNASKED * rarity(index, postings.count()));
        }
    });
    let mut subject_weight = 0.0;
    let subject =
        names(index, referrer).into_iter().find(|first| first.marked || first.count <= name.count * 3);
    for term in ranking.query.terms.iter().filter(|term| {
        subject.as_ref().is_none_or(|own| !own.terms.contains(&term.text) || own.terms == name.terms)
    }) {
        let mut shared = false;
        term.spellings[0].0.among(&[from], |_, _| shared = true);
        if shared {
            subject_weight += term.weight;
            term.spellings[0].0.among(&rows, |at, _| scores[at] += 1.5 * term.weight.min(3.0));
        }
    }
    let _ = subject_weight;
    let most = whole_name.iter().copied().max().unwrap_or(0);
    let earlier = |row: RowId| (view.row(row).at, row) < (referrer.row.at, from);
    let mut scored: Vec<(RowId, f32)> = (0..rows.len())
        .filter(|&at| whole_name[at] == most)
        .map(|at| (rows[at], scores[at] + if earlier(rows[at]) { IS_EARLIER } else { 0.0 }))
        .collect();
    scored.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    scored.truncate(TARGETS_READ);

    view.load(scored.iter().map(|&(row, _)| row))?;
    for (row, score) in &mut scored {
        let Some(passage) = view.passage(*row)?.filter(|passage| passage.row.chars <= 2 * LONGEST_REFERRER)
        else {
            continue;
        };
        let first = names(index, &passage)
            .into_iter()
            .find(|first| first.count <= name.count * 3 && (first.marked || !name.marked));
        if first.is_some_and(|first| name.terms.iter().any(|term| first.terms.contains(term))) {
            *score += IS_SUBJECT;
        }
    }
    // The name may mean none of them: that reading scores as an earlier passage that merely mentions it.
    let best = scored.iter().map(|&(_, score)| score).fold(0.0, f32::max);
    let total: f32 = scored
        .iter()
        .map(|(_, score)| score)
        .chain(&[IS_EARLIER + 1.5])
        .map(|score| (score - best).exp())
        .sum();
    Ok(scored.into_iter().map(|(row, score)| (row, (score - best).exp() / total)).collect())
}
