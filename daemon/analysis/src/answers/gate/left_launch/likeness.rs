//! Which of some new statements has most of the words of an old one.

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxHashMap, FxHashSet};

use super::comparable::ComparableStatement;
use crate::prose::shingles::words;

/// The share of their words, in percent, that two texts must have in common.
const MIN_SHARED: usize = 45;
/// A word that more statements have can't single one out, and following it would take quadratic time.
const MAX_HOLDERS: usize = 100;

pub(super) struct Likeness<'a> {
    all: Vec<(&'a ComparableStatement, FxHashSet<String>)>,
    /// For each word, the positions in `all` of the statements that have it.
    holders: FxHashMap<String, Vec<usize>>,
}

impl<'a> Likeness<'a> {
    pub fn among(statements: impl Iterator<Item = &'a ComparableStatement>) -> Self {
        let all: Vec<_> = statements.map(|statement| (statement, stems(&statement.text))).collect();
        let mut holders = FxHashMap::<_, Vec<_>>::default();
        for (position, (_, stems)) in all.iter().enumerate() {
            for stem in stems {
                holders.entry(stem.clone()).or_default().push(position);
            }
        }
        Self { all, holders }
    }

    pub fn nearest_to(&self, old: &ComparableStatement) -> Option<&'a ComparableStatement> {
        let own = stems(&old.text);
        let lists = own.iter().filter_map(|stem| self.holders.get(stem)).filter(|holders| holders.len() <= MAX_HOLDERS);
        let candidates: FxHashSet<_> = lists.flatten().copied().collect();
        let scored = candidates.into_iter().map(|position| (shared_percent(&own, &self.all[position].1), position));
        let (percent, position) = scored.max()?;
        if percent >= MIN_SHARED { Some(self.all[position].0) } else { None }
    }
}

fn shared_percent(first: &FxHashSet<String>, second: &FxHashSet<String>) -> usize {
    200 * first.intersection(second).count() / (first.len() + second.len())
}

/// Returns the stems of the text's words, without the shortest English ones, which any two sentences share.
fn stems(text: &str) -> FxHashSet<String> {
    let stemmer = Stemmer::create(Algorithm::English);
    let text = text.to_lowercase();
    let telling = words(&text).filter(|word| word.len() > 2 && !matches!(*word, "the" | "and" | "you" | "for"));
    telling.map(|word| stemmer.stem(word).into_owned()).collect()
}
