//! Making one fix of many.
//!
//! A reply holds each fix's whole file twice, so thousands of separate fixes of one file would make it quadratic.

use super::claims::{ClaimedText, Spacing};
use super::file_edit::FileEdit;
use super::proposed::Fix;

/// The most fixes of one kind and file that are offered one by one.
pub(crate) const MAX_SEPARATE: usize = 8;

/// The items that become one fix.
pub(crate) enum FixGroup<T> {
    Single(T),
    /// `key` stands for all the members in the fix's id.
    Joined {
        key: &'static str,
        members: Vec<T>,
    },
}

/// Leaves few items single and joins many. Items in doubt come last, and are never joined with the safe ones.
pub(crate) fn group<T>(items: Vec<T>, has_doubts: impl Fn(&T) -> bool) -> Vec<FixGroup<T>> {
    let (doubted, safe): (Vec<_>, Vec<_>) = items.into_iter().partition(has_doubts);
    let mut groups = Vec::new();
    for (key, members) in [("all", safe), ("all-in-doubt", doubted)] {
        if members.len() > MAX_SEPARATE {
            groups.push(FixGroup::Joined { key, members });
        } else {
            groups.extend(members.into_iter().map(FixGroup::Single));
        }
    }
    groups
}

/// Joins the fixes of one file as [`group`] says. The key of a joined fix starts with `file`, and `title` is given
/// the number of its members.
pub(crate) fn join_if_many(fixes: Vec<Fix>, file: &str, spacing: Spacing, title: impl Fn(usize) -> String) -> Vec<Fix> {
    let mut result = Vec::new();
    for group in group(fixes, |fix| !fix.doubts.is_empty()) {
        match group {
            FixGroup::Single(fix) => result.push(fix),
            FixGroup::Joined { key, members } => {
                let title = title(members.len());
                if let Some(joined) = join(members, spacing) {
                    result.push(Fix { key: format!("{file}:{key}"), title, ..joined });
                }
            }
        }
    }
    result
}

/// Returns one fix that makes these changes to one file, under the key and title of the first.
///
/// A fix that collides with an earlier one is left out. Its rule finds it again once the others have been made.
pub(super) fn join(fixes: Vec<Fix>, spacing: Spacing) -> Option<Fix> {
    let first = fixes.first()?;
    let mut joined = Fix::new(&first.key, first.title.clone(), []);
    let mut claimed = ClaimedText::default();
    let mut edits = Vec::new();
    for fix in fixes {
        if claimed.try_claim(&fix.edits, spacing) {
            edits.extend(fix.edits);
            joined.relies_on.extend(fix.relies_on);
            joined.doubts.extend(fix.doubts);
            joined.is_by_hand_only |= fix.is_by_hand_only;
        }
    }
    joined.relies_on.sort();
    joined.relies_on.dedup();
    joined.edits.push(FileEdit::joined(&edits.iter().collect::<Vec<_>>())?);
    Some(joined)
}

#[cfg(test)]
mod tests {
    use std::ops::Range;
    use std::rc::Rc;

    use ctxc_project::claude::LATEST;
    use ctxc_project::fs::Found;
    use ctxc_syntax::text::splice::Splice;

    use super::*;
    use crate::fix::FileText;

    fn removing(range: Range<usize>) -> Fix {
        let text = Rc::new(FileText::new("0123456789abcdefghij".to_owned(), &LATEST));
        let edit = FileEdit::change(Found::real_file("/a.md".into()), text, vec![Splice::new(range.clone(), "")]);
        Fix::new(range.start, String::new(), [edit.unwrap()])
    }

    #[test]
    fn a_fix_that_collides_with_an_earlier_one_is_left_out_and_the_others_are_made() {
        let after = |spacing| {
            let fixes = vec![removing(0..2), removing(1..3), removing(2..4), removing(6..20)];
            join(fixes, spacing).unwrap().edits[0].after().unwrap()
        };
        assert_eq!(after(Spacing::MayTouch), "45");
        assert_eq!(after(Spacing::Apart), "2345");
    }

    #[test]
    fn many_safe_fixes_become_one_without_those_in_doubt() {
        let mut fixes = vec![removing(19..20).doubt("Unsure.")];
        fixes.extend((0..=MAX_SEPARATE).map(|start| removing(start..start + 1)));
        let fixes = join_if_many(fixes, "a.md", Spacing::MayTouch, |count| format!("Make {count}"));
        let labels: Vec<_> = fixes.iter().map(|fix| (&*fix.key, &*fix.title, fix.doubts.len())).collect();
        assert_eq!(labels, [("a.md:all", "Make 9", 0), ("19", "", 1)]);
    }
}
