//! The shapes that Claude Code demands of JSON values, and what doesn't fit them.

use std::fmt;
use std::hash::{Hash, Hasher};

pub use super::node::JsonStep;
use super::node::{JsonNode, NodeValue};
use crate::names::Names;

/// One file can hold any number of bad values, and no more than this are reported.
const MAX_BAD_VALUES: usize = 1000;

pub enum Shape {
    Null,
    Bool,
    /// A number that passes the test. The text describes such a number in a message.
    Number(fn(f64) -> bool, &'static str),
    Text(fn(&str) -> bool, &'static str),
    OneOf(Names),
    List(&'static Shape),
    /// An object with any keys, whose values all have one shape.
    Map(&'static Shape),
    /// An object with these fields. Other keys are allowed.
    Object(&'static [ShapeField]),
    /// An object whose fields depend on the word under one key.
    Tagged(&'static str, FieldsByTag),
    Either(&'static [Shape]),
    All(&'static [Shape]),
    /// A value of the inner shape that also passes the test.
    Checked(fn(&JsonNode) -> bool, &'static str, &'static Shape),
    /// The inner shape applies only to values that pass the test. Any other value is ignored.
    Only(fn(&JsonNode) -> bool, &'static Shape),
}

/// Each word that can stand under the tag of a [`Shape::Tagged`], with the fields of such an object.
pub type FieldsByTag = &'static [(&'static str, &'static [ShapeField])];

/// The keys of an object that share one shape.
pub struct ShapeField {
    keys: Names,
    shape: &'static Shape,
    is_required: bool,
}

pub const fn optional(keys: &'static str, shape: &'static Shape) -> ShapeField {
    ShapeField { keys: Names(keys), shape, is_required: false }
}

pub const fn required(keys: &'static str, shape: &'static Shape) -> ShapeField {
    ShapeField { keys: Names(keys), shape, is_required: true }
}

pub const fn one_of(words: &'static str) -> Shape {
    Shape::OneOf(Names(words))
}

pub const TEXT: Shape = Shape::Text(|_| true, r#""…""#);
pub const TEXTS: Shape = Shape::List(&TEXT);
pub const URL: Shape = Shape::Text(|text| text.contains(':'), r#""https://…""#);
pub const NUMBER: Shape = Shape::Number(|_| true, "123");
pub const OBJECT: Shape = Shape::Object(&[]);

#[derive(Debug, Clone, PartialEq, Hash)]
pub struct BadValue {
    /// The way to the value, from the top of the document.
    pub way: Vec<JsonStep>,
    pub flaw: Flaw,
}

/// What is wrong, with the form that is wanted. It never holds the value, which may be a secret.
#[derive(Debug, Clone, PartialEq, Hash)]
pub enum Flaw {
    Wrong(WantedShape),
    Missing(WantedShape),
    /// A hook that is not directly under `hooks`.
    Stray,
}

/// What should stand in the place of a wrong or missing value.
#[derive(Clone, Copy)]
pub enum WantedShape {
    Value(&'static Shape),
    /// One of the words that can be an object's tag.
    Tag(FieldsByTag),
}

impl WantedShape {
    /// Returns the shapes that the value may have, apart from null.
    pub fn alternatives(self) -> Vec<&'static Shape> {
        match self {
            Self::Value(shape) => shape.alternatives(),
            Self::Tag(_) => Vec::new(),
        }
    }

    /// Returns the fixed words that the value may be.
    pub fn words(self) -> Vec<&'static str> {
        if let Self::Tag(kinds) = self {
            return kinds.iter().map(|(word, _)| *word).collect();
        }
        let mut words = Vec::new();
        for shape in self.alternatives() {
            if let Shape::OneOf(names) = shape {
                words.extend(names.iter());
            }
        }
        words
    }
}

impl fmt::Display for WantedShape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Value(shape) => shape.fmt(out),
            Self::Tag(_) => out.write_str(&quoted(self.words().into_iter())),
        }
    }
}

// A shape holds functions, which can't be shown, compared or hashed, so its notation stands in for it.
impl fmt::Debug for WantedShape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl PartialEq for WantedShape {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Hash for WantedShape {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.to_string().hash(state);
    }
}

impl BadValue {
    /// Returns the way to the value, written as in `hooks.PreToolUse[0].matcher`.
    pub fn key(&self) -> String {
        let written = self.way.iter().map(|step| match step {
            JsonStep::Key(key) => format!(".{key}"),
            JsonStep::Item(index) => format!("[{index}]"),
        });
        let key: String = written.collect();
        key.strip_prefix('.').unwrap_or(&key).to_owned()
    }
}

impl Shape {
    pub fn bad_values(&'static self, value: &JsonNode) -> Vec<BadValue> {
        let mut walk = ShapeCheck::default();
        walk.check(self, value);
        walk.bad_values
    }

    /// Returns the plain shapes that a value of this shape may have at its top, apart from null.
    pub fn alternatives(&'static self) -> Vec<&'static Self> {
        match self {
            Self::Null => Vec::new(),
            Self::Either(shapes) => shapes.iter().flat_map(Self::alternatives).collect(),
            Self::All([shape, ..]) => shape.alternatives(),
            Self::Only(_, shape) => shape.alternatives(),
            _ => vec![self],
        }
    }

    /// Returns the keys that an object of this shape must have.
    pub fn required_keys(&self) -> Vec<&'static str> {
        let Self::Object(fields) = self else { return Vec::new() };
        fields.iter().filter(|field| field.is_required).flat_map(|field| field.keys.iter()).collect()
    }

    /// Whether the value has this shape at its top, without a look inside lists and objects. Of a withheld value, only
    /// the type is known.
    fn admits(&self, value: &JsonNode) -> bool {
        match (self, &value.value) {
            (Self::Null, NodeValue::Null)
            | (Self::Bool, NodeValue::Bool(_))
            | (Self::List(_), NodeValue::List(_))
            | (Self::Map(_) | Self::Object(_) | Self::Tagged(..), NodeValue::Object(_))
            | (Self::Number(..), NodeValue::WithheldNumber)
            | (Self::Text(..) | Self::OneOf(_), NodeValue::WithheldString) => true,
            (Self::Number(fits, _), NodeValue::Number(number)) => {
                number.parse().is_ok_and(|number: f64| number.is_finite() && fits(number))
            }
            (Self::Text(fits, _), NodeValue::String(text)) => fits(text),
            (Self::OneOf(words), NodeValue::String(text)) => words.contains(text),
            (Self::Either(shapes), _) => shapes.iter().any(|shape| shape.admits(value)),
            (Self::All(shapes), _) => shapes.iter().all(|shape| shape.admits(value)),
            (Self::Checked(fits, _, shape), _) => fits(value) && shape.admits(value),
            (Self::Only(applies, shape), _) => !applies(value) || shape.admits(value),
            _ => false,
        }
    }
}

/// A shape is shown in JSON's own notation, which needs no translation.
impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null => out.write_str("null"),
            Self::Bool => out.write_str("true | false"),
            Self::Number(_, form) | Self::Text(_, form) | Self::Checked(_, form, _) => out.write_str(form),
            Self::OneOf(words) => out.write_str(&quoted(words.iter())),
            Self::List(item) => write!(out, "[{item}]"),
            Self::Map(value) => write!(out, r#"{{"…": {value}}}"#),
            Self::Tagged(tag, _) => write!(out, r#"{{"{tag}": …}}"#),
            Self::Only(_, shape) => shape.fmt(out),
            Self::All(shapes) => shapes.iter().take(1).try_for_each(|shape| shape.fmt(out)),
            Self::Object(_) => {
                let keys: Vec<_> = self.required_keys().iter().map(|key| format!(r#""{key}": …"#)).collect();
                write!(out, "{{{}}}", if keys.is_empty() { "…".to_owned() } else { keys.join(", ") })
            }
            Self::Either(shapes) => {
                let useful = shapes.iter().filter(|shape| !matches!(shape, Self::Null));
                out.write_str(&useful.map(Self::to_string).collect::<Vec<_>>().join(" | "))
            }
        }
    }
}

fn quoted<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.map(|word| format!("\"{word}\"")).collect::<Vec<_>>().join(" | ")
}

/// A check in progress, with the way to the value that it has reached.
#[derive(Default)]
pub struct ShapeCheck {
    pub way: Vec<JsonStep>,
    pub bad_values: Vec<BadValue>,
}

impl ShapeCheck {
    pub fn check(&mut self, shape: &'static Shape, value: &JsonNode) {
        if !shape.admits(value) {
            self.note(Flaw::Wrong(WantedShape::Value(shape)));
            return;
        }
        match shape {
            Shape::List(inner) | Shape::Map(inner) => self.each_in(value, |walk, item| walk.check(inner, item)),
            Shape::Object(fields) => self.check_fields(fields, value),
            Shape::Tagged(tag, kinds) => self.check_tagged(tag, kinds, value),
            Shape::Either(shapes) => {
                if let Some(shape) = shapes.iter().find(|shape| shape.admits(value)) {
                    self.check(shape, value);
                }
            }
            Shape::All(shapes) => {
                for shape in *shapes {
                    self.check(shape, value);
                }
            }
            Shape::Checked(.., shape) => self.check(shape, value),
            Shape::Only(applies, shape) if applies(value) => self.check(shape, value),
            _ => {}
        }
    }

    fn check_tagged(&mut self, tag: &str, kinds: FieldsByTag, object: &JsonNode) {
        let Some(word) = object.get(tag) else {
            self.under(tag, |walk| walk.note(Flaw::Missing(WantedShape::Tag(kinds))));
            return;
        };
        match kinds.iter().find(|(kind, _)| word.as_str() == Some(kind)) {
            Some((_, fields)) => self.check_fields(fields, object),
            None => self.under(tag, |walk| walk.note(Flaw::Wrong(WantedShape::Tag(kinds)))),
        }
    }

    fn check_fields(&mut self, fields: &[ShapeField], object: &JsonNode) {
        for ShapeField { keys, shape, is_required } in fields {
            for key in keys.iter() {
                match object.get(key) {
                    Some(value) => self.under(key, |walk| walk.check(shape, value)),
                    None if *is_required => self.under(key, |walk| walk.note(Flaw::Missing(WantedShape::Value(shape)))),
                    None => {}
                }
            }
        }
    }

    /// Visits the items of a list or the values of an object, in the order of the file.
    pub fn each_in(&mut self, value: &JsonNode, mut visit: impl FnMut(&mut Self, &JsonNode)) {
        for (index, item) in value.as_list().unwrap_or_default().iter().enumerate() {
            self.way.push(JsonStep::Item(index));
            visit(self, item);
            self.way.pop();
        }
        for (key, item) in value.entries() {
            self.under(key, |walk| visit(walk, item));
        }
    }

    fn under(&mut self, key: &str, work: impl FnOnce(&mut Self)) {
        self.way.push(JsonStep::Key(key.to_owned()));
        work(self);
        self.way.pop();
    }

    pub fn note(&mut self, flaw: Flaw) {
        if self.bad_values.len() < MAX_BAD_VALUES {
            self.bad_values.push(BadValue { way: self.way.clone(), flaw });
        }
    }
}
