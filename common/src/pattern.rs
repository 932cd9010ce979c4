//! The regular expressions that are built in.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use parking_lot::{Mutex, RwLock};
use regex::{Captures, Match, Regex, Replacer};

/// Declares a static [`Pattern`] from the joined parts.
#[macro_export]
macro_rules! pattern {
    ($($part:literal),+ $(,)?) => {{
        static PATTERN: $crate::pattern::Pattern = $crate::pattern::Pattern::new(concat!($($part),+));
        &PATTERN
    }};
}

/// A regular expression that is compiled on first use. Its methods match those of [`Regex`].
pub struct Pattern {
    source: &'static str,
    regex: OnDemand<Regex>,
}

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Self { source, regex: OnDemand::new() }
    }

    fn regex(&'static self) -> Arc<Regex> {
        self.regex.get(|| compiled(self.source).expect("built-in patterns are valid"))
    }

    pub fn is_match(&'static self, text: &str) -> bool {
        self.regex().is_match(text)
    }

    pub fn find<'t>(&'static self, text: &'t str) -> Option<Match<'t>> {
        self.regex().find(text)
    }

    pub fn captures<'t>(&'static self, text: &'t str) -> Option<Captures<'t>> {
        self.regex().captures(text)
    }

    pub fn find_iter<'t>(&'static self, text: &'t str) -> impl Iterator<Item = Match<'t>> {
        let regex = self.regex();
        successive(text, move |start| regex.find_at(text, start), Match::range)
    }

    pub fn captures_iter<'t>(&'static self, text: &'t str) -> impl Iterator<Item = Captures<'t>> {
        let regex = self.regex();
        successive(text, move |start| regex.captures_at(text, start), |found| found.get_match().range())
    }

    pub fn replace_all<'t>(&'static self, text: &'t str, replacement: impl Replacer) -> Cow<'t, str> {
        self.regex().replace_all(text, replacement)
    }

    pub fn split<'t>(&'static self, text: &'t str) -> std::vec::IntoIter<&'t str> {
        self.regex().split(text).collect::<Vec<_>>().into_iter()
    }
}

/// Yields one match after another. The `regex` crate's own iterators borrow the expression, but this one must own it.
fn successive<T>(
    text: &str,
    search_from: impl Fn(usize) -> Option<T>,
    range: fn(&T) -> Range<usize>,
) -> impl Iterator<Item = T> {
    let mut last_end = None;
    std::iter::from_fn(move || {
        let mut found = search_from(last_end.unwrap_or(0))?;
        // An empty match at the end of the previous match would be found for ever.
        if let Some(end) = last_end
            && range(&found).end == end
        {
            found = search_from(end + text[end..].chars().next()?.len_utf8())?;
        }
        last_end = Some(range(&found).end);
        Some(found)
    })
}

/// Regular expressions that are compiled once, and whose search caches can be freed.
pub(crate) struct OnDemand<T>(OnceLock<RwLock<Arc<T>>>);

/// For each expression that has been compiled, the function that frees its caches.
static CACHE_FREERS: Mutex<Vec<Box<dyn Fn() + Send>>> = Mutex::new(Vec::new());

impl<T: Clone + Send + Sync> OnDemand<T> {
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    pub fn get(&'static self, compile: impl FnOnce() -> T) -> Arc<T> {
        let current = self.0.get_or_init(|| {
            CACHE_FREERS.lock().push(Box::new(|| self.free_caches()));
            RwLock::new(Arc::new(compile()))
        });
        current.read().clone()
    }

    /// A clone of a regular expression shares what was compiled, and starts with no caches.
    fn free_caches(&self) {
        if let Some(mut current) = self.0.get().map(RwLock::write) {
            *current = Arc::new(T::clone(&current));
        }
    }
}

/// Each pattern keeps a cache for each thread that has searched with it, and after a first scan those
/// are most of the heap. Later searches build what they need again.
pub fn free_search_caches() {
    for free_caches in CACHE_FREERS.lock().iter() {
        free_caches();
    }
}

/// Compiles a pattern with `\b` as the ASCII boundary, which keeps the fast engine running on text in any script.
pub fn compiled(source: &str) -> Result<Regex, regex::Error> {
    Regex::new(&source.replace(r"\b", r"(?-u:\b)"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn freeing_the_caches_spares_a_search_under_way_and_compiles_nothing_again() {
        static DIGITS: OnDemand<Regex> = OnDemand::new();
        let held = DIGITS.get(|| compiled(r"\d+").unwrap());
        free_search_caches();
        let fresh = DIGITS.get(|| unreachable!());
        assert!(!Arc::ptr_eq(&held, &fresh) && held.is_match("7") && fresh.is_match("7"));
    }

    proptest::proptest! {
        #[test]
        fn the_matches_are_those_that_the_crate_gives(text in "[ab 가\n]{0,12}") {
            for pattern in [pattern!("a*"), pattern!(r"\b|가"), pattern!("(?m)^.*$"), pattern!("(a)(b)?")] {
                let expected: Vec<_> = pattern.regex().find_iter(&text).collect();
                assert_eq!(pattern.find_iter(&text).collect::<Vec<_>>(), expected);
                assert_eq!(pattern.captures_iter(&text).map(|found| found.get_match()).collect::<Vec<_>>(), expected);
            }
        }
    }
}
