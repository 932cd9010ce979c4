//! Which of some new statements has most of the words of an old one.

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxHashMap, FxHashSet};

use super::saying::Saying;
use crate::prose::shingles::words;

/// Of the words of both texts, in percent.
const MIN_SHARED: usize = 45;
/// A word that more statements have can't single one out, and following it would take quadratic time.
const MAX_HOLDERS: usize = 100;

pub(super) struct Likeness<'a> {
    all: Vec<(&'a Saying, FxHashSet<String>)>,
    /// For each word, positions in `all`.
    holders: FxHashMap<String, Vec<usize>>,
}

impl<'a> Likeness<'a> {
    pub fn among(sayings: impl Iterator<Item = &'a Saying>) -> Self {
        let all: Vec<_> = sayings.map(|saying| (saying, stems(&saying.text))).collect();
        let mut holders = FxHashMap::<_, Vec<_>>::default();
        for (position, (_, stems)) in all.iter().enumerate() {
            for stem in stems {
                holders.entry(stem.clone()).or_default().push(position);
            }
        }
        Self { all, holders }
    }

    pub fn nearest_to(&self, old: &Saying) -> Option<&'a Saying> {
        let own = stems(&old.text);
        let lists = own.iter().filter_map(|stem| self.holders.get(stem)).filter(|holders| holders.len() <= MAX_HOLDERS);
        let candidates: FxHashSet<_> = lists.flatten().copied().collect();
        let shared_percent = |position: usize| {
            let other = &self.all[position].1;
            200 * own.intersection(other).count() / (own.len() + other.len())
        };
        let (percent, position) = candidates.into_iter().map(|position| (shared_percent(position), position)).max()?;
        if percent >= MIN_SHARED { Some(self.all[position].0) } else { None }
    }
}

/// Without the shortest English words, which any two sentences share.
fn stems(text: &str) -> FxHashSet<String> {
    let stemmer = Stemmer::create(Algorithm::English);
    let text = text.to_lowercase();
    let telling = words(&text).filter(|word| word.len() > 2 && !matches!(*word, "the" | "and" | "you" | "for"));
    telling.map(|word| stemmer.stem(word).into_owned()).collect()
}
