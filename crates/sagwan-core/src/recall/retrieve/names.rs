//! The words of a text that might name something, told by their rarity and their capitals.

use crate::dates::is_hangul;
use crate::index::{Role, each_term};
use crate::recall::view::View;

/// Counts within this factor of each other are about the same.
const ABOUT: u32 = 3;
/// A word in no more passages than this is rare in a ledger of any size.
const FEW: u32 = 5;

/// A word, or a run of capitalised words, with its terms.
#[derive(Clone, Debug)]
pub(super) struct Name {
    pub terms: Vec<String>,
    /// Written with a capital, or an identifier.
    pub marked: bool,
    /// Written without a capital by someone who uses them.
    plain: bool,
    /// How many passages hold its rarest term.
    pub count: u32,
}

/// Every word of `text` that some passage holds, in order.
pub(super) fn names(view: &View<'_>, text: &str) -> Vec<Name> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let uses_capitals = text.contains(char::is_uppercase);
    let mut names: Vec<Name> = Vec::new();
    // The word that the last name has reached, and whether it is capitalised there.
    let mut reached = None;
    let mut joined = false;
    each_term(text, |term| {
        let counts = match term.role {
            Role::Compound => joined || !term.text.contains('~'),
            role => matches!(role, Role::Word | Role::Name | Role::Pair | Role::Stem),
        };
        let count = if counts { view.postings(term.text).count() } else { 0 };
        if count == 0 {
            return;
        }
        let capital = term.role == Role::Name;
        // "Vera Weber" is one name. "Ask Vera" is not, which shows in how much commoner its first word is.
        let runs_on = |word: usize, name: &Name| {
            let unbroken = words.get(word).is_some_and(|word| word.ends_with(char::is_alphabetic));
            capital && word + 1 == term.word && unbroken && name.count <= count.saturating_mul(ABOUT)
        };
        let continues = |((word, capitalised), name): ((usize, bool), &Name)| {
            word == term.word || (capitalised && runs_on(word, name))
        };
        joined = reached.zip(names.last()).is_some_and(continues);
        if !joined {
            let plain = uses_capitals && !term.text.starts_with(is_hangul);
            names.push(Name { terms: Vec::new(), marked: false, plain, count });
        }
        if term.role != Role::Compound || !joined {
            reached = Some((term.word, capital));
        }
        if let Some(name) = names.last_mut() {
            name.marked |= capital || term.role == Role::Compound;
            name.count = name.count.min(count);
            name.terms.push(term.text.to_owned());
        }
    });
    names
}

impl Name {
    /// Whether this is `other` written as an ordinary word, which shows that its capital only opened a sentence.
    pub fn is_plain_form_of(&self, other: &Self) -> bool {
        self.plain && !self.marked && other.marked && self.terms == other.terms
    }

    /// Whether they name the same thing: one has all the terms of the other.
    pub fn is(&self, other: &Self) -> bool {
        let shared = self.terms.iter().filter(|term| other.terms.contains(term)).count();
        shared >= self.terms.len().min(other.terms.len())
    }

    /// Whether this could name the same kind of thing as `other`: it is written alike, and about as rare.
    pub fn is_peer_of(&self, other: &Self) -> bool {
        self.is(other)
            || ((self.marked || !other.marked) && self.count <= other.count.saturating_mul(ABOUT).max(FEW))
    }

    /// Whether it is written as a name, or is of several Korean syllables, and only a few passages hold it.
    pub fn is_unmistakable(&self) -> bool {
        (self.marked || self.terms.len() > 1) && self.count <= FEW
    }

    /// How plausible it is, from 0 to 1, that it names one thing among `rows` passages.
    pub fn plausibility(&self, rows: u32) -> f32 {
        let rare = if self.count <= FEW { 1.0 } else { (0.02 * rows as f32 / self.count as f32).min(1.0) };
        match (self.marked, self.plain) {
            (true, _) => rare.powf(0.1),
            (false, false) => 0.9 * rare.sqrt(),
            (false, true) => 0.1 * rare.sqrt(),
        }
    }
}
