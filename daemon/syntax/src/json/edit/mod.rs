//! Edits to JSON that leave every other byte as it is, and lay out what they add like its neighbours.
//!
//! They are splices rather than changes to a tree, so that many can be worked out from one parse, and so
//! that a value which moves keeps its spelling.

mod layout;
pub mod merge;
pub mod secrets;
pub mod strict;

use std::ops::Range;

use jsonc_parser::ast::{ObjectProp, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};

use self::layout::Layout;
pub use self::layout::New;
use crate::text::splice::{self, Splice};

/// Strict JSON, with all its values.
pub struct Document<'t> {
    text: &'t str,
    root: Value<'t>,
    layout: Layout<'t>,
}

/// One value of a document.
#[derive(Clone, Copy)]
pub struct Part<'d> {
    document: &'d Document<'d>,
    value: &'d Value<'d>,
}

impl<'t> Document<'t> {
    pub fn parse(text: &'t str) -> Option<Self> {
        // The parser that knows positions is lenient, and has no limit on depth.
        serde_json::from_str::<serde_json::Value>(text).ok()?;
        let root = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default()).ok()?.value?;
        Some(Self { text, root, layout: Layout::of(text) })
    }

    pub fn root(&self) -> Part<'_> {
        Part { document: self, value: &self.root }
    }

    /// The innermost value that has this byte.
    pub fn at(&self, offset: usize) -> Part<'_> {
        self.way_to(offset).last().unwrap_or(self.root())
    }

    fn way_to(&self, offset: usize) -> impl Iterator<Item = Part<'_>> {
        std::iter::successors(Some(self.root()), move |part| {
            part.child(part.position_of(offset)).filter(|child| child.range().contains(&offset))
        })
    }
}

/// `text` after the splices that `change` gives for its top value. Of two that touch, only the first is made.
pub fn edited(text: &str, change: impl FnOnce(Part) -> Option<Vec<Splice>>) -> Option<String> {
    let mut splices = change(Document::parse(text)?.root())?;
    splices.sort_by_key(|splice| splice.range.start);
    splices.dedup_by(|later, first| later.range.start < first.range.end || later.range.start == first.range.start);
    Some(splice::spliced(text, &splices))
}

impl<'d> Part<'d> {
    pub fn range(self) -> Range<usize> {
        self.value.start()..self.value.end()
    }

    /// As it is written.
    pub fn raw(self) -> &'d str {
        &self.document.text[self.range()]
    }

    pub fn value(self) -> serde_json::Value {
        serde_json::from_str(self.raw()).unwrap_or_default()
    }

    pub fn as_str(self) -> Option<&'d str> {
        self.value.as_string_lit().map(|string| &*string.value)
    }

    pub fn is_object(self) -> bool {
        self.value.as_object().is_some()
    }

    pub fn is_list(self) -> bool {
        self.value.as_array().is_some()
    }

    /// None unless it is a list.
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.value.as_array().into_iter().flat_map(|list| &list.elements).map(move |value| Self { value, ..self })
    }

    /// None unless it is an object.
    pub fn members(self) -> impl DoubleEndedIterator<Item = (&'d str, Self)> {
        self.properties().iter().map(move |member| (member.name.as_str(), Self { value: &member.value, ..self }))
    }

    /// The last duplicate wins.
    pub fn get(self, key: &str) -> Option<Self> {
        self.members().rfind(|(name, _)| *name == key).map(|(_, value)| value)
    }

    pub fn under(self, keys: &[&str]) -> Option<Self> {
        keys.iter().try_fold(self, |part, key| part.get(key))
    }

    /// Of a list or an object.
    pub fn child(self, position: usize) -> Option<Self> {
        let value = match self.value {
            Value::Array(list) => list.elements.get(position)?,
            _ => &self.properties().get(position)?.value,
        };
        Some(Self { value, ..self })
    }

    pub fn parent(self) -> Option<Self> {
        self.document.way_to(self.value.start()).take_while(|part| part.range() != self.range()).last()
    }

    /// The one that it stands under.
    pub fn key(self) -> Option<&'d str> {
        Some(self.property()?.name.as_str())
    }

    pub fn replaced_by(self, new: impl Into<New<'d>>) -> Splice {
        let new = new.into();
        let is_spread = self.raw().contains('\n') || self.starts_line() && !self.is_object() && !new.is_flat();
        Splice::new(self.range(), self.written(&new, is_spread))
    }

    pub fn renamed(self, key: &str) -> Option<Splice> {
        let name = &self.property()?.name;
        Some(Splice::new(name.start()..name.end(), layout::string(key)))
    }

    /// With its key and its comma.
    pub fn removed(self) -> Option<Splice> {
        let parent = self.parent()?;
        let position = parent.position_of(self.value.start());
        let range = match (position.checked_sub(1).and_then(|before| parent.child(before)), parent.child(position + 1))
        {
            (_, Some(next)) => self.start()..next.start(),
            (Some(before), None) => before.value.end()..self.value.end(),
            (None, None) => parent.value.start() + 1..parent.value.end() - 1,
        };
        Some(Splice::new(range, ""))
    }

    /// In its list, or with [`New::member`] in its object.
    pub fn preceded_by(self, new: New<'d>) -> Splice {
        Splice::new(self.start()..self.start(), self.beside(&new) + &self.separator())
    }

    pub fn followed_by(self, all: impl IntoIterator<Item = New<'d>>) -> Splice {
        let added: String = all.into_iter().map(|new| self.separator() + &self.beside(&new)).collect();
        Splice::new(self.value.end()..self.value.end(), added)
    }

    /// A list by items, or an object by members.
    pub fn extended(self, all: Vec<New<'d>>) -> Splice {
        let count = self.value.as_array().map_or(self.properties().len(), |list| list.elements.len());
        match count.checked_sub(1).and_then(|last| self.child(last)) {
            Some(last) => last.followed_by(all),
            None if self.is_list() => self.replaced_by(New::List(all)),
            None => Splice::new(self.range(), self.written(&New::Object(all), self.starts_line())),
        }
    }

    fn properties(self) -> &'d [ObjectProp<'d>] {
        self.value.as_object().map_or(&[], |object| &object.properties)
    }

    fn property(self) -> Option<&'d ObjectProp<'d>> {
        let parent = self.parent()?;
        parent.properties().get(parent.position_of(self.value.start()))
    }

    /// Of the first child that ends after the offset.
    fn position_of(self, offset: usize) -> usize {
        match self.value {
            Value::Array(list) => list.elements.partition_point(|item| item.end() <= offset),
            _ => self.properties().partition_point(|member| member.end() <= offset),
        }
    }

    /// Of its key, if it has one.
    fn start(self) -> usize {
        self.property().map_or(self.value.start(), Ranged::start)
    }

    /// A document that is all on one line stays so, unless it is empty.
    fn starts_line(self) -> bool {
        let before = self.document.text[..self.start()].trim_end_matches([' ', '\t']);
        before.ends_with('\n') || before.is_empty() && (self.child(0).is_none() || self.raw().contains('\n'))
    }

    /// Of the line that it starts on.
    pub fn indent(self) -> &'d str {
        let before = &self.document.text[..self.value.start()];
        layout::indent_of(&before[before.rfind('\n').map_or(0, |end| end + 1)..])
    }

    fn separator(self) -> String {
        if self.starts_line() { [",", self.document.layout.newline, self.indent()].concat() } else { ", ".to_owned() }
    }

    fn beside(self, new: &New) -> String {
        self.written(new, self.starts_line())
    }

    fn written(self, new: &New, is_spread: bool) -> String {
        self.document.layout.write(new, self.indent(), is_spread)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPREAD: &str = "{\r\n\t\"a\": [\r\n\t\t1.50\r\n\t],\r\n\t\"b\": {}\r\n}\r\n";

    #[test]
    fn what_is_added_is_laid_out_like_its_neighbours() {
        fn nest(top: Part) -> Option<Vec<Splice>> {
            Some(vec![top.get("b")?.extended(vec![New::member("c", top.get("a")?), New::member("d", "é")])])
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
        let document = Document::parse(text).unwrap();
        let part = document.at(text.find("\"x").unwrap());
        assert_eq!((part.as_str(), part.key()), (Some("x"), Some("b")));
        assert_eq!(part.parent().and_then(Part::parent).and_then(Part::key), Some("a"));
        assert!(Document::parse(&"[".repeat(100_000)).is_none());
    }
}
