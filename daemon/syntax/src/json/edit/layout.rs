//! Writing new JSON in the manner of a document.

use super::JsonCursor;
use crate::text::lines::line_end;

const USUAL_STEP: &str = "  ";

/// A value that is to be written into a document.
pub enum NewJson<'d> {
    /// A value from this document or another, which keeps its spelling.
    Moved(JsonCursor<'d>),
    /// A scalar as it is to be written.
    Literal(String),
    List(Vec<Self>),
    /// An object, whose parts are each a [`Self::Member`].
    Object(Vec<Self>),
    Member(String, Box<Self>),
}

impl<'d> NewJson<'d> {
    pub fn member(key: &str, value: impl Into<Self>) -> Self {
        Self::Member(key.to_owned(), Box::new(value.into()))
    }

    pub fn list(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    pub fn object(members: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::Object(members.into_iter().map(Into::into).collect())
    }

    /// Whether the value reads well on one line.
    pub(super) fn is_flat(&self) -> bool {
        match self {
            Self::Moved(part) => !part.is_list() && !part.is_object(),
            Self::Literal(_) => true,
            Self::List(items) => items.iter().all(Self::is_flat),
            Self::Object(_) | Self::Member(..) => false,
        }
    }
}

impl<'d> From<JsonCursor<'d>> for NewJson<'d> {
    fn from(part: JsonCursor<'d>) -> Self {
        Self::Moved(part)
    }
}

impl<'d> From<(&str, JsonCursor<'d>)> for NewJson<'d> {
    fn from((key, value): (&str, JsonCursor<'d>)) -> Self {
        Self::member(key, value)
    }
}

impl From<&str> for NewJson<'_> {
    fn from(text: &str) -> Self {
        Self::Literal(string(text))
    }
}

/// The line ends and indents that a document uses.
pub(super) struct Indentation<'t> {
    pub newline: &'static str,
    /// What one level adds to the indent.
    step: &'t str,
}

impl<'t> Indentation<'t> {
    pub fn detect(text: &'t str) -> Self {
        let mut indents = text.lines().filter(|line| !line.trim().is_empty()).map(leading_blanks);
        let outermost = indents.next().unwrap_or_default();
        let step = indents.find_map(|indent| indent.strip_prefix(outermost).filter(|step| !step.is_empty()));
        Self { newline: line_end(text), step: step.unwrap_or(USUAL_STEP) }
    }

    /// Writes a value for a line with that indent. A spread list or object has a line for each of its parts.
    pub fn write(&self, new: &NewJson, indent: &str, is_spread: bool) -> String {
        match new {
            NewJson::Moved(part) => self.reindented(*part, indent),
            NewJson::Literal(text) => text.clone(),
            NewJson::Member(key, value) => format!("{}: {}", string(key), self.write(value, indent, is_spread)),
            NewJson::List(items) => format!("[{}]", self.write_parts(items, indent, is_spread)),
            NewJson::Object(members) => format!("{{{}}}", self.write_parts(members, indent, is_spread)),
        }
    }

    /// Writes what stands between the brackets of a list or an object.
    fn write_parts(&self, parts: &[NewJson], indent: &str, is_spread: bool) -> String {
        if !is_spread || parts.is_empty() {
            let parts: Vec<_> = parts.iter().map(|part| self.write(part, indent, false)).collect();
            return parts.join(", ");
        }
        let inner = [indent, self.step].concat();
        let lines: Vec<_> =
            parts.iter().map(|part| [self.newline, &inner, &self.write(part, &inner, true)].concat()).collect();
        [&lines.join(","), self.newline, indent].concat()
    }

    fn reindented(&self, part: JsonCursor, indent: &str) -> String {
        let old_indent = part.indent();
        let old_step = part.document.indentation.step;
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

pub(super) fn leading_blanks(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub(super) fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
