//! A field of frontmatter as a JSON value, so that one reader serves both.
//!
//! The YAML parser gives no positions, so each key and item is looked for in the field's text.

use super::{Node, Value};
use crate::frontmatter::Frontmatter;
use crate::yaml;

impl Node {
    pub fn of_field(frontmatter: &Frontmatter, name: &str) -> Option<Self> {
        let value = frontmatter.get(name)?;
        // With lone CRs for line ends, or between braces, a field has no line of its own.
        let Some(key) = frontmatter.key(name) else { return Some(Field { text: "", offset: 0 }.node(value, 0, 0).0) };
        let field = Field { text: key.text.as_deref().unwrap_or_default(), offset: key.bytes.start };
        Some(field.node(value, 0, name.len()).0)
    }
}

struct Field<'a> {
    text: &'a str,
    /// In the file.
    offset: usize,
}

impl Field<'_> {
    /// The node at `start`, whose parts come after `from`, and where the last of them was found.
    fn node(&self, yaml: &yaml::Value, start: usize, from: usize) -> (Node, usize) {
        let mut end = from;
        let value = match yaml {
            yaml::Value::Null => Value::Null,
            yaml::Value::Literal(text) => text.parse().map_or_else(|_| Value::Number(text.clone()), Value::Bool),
            yaml::Value::String(text) => Value::String(text.clone()),
            yaml::Value::List(items) => Value::List(items.iter().map(|item| self.item(item, &mut end)).collect()),
            yaml::Value::Map(entries) => {
                let entry = |(key, value): (&String, &yaml::Value)| {
                    let (at, after) = self.find_key(key, from);
                    let (node, its_end) = self.node(value, at, after);
                    end = end.max(its_end);
                    (key.clone(), node)
                };
                Value::Object(entries.iter().map(entry).collect())
            }
        };
        (Node { bytes: self.offset + start..self.offset + start, value }, end)
    }

    fn item(&self, yaml: &yaml::Value, cursor: &mut usize) -> Node {
        let (start, after) = match yaml {
            yaml::Value::Map(entries) => {
                let keys = entries.keys().map(|key| self.find_key(key, *cursor).0);
                (keys.min().unwrap_or(*cursor), *cursor)
            }
            scalar => self.find(scalar.as_scalar().unwrap_or_default(), *cursor),
        };
        let (node, end) = self.node(yaml, start, after);
        *cursor = end;
        node
    }

    fn find_key(&self, key: &str, from: usize) -> (usize, usize) {
        let forms = [format!("{key}:"), format!("{key}\":")].map(|form| self.find(&form, from));
        forms.into_iter().filter(|(start, end)| start < end).min().unwrap_or((from, from))
    }

    /// Its start and end, or else `from`.
    fn find(&self, wanted: &str, from: usize) -> (usize, usize) {
        let found = self.text.get(from..).and_then(|rest| rest.find(wanted));
        found.map_or((from, from), |at| (from + at, from + at + wanted.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::source::Source;

    #[test]
    fn each_value_knows_its_line() {
        let text = "---\nname: a\nhooks:\n  Stop:\n    - matcher: a\n      hooks: []\n    - hooks: []\n      matcher: b\n---\n";
        let source = Source::decode(text.as_bytes());
        let hooks = Node::of_field(&Frontmatter::parse(&source), "hooks").unwrap();
        let (event, line) = (hooks.get("Stop").unwrap(), |node: &Node| source.line_at(node.bytes.start));
        let groups = event.one_or_many().iter().map(|group| (line(group), line(group.get("matcher").unwrap())));
        assert_eq!((line(&hooks), line(event), groups.collect()), (3, 4, vec![(5, 5), (7, 8)]));
    }

    #[test]
    fn a_field_without_a_line_of_its_own_is_read_too() {
        for text in ["---\nname: a\rhooks:\r  Stop: [a]\r---\r", "---\n{hooks: {Stop: [a]}}\n---\n"] {
            let hooks = Node::of_field(&Frontmatter::parse(&Source::decode(text.as_bytes())), "hooks").unwrap();
            assert_eq!(hooks.outline(), serde_json::json!({"Stop": ["a"]}), "{text:?}");
        }
    }
}
