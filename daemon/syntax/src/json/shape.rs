//! The shapes that Claude Code demands of JSON values, and what doesn't fit them.

use std::fmt;

use serde_json::{Map, Value};

pub use super::node::Step;
use crate::names::Names;

/// One file can hold any number of bad values, and no more than this are reported.
const MAX_MISFITS: usize = 1000;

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
    Object(&'static [Field]),
    /// An object whose fields depend on the word under one key.
    Tagged(&'static str, &'static [(&'static str, &'static [Field])]),
    Either(&'static [Shape]),
    All(&'static [Shape]),
    /// A value of the inner shape that also passes the test.
    Checked(fn(&Value) -> bool, &'static str, &'static Shape),
    /// The inner shape applies only to values that pass the test. Any other value is ignored.
    Only(fn(&Value) -> bool, &'static Shape),
}

/// The keys of an object that share one shape.
pub struct Field {
    keys: Names,
    shape: &'static Shape,
    is_required: bool,
}

pub const fn optional(keys: &'static str, shape: &'static Shape) -> Field {
    Field { keys: Names(keys), shape, is_required: false }
}

pub const fn required(keys: &'static str, shape: &'static Shape) -> Field {
    Field { keys: Names(keys), shape, is_required: true }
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
pub struct Misfit {
    /// The way to the value, from the top of the document.
    pub way: Vec<Step>,
    pub flaw: Flaw,
}

/// What is wrong, with the form that is wanted. It never holds the value, which may be a secret.
#[derive(Debug, Clone, PartialEq, Hash)]
pub enum Flaw {
    Wrong(String),
    Missing(String),
    /// A hook that is not directly under `hooks`.
    Stray,
}

impl Misfit {
    /// Returns the way to the value, written as in `hooks.PreToolUse[0].matcher`.
    pub fn key(&self) -> String {
        let written = self.way.iter().map(|step| match step {
            Step::Key(key) => format!(".{key}"),
            Step::Item(index) => format!("[{index}]"),
        });
        let key: String = written.collect();
        key.strip_prefix('.').unwrap_or(&key).to_owned()
    }
}

impl Shape {
    pub fn misfits(&self, value: &Value) -> Vec<Misfit> {
        let mut walk = Walk::default();
        walk.check(self, value);
        walk.misfits
    }

    /// Whether the value has this shape at its top, without a look inside lists and objects.
    fn admits(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Null, Value::Null) | (Self::Bool, Value::Bool(_)) | (Self::List(_), Value::Array(_)) => true,
            (Self::Map(_) | Self::Object(_) | Self::Tagged(..), Value::Object(_)) => true,
            (Self::Number(fits, _), Value::Number(number)) => number.as_f64().is_some_and(fits),
            (Self::Text(fits, _), Value::String(text)) => fits(text),
            (Self::OneOf(words), Value::String(text)) => words.contains(text),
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
            Self::Object(fields) => {
                let keys = fields.iter().filter(|field| field.is_required).flat_map(|field| field.keys.iter());
                let keys: Vec<_> = keys.map(|key| format!(r#""{key}": …"#)).collect();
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
pub struct Walk {
    pub way: Vec<Step>,
    pub misfits: Vec<Misfit>,
}

impl Walk {
    pub fn check(&mut self, shape: &Shape, value: &Value) {
        if !shape.admits(value) {
            return self.note(Flaw::Wrong(shape.to_string()));
        }
        match (shape, value) {
            (Shape::List(inner) | Shape::Map(inner), _) => self.each_in(value, |walk, item| walk.check(inner, item)),
            (Shape::Object(fields), Value::Object(entries)) => self.check_fields(fields, entries),
            (Shape::Tagged(tag, kinds), Value::Object(entries)) => {
                let word = entries.get(*tag);
                match kinds.iter().find(|(kind, _)| word.is_some_and(|word| word == kind)) {
                    Some((_, fields)) => self.check_fields(fields, entries),
                    None => {
                        let flaw = if word.is_some() { Flaw::Wrong } else { Flaw::Missing };
                        self.under(tag, |walk| walk.note(flaw(quoted(kinds.iter().map(|(kind, _)| *kind)))));
                    }
                }
            }
            (Shape::Either(shapes), _) => {
                if let Some(shape) = shapes.iter().find(|shape| shape.admits(value)) {
                    self.check(shape, value);
                }
            }
            (Shape::All(shapes), _) => shapes.iter().for_each(|shape| self.check(shape, value)),
            (Shape::Checked(.., shape), _) => self.check(shape, value),
            (Shape::Only(applies, shape), _) if applies(value) => self.check(shape, value),
            _ => {}
        }
    }

    fn check_fields(&mut self, fields: &[Field], entries: &Map<String, Value>) {
        for Field { keys, shape, is_required } in fields {
            for key in keys.iter() {
                match entries.get(key) {
                    Some(value) => self.under(key, |walk| walk.check(shape, value)),
                    None if *is_required => self.under(key, |walk| walk.note(Flaw::Missing(shape.to_string()))),
                    None => {}
                }
            }
        }
    }

    /// Visits the items of a list or the values of an object.
    pub fn each_in(&mut self, value: &Value, mut visit: impl FnMut(&mut Self, &Value)) {
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            self.way.push(Step::Item(index));
            visit(self, item);
            self.way.pop();
        }
        for (key, item) in value.as_object().into_iter().flatten() {
            self.under(key, |walk| visit(walk, item));
        }
    }

    fn under(&mut self, key: &str, work: impl FnOnce(&mut Self)) {
        self.way.push(Step::Key(key.to_owned()));
        work(self);
        self.way.pop();
    }

    pub fn note(&mut self, flaw: Flaw) {
        if self.misfits.len() < MAX_MISFITS {
            self.misfits.push(Misfit { way: self.way.clone(), flaw });
        }
    }
}
