//! Finds the `ZZ` marker words in a text, and compares them with the recorded ones.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

pub type Markers = BTreeSet<String>;

static MARKER: LazyLock<Regex> = LazyLock::new(|| Regex::new("ZZ[a-z0-9_]+").unwrap());
/// The notice that memory was cut off quotes the first line that was left out, which doesn't count as loaded.
static CUT_OFF_QUOTE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"starting at line \d+ \([^)]*\)").unwrap());

pub fn find(text: &str) -> Markers {
    let text = CUT_OFF_QUOTE.replace_all(text, "");
    MARKER.find_iter(&text).map(|marker| marker.as_str().to_owned()).collect()
}

/// Describes how the two sets differ, or returns `None` when they are equal.
pub fn difference(subject: &str, expected: &Markers, actual: &Markers) -> Option<String> {
    if expected == actual {
        return None;
    }
    let missing = expected - actual;
    let extra = actual - expected;
    Some(format!("{subject}: missing {missing:?}, extra {extra:?}\n  expected: {expected:?}\n  actual:   {actual:?}"))
}

#[test]
fn markers_are_whole_words_outside_the_cut_off_notice() {
    let text = "ZZa, (ZZa_2) ZZ ZZUpper ZZa를 starting at line 201 (\"- ZZcut\") ZZlast";
    assert_eq!(Vec::from_iter(find(text)), ["ZZa", "ZZa_2", "ZZlast"]);
}

#[test]
fn only_equal_sets_pass() {
    assert_eq!(difference("text", &find("ZZa ZZb"), &find("ZZb ZZa ZZa")), None);
    assert!(difference("text", &find("ZZa ZZb"), &find("ZZa")).is_some());
    assert!(difference("text", &find("ZZa"), &find("ZZa ZZb")).is_some());
    assert_eq!(
        difference("text", &find("ZZa"), &find("ZZb")).unwrap(),
        "text: missing {\"ZZa\"}, extra {\"ZZb\"}\n  expected: {\"ZZa\"}\n  actual:   {\"ZZb\"}"
    );
}
