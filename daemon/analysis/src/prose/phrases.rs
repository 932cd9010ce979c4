//! Finding the words of a table in text, in any of their forms.

use aho_corasick::{AhoCorasick, MatchKind};
use ctxc_syntax::markdown::outline::Span;

/// Where two phrases start alike, the longer one wins.
pub(crate) struct Phrases<T> {
    search: AhoCorasick,
    /// For each pattern, what it stands for and how it may end.
    meanings: Vec<(T, Ending)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Ending {
    Plural,
    /// Also those of a verb, and of who does it.
    Inflected,
    Any,
}

impl Ending {
    fn allows(self, stem: &str, rest: &str) -> bool {
        let undoubled = rest.strip_prefix(|c| stem.ends_with(c)).filter(|rest| rest.len() > 1).unwrap_or(rest);
        match self {
            Self::Plural => matches!(rest, "" | "s"),
            Self::Inflected if stem.ends_with('e') => matches!(rest, "" | "s" | "d" | "r" | "rs"),
            Self::Inflected => matches!(undoubled, "" | "s" | "es" | "ed" | "ing" | "er" | "ers" | "or" | "ion"),
            Self::Any => true,
        }
    }
}

impl<T: Copy> Phrases<T> {
    /// Each list has commas between its phrases. One that ends in `*` may go on in any way.
    pub fn new(lists: impl IntoIterator<Item = (T, &'static str)>, ending: Ending) -> Self {
        let (mut patterns, mut meanings) = (Vec::new(), Vec::new());
        for (meaning, list) in lists {
            for phrase in list.split(", ") {
                let (stem, ending) = phrase.strip_suffix('*').map_or((phrase, ending), |stem| (stem, Ending::Any));
                if let (Some(shortened), Ending::Inflected) = (stem.strip_suffix('e'), ending) {
                    patterns.push(format!("{shortened}ing"));
                    meanings.push((meaning, Ending::Plural));
                }
                patterns.push(stem.to_owned());
                meanings.push((meaning, ending));
            }
        }
        let search = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(patterns);
        Self { search: search.expect("the tables are small"), meanings }
    }

    /// Whole words of text in lower case. A hyphen or an underscore stands for a space.
    pub fn find(&self, lower: &str) -> Vec<(Span, T)> {
        let text = lower.replace(['-', '_'], " ");
        let whole_word = |found: aho_corasick::Match| {
            let (stem, (meaning, ending)) = (&text[found.range()], self.meanings[found.pattern()]);
            // Korean, Japanese and Chinese join their words to what is around them.
            if !stem.is_ascii() {
                return Some((found.range(), meaning));
            }
            if text[..found.start()].ends_with(|c: char| c.is_ascii_alphanumeric()) {
                return None;
            }
            let rest = text[found.end()..].split(|c: char| !c.is_ascii_alphabetic()).next()?;
            ending.allows(stem, rest).then(|| (found.start()..found.end() + rest.len(), meaning))
        };
        self.search.find_iter(&text).filter_map(whole_word).collect()
    }
}

#[test]
fn a_phrase_is_found_in_its_forms_but_not_inside_another_word() {
    let phrases = Phrases::new([((), "plan, merge, analy*, threat model, 리뷰")], Ending::Inflected);
    let text = "planner, planet, replan, merging, analysis, threat-models, 코드리뷰를";
    let found: Vec<_> = phrases.find(text).into_iter().map(|(span, ())| &text[span]).collect();
    assert_eq!(found, ["planner", "merging", "analysis", "threat-models", "리뷰"]);
}
