//! Edits to JSON that leave every other byte as it is, and lay out what they add like its neighbours.
//!
//! They are splices rather than changes to a tree, so that many can be worked out from one parse, and so
//! that a value which moves keeps its spelling.

mod layout;
pub mod merge;
pub mod secrets;
pub mod strict;

use std::ops::Range;

use self::layout::Indentation;
pub use self::layout::NewJson;
use super::node::{JsonMember, JsonNode};
use super::parse::parse_value;
use crate::text::splice::{self, Splice};

/// A text of strict JSON and its tree, with no value withheld.
pub struct JsonDocument<'t> {
    text: &'t str,
    root: JsonNode,
    indentation: Indentation<'t>,
}

/// A [`JsonNode`] together with its document, so that it can find its parent and its text.
#[derive(Clone, Copy)]
pub struct JsonCursor<'d> {
    document: &'d JsonDocument<'d>,
    node: &'d JsonNode,
}

impl<'t> JsonDocument<'t> {
    pub fn parse(text: &'t str) -> Option<Self> {
        Some(Self { text, root: parse_value(text)?, indentation: Indentation::detect(text) })
    }

    pub fn root(&self) -> JsonCursor<'_> {
        JsonCursor { document: self, node: &self.root }
    }

    /// Returns the innermost value that holds this byte.
    pub fn at(&self, offset: usize) -> JsonCursor<'_> {
        let mut part = self.root();
        while let Some(child) = part.child_at(offset) {
            part = child;
        }
        part
    }
}

/// Returns `text` after the splices that `change` gives for its top value. Of two that touch, only the first is made.
pub fn edited(text: &str, change: impl FnOnce(JsonCursor) -> Option<Vec<Splice>>) -> Option<String> {
    let mut splices = change(JsonDocument::parse(text)?.root())?;
    splices.sort_by_key(|splice| splice.range.start);
    splices.dedup_by(|later, first| later.range.start < first.range.end || later.range.start == first.range.start);
    Some(splice::spliced(text, &splices))
}

/// Reading a value, and moving through the tree.
impl<'d> JsonCursor<'d> {
    pub fn node(self) -> &'d JsonNode {
        self.node
    }

    pub fn range(self) -> Range<usize> {
        self.node.bytes.clone()
    }

    /// Returns the value as it is written.
    pub fn raw(self) -> &'d str {
        &self.document.text[self.range()]
    }

    pub fn value(self) -> serde_json::Value {
        serde_json::from_str(self.raw()).unwrap_or_default()
    }

    pub fn as_str(self) -> Option<&'d str> {
        self.node.as_str()
    }

    pub fn is_object(self) -> bool {
        self.node.is_object()
    }

    pub fn is_list(self) -> bool {
        self.node.is_list()
    }

    /// Returns a list's items. Any other value has none.
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.node.as_list().unwrap_or_default().iter().map(move |node| Self { node, ..self })
    }

    /// Returns an object's members, duplicates included. Any other value has none.
    pub fn members(self) -> impl DoubleEndedIterator<Item = (&'d str, Self)> {
        self.node.members().iter().map(move |member| (&*member.key, Self { node: &member.node, ..self }))
    }

    /// Returns the value under a key. The last duplicate of a key wins.
    pub fn get(self, key: &str) -> Option<Self> {
        Some(Self { node: self.node.get(key)?, ..self })
    }

    pub fn under(self, keys: &[&str]) -> Option<Self> {
        keys.iter().try_fold(self, |part, key| part.get(key))
    }

    /// Returns the item of a list, or the value of an object's member, at this position.
    pub fn child(self, position: usize) -> Option<Self> {
        let node = match self.node.as_list() {
            Some(items) => items.get(position)?,
            None => &self.node.members().get(position)?.node,
        };
        Some(Self { node, ..self })
    }

    pub fn parent(self) -> Option<Self> {
        let mut parent = self.document.root();
        loop {
            let child = parent.child_at(self.node.bytes.start)?;
            if child.range() == self.range() {
                return Some(parent);
            }
            parent = child;
        }
    }

    /// Returns the key that the value stands under.
    pub fn key(self) -> Option<&'d str> {
        Some(&self.member()?.key)
    }

    /// Returns the indent of the line on which the value starts.
    pub fn indent(self) -> &'d str {
        let before = &self.document.text[..self.node.bytes.start];
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        layout::leading_blanks(&before[line_start..])
    }

    fn member(self) -> Option<&'d JsonMember> {
        let parent = self.parent()?;
        parent.node.members().get(parent.child_position(self.node.bytes.start))
    }

    fn child_at(self, offset: usize) -> Option<Self> {
        let child = self.child(self.child_position(offset))?;
        if child.range().contains(&offset) { Some(child) } else { None }
    }

    /// Returns the position of the first child that ends after the offset.
    fn child_position(self, offset: usize) -> usize {
        match self.node.as_list() {
            Some(items) => items.partition_point(|item| item.bytes.end <= offset),
            None => self.node.members().partition_point(|member| member.node.bytes.end <= offset),
        }
    }

    fn start_with_key(self) -> usize {
        self.member().map_or(self.node.bytes.start, |member| member.key_bytes.start)
    }
}

/// Changing a value.
impl<'d> JsonCursor<'d> {
    pub fn replaced_by(self, new: impl Into<NewJson<'d>>) -> Splice {
        let new = new.into();
        let is_spread = self.raw().contains('\n') || self.starts_line() && !self.is_object() && !new.is_flat();
        Splice::new(self.range(), self.written(&new, is_spread))
    }

    pub fn renamed(self, key: &str) -> Option<Splice> {
        Some(Splice::new(self.member()?.key_bytes.clone(), layout::string(key)))
    }

    /// Removes the value with its key and one comma.
    pub fn removed(self) -> Option<Splice> {
        let parent = self.parent()?;
        let position = parent.child_position(self.node.bytes.start);
        let range = if let Some(next) = parent.child(position + 1) {
            self.start_with_key()..next.start_with_key()
        } else if position > 0 {
            parent.child(position - 1)?.range().end..self.range().end
        } else {
            parent.range().start + 1..parent.range().end - 1
        };
        Some(Splice::new(range, ""))
    }

    /// Adds an item before this one in its list, or a [`NewJson::member`] in its object.
    pub fn preceded_by(self, new: NewJson<'d>) -> Splice {
        let start = self.start_with_key();
        Splice::new(start..start, self.written_as_sibling(&new) + &self.separator())
    }

    /// Adds items after this one in its list, or members in its object.
    pub fn followed_by(self, all: impl IntoIterator<Item = NewJson<'d>>) -> Splice {
        let added: String = all.into_iter().map(|new| self.separator() + &self.written_as_sibling(&new)).collect();
        Splice::new(self.range().end..self.range().end, added)
    }

    /// Adds items to the end of this list, or members to the end of this object.
    pub fn extended(self, all: Vec<NewJson<'d>>) -> Splice {
        let count = self.node.as_list().map_or(self.node.members().len(), <[JsonNode]>::len);
        match self.child(count.saturating_sub(1)) {
            Some(last) => last.followed_by(all),
            None if self.is_list() => self.replaced_by(NewJson::List(all)),
            None => Splice::new(self.range(), self.written(&NewJson::Object(all), self.starts_line())),
        }
    }

    /// Whether the value has a line of its own. A document that is all on one line stays so, unless it is empty.
    fn starts_line(self) -> bool {
        let before = self.document.text[..self.start_with_key()].trim_end_matches([' ', '\t']);
        if before.is_empty() {
            return self.child(0).is_none() || self.raw().contains('\n');
        }
        before.ends_with('\n')
    }

    fn separator(self) -> String {
        if self.starts_line() {
            [",", self.document.indentation.newline, self.indent()].concat()
        } else {
            ", ".to_owned()
        }
    }

    fn written_as_sibling(self, new: &NewJson) -> String {
        self.written(new, self.starts_line())
    }

    fn written(self, new: &NewJson, is_spread: bool) -> String {
        self.document.indentation.write(new, self.indent(), is_spread)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPREAD: &str = "{\r\n\t\"a\": [\r\n\t\t1.50\r\n\t],\r\n\t\"b\": {}\r\n}\r\n";

    #[test]
    fn what_is_added_is_laid_out_like_its_neighbours() {
        fn nest(top: JsonCursor) -> Option<Vec<Splice>> {
            Some(vec![top.get("b")?.extended(vec![NewJson::member("c", top.get("a")?), NewJson::member("d", "é")])])
        }
        let nested = "{\r\n\t\t\"c\": [\r\n\t\t\t1.50\r\n\t\t],\r\n\t\t\"d\": \"é\"\r\n\t}";
        assert_eq!(edited(SPREAD, nest).unwrap(), SPREAD.replace("{}", nested));
        assert_eq!(edited(r#"{"a": [1], "b": {}}"#, nest).unwrap(), r#"{"a": [1], "b": {"c": [1], "d": "é"}}"#);
    }

    #[test]
    fn a_member_goes_with_one_comma() {
        let without = |text, key| edited(text, |top| Some(vec![top.get(key)?.removed()?])).unwrap();
        assert_eq!(without(SPREAD, "a"), "{\r\n\t\"b\": {}\r\n}\r\n");
        assert_eq!(without(SPREAD, "b"), SPREAD.replace(",\r\n\t\"b\": {}", ""));
        assert_eq!(without("{ \"a\": 1 }", "a"), "{}");
    }

    #[test]
    fn a_value_is_found_by_its_offset_and_knows_its_place() {
        let text = r#"{"a": [1, {"b": "x"}], "c": 2}"#;
        let document = JsonDocument::parse(text).unwrap();
        let part = document.at(text.find("\"x").unwrap());
        assert_eq!((part.as_str(), part.key()), (Some("x"), Some("b")));
        assert_eq!(part.parent().and_then(JsonCursor::parent).and_then(JsonCursor::key), Some("a"));
        assert!(JsonDocument::parse(&"[".repeat(100_000)).is_none());
    }
}
