//! Which parts of which files are taken by edits, so that edits which are made together never collide.

use std::collections::BTreeMap;
use std::ops::Range;

use camino::Utf8PathBuf;
use rustc_hash::FxHashMap;

use super::file_edit::FileEdit;

/// How close to each other two edits may be.
#[derive(Clone, Copy)]
pub(crate) enum Spacing {
    /// One may end where the next starts, as removed paragraphs do.
    MayTouch,
    /// Some text must stay between them. In JSON, neighbours may each count on the same comma.
    Apart,
}

/// Ranges of one text that don't overlap, each with a value. The keys are their starts and ends.
pub(super) struct DisjointRanges<T>(BTreeMap<(usize, usize), T>);

impl<T> Default for DisjointRanges<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> DisjointRanges<T> {
    pub fn overlaps(&self, range: &Range<usize>) -> bool {
        // Of the ranges that start before this one ends, the last reaches furthest.
        let last = self.0.range(..(range.end, 0)).next_back();
        last.is_some_and(|((_, end), _)| *end > range.start)
    }

    /// The caller has checked that the range overlaps no other.
    pub fn insert(&mut self, range: Range<usize>, value: T) {
        self.0.insert((range.start, range.end), value);
    }

    /// Returns the values in the order of their ranges.
    pub fn into_values(self) -> Vec<T> {
        self.0.into_values().collect()
    }
}

/// For each file, the text that the edits accepted so far replace.
#[derive(Default)]
pub(crate) struct ClaimedText(FxHashMap<Utf8PathBuf, DisjointRanges<()>>);

impl ClaimedText {
    /// Claims all that the edits replace and returns `true`, or claims nothing if some of it is taken.
    pub fn try_claim(&mut self, edits: &[FileEdit], spacing: Spacing) -> bool {
        if edits.iter().any(|edit| self.collides_with(edit, spacing)) {
            return false;
        }
        for edit in edits {
            let claimed = self.0.entry(edit.path().to_owned()).or_default();
            for range in replaced_ranges(edit) {
                claimed.insert(range, ());
            }
        }
        true
    }

    fn collides_with(&self, edit: &FileEdit, spacing: Spacing) -> bool {
        let Some(claimed) = self.0.get(edit.path()) else { return false };
        replaced_ranges(edit).into_iter().any(|range| match spacing {
            Spacing::MayTouch => claimed.overlaps(&range),
            Spacing::Apart => claimed.overlaps(&(range.start.saturating_sub(1)..range.end.saturating_add(1))),
        })
    }
}

/// Each offset is raised by one, so that the range of a whole file also covers an insertion at its very start.
fn replaced_ranges(edit: &FileEdit) -> Vec<Range<usize>> {
    let FileEdit::Change { splices, .. } = edit else {
        let whole_file = 0..usize::MAX;
        return vec![whole_file];
    };
    splices.iter().map(|splice| splice.range.start + 1..splice.range.end + 1).collect()
}
