//! Spends the budget: the passages that give most for each character, with whatever later changed them.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::chains::{self, Link};
use super::page::Page;
use super::pinned::pinned;
use super::query::Query;
use super::ranking::{Candidate, Ranking};
use super::updates::Updates;
use super::view::Passage;
use crate::Result;
use crate::index::{Cue, RowId, each_term};

/// The characters that a line costs beyond its text.
const LINE: f32 = 25.0;
/// What a further passage of an entry loses: the entry has already had its say.
const SAME_ENTRY: f32 = 2.0;
/// What a passage loses for saying, in the same terms, what a better one says.
const DUPLICATE: f32 = 6.0;
/// When only what bears on the request is wanted, how far below the best a passage may score.
const BEARING: f32 = 3.0;
/// The best few passages, which an answer is likeliest to be taken from.
const LEADERS: usize = 2;
/// A certain link in a chain scores this much above the best passage.
const CERTAIN_LINK: f32 = 2.0;
/// What a link loses each time that its likelihood falls by a factor of e.
const LESS_LIKELY: f32 = 3.0;

/// A passage's turn to be packed.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub id: RowId,
    pub score: f32,
    priority: f32,
    pub referrer: Option<RowId>,
    /// The passage that it changes.
    pub updates: Option<RowId>,
    pub chosen: bool,
}

/// Fills `page`, and tells what became of each passage, in the order that they were tried.
pub(super) fn pack(ranking: &Ranking<'_>, page: &mut Page<'_>) -> Result<Vec<Turn>> {
    const READ_AHEAD: usize = 32;
    /// So many passages in a row that do not fit mean that the page is full.
    const PATIENCE: usize = 24;
    let view = ranking.view;
    let queue = queue(ranking)?;
    let updates = Updates::new(ranking);
    let chars_per_unit =
        view.request.budget.typical_chars() as f32 / view.request.budget.limit().max(1) as f32;
    let mut turns: Vec<Turn> = Vec::new();
    let mut packed = HashSet::new();
    let mut refused = 0;
    for (at, &turn) in queue.iter().enumerate() {
        let hopeless =
            |turn: &Turn| f32::from(view.row(turn.id).chars) / chars_per_unit > 2.0 * page.room() as f32;
        if packed.contains(&turn.id) {
            continue;
        }
        if refused >= PATIENCE || (at >= LEADERS && hopeless(&turn)) {
            turns.push(turn);
            continue;
        }
        if at % READ_AHEAD == 0 {
            view.load(queue[at..].iter().take(READ_AHEAD).map(|turn| turn.id))?;
        }
        let Some(passage) = view.passage(turn.id)? else { continue };

        let mut superseded = false;
        let changes = view
            .request
            .uses("updates")
            .then(|| updates.of(turn.id, &passage, at < LEADERS && bears(ranking, turn.id)));
        for id in changes.transpose()?.unwrap_or_default() {
            let Some(update) = view.passage(id)?.filter(|_| !packed.contains(&id)) else { continue };
            let chosen = page.add(&update);
            superseded |= !chosen && page.has_entries();
            if chosen {
                packed.insert(id);
                turns.push(Turn { id, updates: Some(turn.id), referrer: None, chosen, ..turn });
            }
        }
        let leads = !page.has_entries() || (at == 0 && !superseded);
        let chosen =
            !superseded && (page.add(&passage) || (leads && add_part(page, &passage, ranking.query)));
        refused = if chosen { 0 } else { refused + 1 };
        packed.extend(chosen.then_some(turn.id));
        turns.push(Turn { chosen, ..turn });
    }
    Ok(turns)
}

/// Whether a passage is likely to be what the request asks about, and not just the best of a poor lot.
fn bears(ranking: &Ranking<'_>, id: RowId) -> bool {
    ranking.relevances().any(|(other, relevance)| other == id && relevance >= 0.5)
}

/// The candidates and the passages that they refer to, by what each gives for a character.
fn queue(ranking: &Ranking<'_>) -> Result<Vec<Turn>> {
    let (view, request) = (ranking.view, ranking.view.request);
    let turn =
        |id, score, referrer| Turn { id, score, priority: score, referrer, updates: None, chosen: false };
    let mut turns: Vec<Turn> =
        ranking.candidates.iter().map(|c| turn(c.evidence.id, c.score, None)).collect();
    let best = ranking.candidates.first().map_or(0.0, |best| best.score);
    let pinned = pinned(ranking);
    let links = request.uses("chains").then(|| chains::follow(ranking)).transpose()?;
    for Link { to, from, likelihood } in links.unwrap_or_default() {
        let score = best + CERTAIN_LINK + LESS_LIKELY * likelihood.ln();
        match turns.iter_mut().find(|turn| turn.id == to) {
            Some(known) if known.score >= score => {}
            Some(known) => *known = turn(to, score, from),
            None => turns.push(turn(to, score, from)),
        }
    }
    turns.sort_by(|a, b| b.priority.total_cmp(&a.priority));
    if let Some(least) = request.min_relevance.filter(|&least| least > 0.0) {
        let relevant: Vec<RowId> =
            ranking.relevances().filter(|&(_, relevance)| relevance >= least).map(|(id, _)| id).collect();
        // The same question asked before tells the agent nothing, and nor does anything said twice.
        let is_echo = |c: &&Candidate| {
            c.evidence.row.cues.has(Cue::Question)
                && c.evidence.coverage > 0.8
                && usize::from(c.evidence.row.terms) <= ranking.query.words.len()
        };
        let mut said: HashSet<u32> =
            ranking.candidates.iter().filter(is_echo).map(|echo| echo.evidence.row.fingerprint).collect();
        turns.retain(|turn| said.insert(view.row(turn.id).fingerprint));
        let best = turns.first().map_or(best, |first| first.score.min(best));
        turns.retain(|turn| turn.score >= best - BEARING || relevant.contains(&turn.id));
    }

    let mut passages_of_entry = HashMap::new();
    let mut said = HashSet::new();
    for turn in &mut turns {
        let row = view.row(turn.id);
        let earlier = passages_of_entry.entry(row.seq).or_insert(0.0_f32);
        if request.uses("thrift") {
            turn.priority -= (f32::from(row.chars) + LINE).ln() + SAME_ENTRY * earlier.min(2.0);
        }
        *earlier += 1.0;
        // When the request is about dates, the same words on another day are another answer.
        let day = if ranking.query.periods.is_empty() { 0 } else { row.day };
        if request.uses("duplicates") && row.terms > 1 && !said.insert((row.fingerprint, day)) {
            turn.priority -= DUPLICATE;
        }
    }
    turns.sort_by(|a, b| b.priority.total_cmp(&a.priority));

    // Pinned passages take every other place, after the best passage and the chain that it starts, unless that
    // is only the best of a poor lot.
    let answered = turns.first().is_some_and(|first| first.referrer.is_some() || bears(ranking, first.id));
    let mut place = usize::from(answered)
        + turns.iter().take(8).filter(|turn| turn.referrer.is_some() && turn.score > best).count();
    for id in pinned {
        if let Some(at) = turns.iter().position(|turn| turn.id == id).filter(|&at| at > place) {
            turns[place..=at].rotate_right(1);
        }
        place += 2;
    }
    Ok(turns)
}

/// Adds as much of a passage as fits, around the words that answer the request best.
fn add_part(page: &mut Page<'_>, passage: &Passage<'_>, query: &Query<'_>) -> bool {
    const FEWEST_BYTES: usize = 24;
    let text = passage.text();
    let mut offset = 0;
    let mut weigh = |word: &str| {
        let mut weight = 0.0;
        each_term(word, |term| {
            weight +=
                query.terms.iter().find(|asked| asked.text == term.text).map_or(0.0, |asked| asked.weight)
        });
        offset += word.len();
        (offset - word.len()..offset, weight)
    };
    let words: Vec<(Range<usize>, f32)> = text.split_inclusive(char::is_whitespace).map(&mut weigh).collect();
    let mut bytes = text.len();
    while bytes >= FEWEST_BYTES {
        bytes = bytes * 7 / 8;
        let window = |first: usize| {
            let inside =
                words[first..].iter().take_while(|(word, _)| word.end - words[first].0.start <= bytes);
            let (end, weight) = inside.fold((0, 0.0), |(_, sum), (word, weight)| (word.end, sum + weight));
            let start = words[first].0.start;
            (start..if end == 0 { text.floor_char_boundary(start + bytes) } else { end }, weight)
        };
        let windows: Vec<_> = (0..words.len()).map(window).collect();
        let most = windows.iter().map(|(_, weight)| *weight).fold(0.0, f32::max);
        let best: Vec<_> = windows.into_iter().filter(|(_, weight)| *weight == most).collect();
        // Of the windows that hold as much, the middle one leaves some words on each side.
        let Some((range, _)) = best.get(if most > 0.0 { best.len() / 2 } else { 0 }) else { return false };
        let start = passage.row.range().start;
        if page.add_range(passage, start + range.start..start + range.end) {
            return true;
        }
    }
    false
}
