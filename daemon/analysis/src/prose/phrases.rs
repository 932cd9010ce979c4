//! Finding the words of a table in text, in any of their forms.

use aho_corasick::{AhoCorasick, MatchKind};
use ctxc_syntax::markdown::outline::Span;

/// A table of phrases, each with a meaning. Where two phrases start alike, the longer one wins.
pub(crate) struct Phrases<T> {
    search: AhoCorasick,
    /// One entry for each pattern of `search`.
    entries: Vec<PhraseEntry<T>>,
}

struct PhraseEntry<T> {
    meaning: T,
    ending: Ending,
}

/// The letters that may follow a phrase within the same word.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Plural,
    /// The endings of a plural, of a verb, and of the noun for who does it.
    Inflected,
    Any,
}

impl Ending {
    fn allows(self, stem: &str, suffix: &str) -> bool {
        match self {
            Self::Plural => matches!(suffix, "" | "s"),
            Self::Inflected if stem.ends_with('e') => matches!(suffix, "" | "s" | "d" | "r" | "rs"),
            Self::Inflected => {
                matches!(undoubled(stem, suffix), "" | "s" | "es" | "ed" | "ing" | "er" | "ers" | "or" | "ion")
            }
            Self::Any => true,
        }
    }
}

/// Returns the suffix without a repeat of the stem's last letter: `er` for "planner".
fn undoubled<'a>(stem: &str, suffix: &'a str) -> &'a str {
    match suffix.strip_prefix(|letter| stem.ends_with(letter)) {
        Some(rest) if rest.len() > 1 => rest,
        _ => suffix,
    }
}

impl<T: Copy> Phrases<T> {
    /// Each list has commas between its phrases. A phrase that ends in `*` may go on in any way.
    pub fn new(lists: impl IntoIterator<Item = (T, &'static str)>, usual_ending: Ending) -> Self {
        let mut patterns = Vec::new();
        let mut entries = Vec::new();
        for (meaning, list) in lists {
            for phrase in list.split(", ") {
                let stem = phrase.trim_end_matches('*');
                let ending = if phrase.ends_with('*') { Ending::Any } else { usual_ending };
                // "Merging" doesn't start with "merge", so it needs a pattern of its own.
                if ending == Ending::Inflected
                    && let Some(shortened) = stem.strip_suffix('e')
                {
                    patterns.push(format!("{shortened}ing"));
                    entries.push(PhraseEntry { meaning, ending: Ending::Plural });
                }
                patterns.push(stem.to_owned());
                entries.push(PhraseEntry { meaning, ending });
            }
        }
        let search = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(patterns);
        Self { search: search.expect("the tables are small"), entries }
    }

    /// Finds the phrases that are whole words of a text in lower case. A hyphen or an underscore stands for a space.
    pub fn find(&self, lower: &str) -> Vec<(Span, T)> {
        let text = lower.replace(['-', '_'], " ");
        let mut phrases = Vec::new();
        for found in self.search.find_iter(&text) {
            let entry = &self.entries[found.pattern()];
            if let Some(word) = whole_word(&text, found.range(), entry.ending) {
                phrases.push((word, entry.meaning));
            }
        }
        phrases
    }
}

/// Returns the span of a stem with its ending, or `None` if the stem is only a part of another word.
fn whole_word(text: &str, stem: Span, ending: Ending) -> Option<Span> {
    // Korean, Japanese and Chinese join their words to what is around them.
    if !text[stem.clone()].is_ascii() {
        return Some(stem);
    }
    if text[..stem.start].ends_with(|c: char| c.is_ascii_alphanumeric()) {
        return None;
    }
    let end = stem.end + text[stem.end..].bytes().take_while(u8::is_ascii_alphabetic).count();
    if !ending.allows(&text[stem.clone()], &text[stem.end..end]) {
        return None;
    }
    Some(stem.start..end)
}

#[test]
fn a_phrase_is_found_in_its_forms_but_not_inside_another_word() {
    let phrases = Phrases::new([((), "plan, merge, analy*, threat model, 리뷰")], Ending::Inflected);
    let text = "planner, planet, replan, merging, analysis, threat-models, 코드리뷰를";
    let found: Vec<_> = phrases.find(text).into_iter().map(|(span, ())| &text[span]).collect();
    assert_eq!(found, ["planner", "merging", "analysis", "threat-models", "리뷰"]);
}
