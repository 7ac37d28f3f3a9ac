//! Follows references back to what they rest on: "the same as Zoey", who took "whatever Eric got".
//!
//! No phrasing is looked for. The rare words of a request or a passage are taken as names, and each leads to
//! the passage that is most about that name, on the request's subject, and earlier.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::names::{Name, names};
use crate::Result;
use crate::index::RowId;
use crate::recall::query::{Query, rarity};
use crate::recall::view::{Passage, View};

/// The best passages, whose references are followed.
const SEEDS: usize = 2;
/// The most passages that following references brings in, for the smallest budget and for the largest.
const LINKS: RangeInclusive<usize> = 8..=20;
/// A text longer than this is about many things, so a name in it is seldom what it rests on.
const LONGEST_REFERRER: usize = 320;
const NAMES_TRIED: usize = 3;
const TARGETS_READ: usize = 12;
const MOST_HOLDERS: usize = 4096;

// The rest were tuned on generated chains, and on LoCoMo for what following costs where there is no chain.
/// How likely the request is to rest on the best passage, and how likely a link must be to be followed.
const SEED_LIKELIHOOD: f32 = 0.6;
const LEAST_LIKELY: f32 = 0.1;
/// The share of the request's terms that a passage holds if it is what the request is about.
const ANSWERS: f32 = 0.6;
/// The words with terms that a mere reference may have. The more a text says beyond that, the less any one
/// of its words is what it rests on. A word that is written as a name may come with twice as many.
const THIN: f32 = 8.0;
/// Log-odds for a target: that the name is its subject, that it is earlier, that it is the name's first mention.
const IS_SUBJECT: f32 = 6.0;
const IS_EARLIER: f32 = 2.0;
const IS_FIRST: f32 = 3.0;
/// Log-odds for a word of middling rarity that the request, the referrer and a target share.
const SHARES_CONTEXT: f32 = 4.0;

/// A passage that the request or another passage refers to.
#[derive(Clone, Copy, Debug)]
pub(in crate::recall) struct Reference {
    pub to: RowId,
    pub from: Option<RowId>,
    /// How likely it is that the request rests on it.
    pub likelihood: f32,
}

/// One of the best passages of a first ranking.
#[derive(Clone, Copy)]
pub(in crate::recall) struct Seed {
    pub row: RowId,
    /// The share of the request's terms that it holds.
    pub coverage: f32,
    pub score: f32,
}

/// Where references are followed, and for which request.
struct Search<'a> {
    view: &'a View<'a>,
    query: &'a Query<'a>,
}

/// A text that may refer to a passage.
struct Referrer {
    /// `None` for the request.
    row: Option<RowId>,
    names: Vec<Name>,
    /// The names that lead nowhere new: those that led here, and its speaker's own.
    spent: Vec<Name>,
    likelihood: f32,
}

/// The passages that the request and the best candidates lead to.
pub(in crate::recall) fn follow_references<'a>(
    view: &'a View<'a>,
    query: &'a Query<'a>,
    seeds: impl Iterator<Item = Seed>,
) -> Result<Vec<Reference>> {
    let (search, seeds) = (&Search { view, query }, Vec::from_iter(seeds.take(SEEDS)));
    let Some(best) = seeds.first().map(|best| best.score) else { return Ok(Vec::new()) };
    let request = &view.request.text;
    let asked = names(view, &request[..request.floor_char_boundary(4 * LONGEST_REFERRER)]);
    // Each open end comes with the names that led to it.
    let mut open: Vec<(Reference, Vec<Name>)> = Vec::new();
    for seed in seeds {
        // The best of a poor lot is not what the request is about.
        let answers = (seed.coverage / ANSWERS).min(1.0).powi(2);
        let likelihood = SEED_LIKELIHOOD * answers * ((seed.score - best) / 2.0).exp();
        open.push((Reference { to: seed.row, from: None, likelihood }, asked.clone()));
    }
    if request.chars().count() <= LONGEST_REFERRER {
        let request = Referrer { row: None, names: asked.clone(), spent: Vec::new(), likelihood: 1.0 };
        open.extend(links_from(search, &request)?.into_iter().map(|(link, _)| (link, asked.clone())));
    }

    let mut links = Vec::new();
    let mut visited = HashSet::new();
    let most = (view.request.budget.typical_chars() / 400).clamp(*LINKS.start(), *LINKS.end());
    while links.len() < most
        && let Some(likeliest) =
            (0..open.len()).max_by(|&a, &b| open[a].0.likelihood.total_cmp(&open[b].0.likelihood))
    {
        let (link, mut spent) = open.swap_remove(likeliest);
        if link.likelihood < LEAST_LIKELY || !visited.insert(link.to) {
            continue;
        }
        links.push(link);
        let Some(passage) = view.passage(link.to)? else { continue };
        if usize::from(passage.row.chars) <= LONGEST_REFERRER && passage.row.source().is_trusted() {
            spent.extend(names(view, passage.entry.speaker.as_deref().unwrap_or_default()));
            let referrer = Referrer {
                row: Some(link.to),
                names: names_in(search, &passage),
                spent,
                likelihood: link.likelihood,
            };
            open.extend(links_from(search, &referrer)?);
        }
    }
    // A start that leads nowhere is no chain, and keeps the place that its score gives it.
    let referrers: HashSet<RowId> = links.iter().filter_map(|link| link.from).collect();
    links.retain(|link| link.from.is_some() || referrers.contains(&link.to));
    Ok(links)
}

/// The names of a passage, its speaker's first.
fn names_in(search: &Search<'_>, passage: &Passage<'_>) -> Vec<Name> {
    let parts = [passage.entry.speaker.as_deref().unwrap_or_default(), passage.text()];
    parts.into_iter().flat_map(|part| names(search.view, part)).collect()
}

/// Where the most plausible names of a text lead.
fn links_from(search: &Search<'_>, referrer: &Referrer) -> Result<Vec<(Reference, Vec<Name>)>> {
    let rows = search.view.index.rows();
    let mut tried: Vec<(&Name, f32)> = Vec::new();
    for name in &referrer.names {
        // A passage holds its own names, so it takes a second to make a reference.
        let shared = name.count > u32::from(referrer.row.is_some()) && name.count * 3 < rows;
        let mut seen = referrer.spent.iter().chain(tried.iter().map(|(name, _)| *name));
        if shared && !seen.any(|other| other.is(name)) {
            tried.push((name, name.plausibility(rows)));
        }
    }
    tried.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.count.cmp(&b.0.count)));
    let thinness = |most: f32| (most / referrer.names.len() as f32).min(1.0).powi(6);
    let mut links = Vec::new();
    for (name, plausibility) in tried.into_iter().take(NAMES_TRIED) {
        let plausibility = plausibility * thinness(if name.marked { 2.0 * THIN } else { THIN });
        if referrer.likelihood * plausibility <= LEAST_LIKELY {
            continue;
        }
        for (to, share) in targets(search, referrer, name)? {
            let link =
                Reference { to, from: referrer.row, likelihood: referrer.likelihood * plausibility * share };
            links.push((link, referrer.spent.iter().chain([name]).cloned().collect()));
        }
    }
    Ok(links)
}

/// The passages that `name` may mean, each with its share of the likelihood.
fn targets(search: &Search<'_>, referrer: &Referrer, name: &Name) -> Result<Vec<(RowId, f32)>> {
    let view = search.view;
    let mut scored = holders(search, referrer, name);
    let told = |row: RowId| (view.row(row).recency(), row);
    let first = scored.iter().map(|&(row, _)| told(row)).min().filter(|_| name.is_unmistakable());
    for (row, score) in
        scored.iter_mut().filter(|(row, _)| referrer.row.is_none_or(|from| told(*row) < told(from)))
    {
        *score += IS_EARLIER + if first == Some(told(*row)) { IS_FIRST } else { 0.0 };
    }
    scored.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    let leader = scored.first().map_or(0.0, |&(_, score)| score);
    scored.retain(|&(_, score)| score + IS_SUBJECT > leader - 1.0);
    scored.truncate(TARGETS_READ);
    view.load(scored.iter().map(|&(row, _)| row))?;
    let could_be_subject =
        |other: &Name| other.is(name) || (other.is_peer_of(name) && !is_asked(search, other));
    for (row, score) in &mut scored {
        let is_short = usize::from(view.row(*row).chars) <= LONGEST_REFERRER;
        let passage = view.passage(*row)?.filter(|_| is_short || name.is_unmistakable());
        let names = passage.map(|passage| names_in(search, &passage)).unwrap_or_default();
        if names.iter().any(|other| other.is_plain_form_of(name)) {
            return Ok(Vec::new());
        }
        let subject = names.into_iter().find(could_be_subject).filter(|_| is_short);
        *score += if subject.is_some_and(|subject| subject.is(name)) { IS_SUBJECT } else { 0.0 };
    }

    // The word may be no reference at all. Were it one, it would be to a passage that shares the referrer's context.
    let context: f32 = context(search, referrer, name).map(|(_, weight)| weight).sum();
    let no_reference =
        if name.is_unmistakable() { 1.0 } else { SHARES_CONTEXT + (context / 2.0).min(SHARES_CONTEXT) };
    let best = scored.iter().map(|&(_, score)| score).fold(no_reference, f32::max);
    let total: f32 =
        scored.iter().map(|(_, score)| score).chain([&no_reference]).map(|score| (score - best).exp()).sum();
    Ok(scored.into_iter().map(|(row, score)| (row, (score - best).exp() / total)).collect())
}

fn is_asked(search: &Search<'_>, name: &Name) -> bool {
    name.terms.iter().all(|term| search.query.keywords.words.contains(term))
}

/// The referrer's other terms, each with what it is worth that a target holds it too. Those that the request
/// does not share are mostly phrasing, and a name that cannot be mistaken needs little context.
fn context<'a>(
    search: &'a Search<'_>,
    referrer: &'a Referrer,
    name: &'a Name,
) -> impl Iterator<Item = (&'a str, f32)> {
    let index = search.view.index;
    // The request's own name for the referrer is the one most like this name. It led here, and is no context.
    let unlikeness = |other: &&Name| other.count.max(name.count) * 10 / other.count.min(name.count);
    let peers = referrer
        .names
        .iter()
        .filter(|other| !other.is(name) && other.marked == name.marked && is_asked(search, other));
    let anchor =
        peers.min_by_key(unlikeness).filter(|other| referrer.row.is_some() && unlikeness(other) <= 16);
    let others = referrer
        .names
        .iter()
        .filter(move |other| !other.is(name) && anchor.is_none_or(|anchor| !anchor.is(other)));
    others.flat_map(move |other| {
        let weight = match is_asked(search, other) {
            true if name.is_unmistakable() => SHARES_CONTEXT / 4.0,
            true => SHARES_CONTEXT * (0.6 + 0.3 * rarity(index, other.count).min(4.0)),
            false => 0.1 * rarity(index, other.count),
        };
        other.terms.iter().map(move |term| (term.as_str(), weight / other.terms.len() as f32))
    })
}

/// The trusted passages that hold the most of the name's terms, scored by the context that they share.
fn holders(search: &Search<'_>, referrer: &Referrer, name: &Name) -> Vec<(RowId, f32)> {
    let view = search.view;
    let lists: Vec<_> = name.terms.iter().map(|term| view.postings(term)).collect();
    let mut rows = lists
        .iter()
        .min_by_key(|list| list.count())
        .map(|list| list.latest(MOST_HOLDERS))
        .unwrap_or_default();
    let own = referrer.row.map(|row| view.row(row).seq);
    rows.retain(|&row| {
        Some(view.row(row).seq) != own && view.shows(row) && view.row(row).source().is_trusted()
    });
    let (mut held, mut scores) = (vec![0; rows.len()], vec![0.0; rows.len()]);
    lists.iter().for_each(|list| list.among(&rows, |at, _| held[at] += 1));
    for (term, weight) in context(search, referrer, name) {
        view.postings(term).among(&rows, |at, _| scores[at] += weight);
    }
    let most = held.iter().copied().max();
    (0..rows.len()).filter(|&at| Some(held[at]) == most).map(|at| (rows[at], scores[at])).collect()
}
