//! Putting a value where another may already stand, so that nothing of either is lost.

use rustc_hash::FxHashSet;

use super::{JsonCursor, NewJson, edited};
use crate::text::splice::Splice;

/// How two objects with a key in common become one.
#[derive(Clone, Copy, PartialEq)]
pub enum MergeDepth {
    /// Lists add up and objects merge, as between settings files.
    All,
    /// The value under each key is kept whole, as a server is.
    Top,
}

/// Returns `text` with `value` under `keys`, or `None` if something else stands there.
pub fn merged(text: &str, keys: &[&str], value: JsonCursor, depth: MergeDepth) -> Option<String> {
    let filled = format!("{{}}{}", if text.is_empty() { "\n" } else { text });
    edited(if text.trim().is_empty() { &filled } else { text }, |top| put(top, keys, value, depth))
}

/// Returns `text` with the value under `from` moved to `to`.
pub fn moved(text: &str, from: &[&str], to: &[&str]) -> Option<String> {
    let document = super::JsonDocument::parse(text)?;
    let value = document.root().under(from)?;
    // The value is added before it is removed, so that it keeps its layout even if it was all that the file held.
    let with_both = merged(text, to, value, MergeDepth::All)?;
    edited(&with_both, |top| Some(vec![top.under(from)?.removed()?]))
}

fn put<'d>(place: JsonCursor<'d>, keys: &[&str], value: JsonCursor<'d>, depth: MergeDepth) -> Option<Vec<Splice>> {
    let [key, inner @ ..] = keys else { return joined(place, value, depth) };
    if let Some(next) = place.get(key) {
        return put(next, inner, value, depth);
    }
    let nested =
        inner.iter().rfold(NewJson::Moved(value), |value, key| NewJson::Object(vec![NewJson::member(key, value)]));
    if !place.is_object() {
        return None;
    }
    Some(vec![place.extended(vec![NewJson::member(key, nested)])])
}

/// Returns the splices that add `new` to `old`, or `None` if the two disagree.
pub fn joined<'d>(old: JsonCursor<'d>, new: JsonCursor<'d>, depth: MergeDepth) -> Option<Vec<Splice>> {
    let mut splices = Vec::new();
    let mut added = Vec::new();
    if old.is_list() && new.is_list() {
        let known: FxHashSet<_> = old.items().map(JsonCursor::value).collect();
        added.extend(new.items().filter(|item| !known.contains(&item.value())).map(NewJson::Moved));
    } else if old.is_object() && new.is_object() {
        let mut seen = FxHashSet::default();
        for (key, value) in new.members() {
            match old.get(key) {
                // Only the last duplicate of a key counts, and the other would be lost or would start to count.
                _ if !seen.insert(key) => return None,
                None => added.push(NewJson::member(key, value)),
                Some(same) if same.value() == value.value() => {}
                Some(_) if depth == MergeDepth::Top => return None,
                Some(other) => splices.extend(joined(other, value, depth)?),
            }
        }
    } else if old.value() != new.value() {
        return None;
    }
    if !added.is_empty() {
        splices.push(old.extended(added));
    }
    Some(splices)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::edit::JsonDocument;

    #[test]
    fn lists_add_up_and_a_disagreement_is_refused() {
        let merge =
            |new, depth| merged(r#"{"s": {"a": [1], "b": 1}}"#, &["s"], JsonDocument::parse(new)?.root(), depth);
        assert_eq!(
            merge(r#"{"a": [1, 2], "c": 3}"#, MergeDepth::All).unwrap(),
            r#"{"s": {"a": [1, 2], "b": 1, "c": 3}}"#
        );
        assert_eq!(merge(r#"{"a": [2]}"#, MergeDepth::Top), None);
        assert_eq!(merge(r#"{"a": [2], "a": [3]}"#, MergeDepth::All), None);
        assert_eq!(merge(r#"{"b": 2}"#, MergeDepth::All), None);
    }

    #[test]
    fn a_value_takes_on_the_indent_and_line_ends_of_its_new_file() {
        let value = JsonDocument::parse("[\n    [\n        1\n    ]\n]").unwrap();
        let merged = merged("{\r\n\t\"a\": 1\r\n}", &["b"], value.root(), MergeDepth::All).unwrap();
        assert_eq!(merged, "{\r\n\t\"a\": 1,\r\n\t\"b\": [\r\n\t\t[\r\n\t\t\t1\r\n\t\t]\r\n\t]\r\n}");
    }
}
