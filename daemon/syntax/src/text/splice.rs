//! Replacing ranges of a text.

use std::ops::Range;

#[derive(Clone)]
pub struct Splice {
    pub range: Range<usize>,
    pub replacement: String,
}

impl Splice {
    pub fn new(range: Range<usize>, replacement: impl Into<String>) -> Self {
        Self { range, replacement: replacement.into() }
    }

    /// Returns the shortest splice that turns `before` into `after`.
    pub fn between(before: &str, after: &str) -> Self {
        let same_start = before.bytes().zip(after.bytes()).take_while(|(old, new)| old == new).count();
        let start = before.floor_char_boundary(same_start);
        let ends = before[start..].bytes().rev().zip(after[start..].bytes().rev());
        let same_end = ends.take_while(|(old, new)| old == new).count();
        let end = before.ceil_char_boundary(before.len() - same_end);
        Self::new(start..end, &after[start..after.len() - (before.len() - end)])
    }

    pub fn applied_to(self, text: &str) -> String {
        spliced(text, &[self])
    }
}

/// Whether the splices are in order, apart, and on character boundaries of the text.
pub fn fit(text: &str, splices: &[Splice]) -> bool {
    splices.iter().all(|splice| text.get(splice.range.clone()).is_some())
        && splices.array_windows().all(|[first, second]| first.range.end <= second.range.start)
}

/// Returns the text after all the splices, which must [`fit`].
pub fn spliced(text: &str, splices: &[Splice]) -> String {
    let mut out = String::with_capacity(text.len());
    let mut done = 0;
    for Splice { range, replacement } in splices {
        out.extend([&text[done..range.start], replacement]);
        done = range.end;
    }
    out + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_splice_between_two_texts_is_short_and_splits_no_character() {
        for (before, after, range) in
            [("a 가 b", "a 각 b", 2..5), ("aa", "aaa", 2..2), ("é", "ĩ", 0..2), ("ab", "", 0..2)]
        {
            let splice = Splice::between(before, after);
            assert_eq!(splice.range, range);
            assert_eq!(splice.applied_to(before), after);
        }
    }

    #[test]
    fn splices_that_overlap_or_cut_a_character_do_not_fit() {
        let fits = |first, second| fit("ab가", &[Splice::new(first, ""), Splice::new(second, "")]);
        assert_eq!(
            [fits(0..1, 1..5), fits(0..2, 1..2), fits(0..1, 2..3), fits(0..1, 2..6)],
            [true, false, false, false]
        );
    }
}
