//! Writing new JSON in the manner of a document.

use super::Part;
use crate::text::lines::line_end;

const USUAL_STEP: &str = "  ";

pub enum New<'d> {
    /// From this document or another.
    Moved(Part<'d>),
    /// A scalar as it is to be written.
    Literal(String),
    List(Vec<Self>),
    /// Of members.
    Object(Vec<Self>),
    Member(String, Box<Self>),
}

impl<'d> New<'d> {
    pub fn member(key: &str, value: impl Into<Self>) -> Self {
        Self::Member(key.to_owned(), Box::new(value.into()))
    }

    pub fn list(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    pub fn object(members: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::Object(members.into_iter().map(Into::into).collect())
    }

    /// Whether it reads well on one line.
    pub(super) fn is_flat(&self) -> bool {
        match self {
            Self::Moved(part) => !part.is_list() && !part.is_object(),
            Self::Literal(_) => true,
            Self::List(items) => items.iter().all(Self::is_flat),
            Self::Object(_) | Self::Member(..) => false,
        }
    }
}

impl<'d> From<Part<'d>> for New<'d> {
    fn from(part: Part<'d>) -> Self {
        Self::Moved(part)
    }
}

impl<'d> From<(&str, Part<'d>)> for New<'d> {
    fn from((key, value): (&str, Part<'d>)) -> Self {
        Self::member(key, value)
    }
}

impl From<&str> for New<'_> {
    fn from(text: &str) -> Self {
        Self::Literal(string(text))
    }
}

pub(super) struct Layout<'t> {
    pub newline: &'static str,
    /// What one level adds to the indent.
    step: &'t str,
}

impl<'t> Layout<'t> {
    pub fn of(text: &'t str) -> Self {
        let mut indents = text.lines().filter(|line| !line.trim().is_empty()).map(indent_of);
        let outermost = indents.next().unwrap_or_default();
        let step = indents.find_map(|indent| indent.strip_prefix(outermost).filter(|step| !step.is_empty()));
        Self { newline: line_end(text), step: step.unwrap_or(USUAL_STEP) }
    }

    /// For a line with that indent. A spread list or object has a line for each of its parts.
    pub fn write(&self, new: &New, indent: &str, is_spread: bool) -> String {
        let (parts, [open, close]) = match new {
            New::Moved(part) => return self.reindented(*part, indent),
            New::Literal(text) => return text.clone(),
            New::Member(key, value) => return format!("{}: {}", string(key), self.write(value, indent, is_spread)),
            New::List(items) => (items, ["[", "]"]),
            New::Object(members) => (members, ["{", "}"]),
        };
        if !is_spread || parts.is_empty() {
            let parts: Vec<_> = parts.iter().map(|part| self.write(part, indent, false)).collect();
            return [open, &parts.join(", "), close].concat();
        }
        let inner = [indent, self.step].concat();
        let lines: Vec<_> =
            parts.iter().map(|part| [self.newline, &inner, &self.write(part, &inner, true)].concat()).collect();
        [open, &lines.join(","), self.newline, indent, close].concat()
    }

    fn reindented(&self, part: Part, indent: &str) -> String {
        let (old_indent, old_step) = (part.indent(), part.document.layout.step);
        let mut lines = part.raw().lines();
        let mut moved = lines.next().unwrap_or_default().to_owned();
        for line in lines {
            let line = line.strip_prefix(old_indent).unwrap_or(line);
            let rest = line.trim_start_matches(old_step);
            let steps = self.step.repeat((line.len() - rest.len()) / old_step.len());
            moved.extend([self.newline, [indent, &steps, rest].concat().trim_end()]);
        }
        moved
    }
}

pub(super) fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub(super) fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
