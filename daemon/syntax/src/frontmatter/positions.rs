//! Where each key and value of frontmatter stands in its file.
//!
//! The values come from serde_yaml, which judges validity and keeps the limits, but gives no positions. So readable
//! YAML is parsed a second time, by saphyr-parser, when a position is first asked for.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use saphyr_parser::{Event, Parser, ScalarStyle, Span, StrInput};
use serde::{Deserialize, Serialize};

use super::block::leading_key;
use super::lists::split_patterns;
use super::reading::{Strictness, TAB_REPLACEMENT, is_tolerated_control, value_to_quote};

/// The YAML of readable frontmatter.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct YamlText {
    /// The file from its start to the end of the YAML, so that offsets are those of the file.
    text: Box<str>,
    start: usize,
    strictness: Strictness,
    #[serde(skip)]
    root: OnceLock<YamlNode>,
}

#[derive(Debug, Clone)]
pub(crate) enum YamlNode {
    Scalar(YamlScalar),
    /// An alias, whose parts stand elsewhere, or a value that the parser has refused.
    Opaque {
        start: usize,
    },
    List {
        start: usize,
        items: Vec<YamlNode>,
    },
    /// The last duplicate of a key wins.
    Map {
        start: usize,
        entries: BTreeMap<String, YamlEntry>,
    },
}

#[derive(Debug, Clone)]
pub(crate) struct YamlScalar {
    pub text: String,
    /// The bytes in the file, with any quotes.
    pub bytes: Range<usize>,
    /// Whether a quoted string can take the place of `bytes`. A block has a header before them, and a change to a
    /// value with an anchor would reach its aliases too.
    pub is_replaceable: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct YamlEntry {
    /// Where the key's name starts, inside any quotes.
    pub key_start: usize,
    pub value: YamlNode,
}

impl YamlText {
    pub fn new(file: &str, yaml: Range<usize>, strictness: Strictness) -> Self {
        Self { text: file[..yaml.end].into(), start: yaml.start, strictness, root: OnceLock::new() }
    }

    /// Forgets all text but these bytes, which keep their offsets and their lines.
    pub fn keep_only(&mut self, kept: &Range<usize>) {
        // The YAML can end before the field does, at a `---` inside it.
        let before = &self.text[..kept.start.min(self.text.len())];
        let field = &self.text[before.len()..kept.end.min(self.text.len())];
        self.start = before.len();
        self.text = [&blanked(before), field, "\n"].concat().into();
    }

    /// Returns the map of all fields.
    pub fn root(&self) -> &YamlNode {
        self.root.get_or_init(|| YamlNode::Map { start: self.start, entries: ParserInput::new(self).fields() })
    }

    /// Returns the line of the first string under the field that has this path pattern.
    pub fn pattern_line(&self, field: &str, pattern: &str) -> Option<usize> {
        let mut scalars = self.root().entry(field)?.value.scalars();
        let scalar = scalars.find(|scalar| split_patterns(&scalar.text).any(|known| known == pattern))?;
        // One string can hold several patterns, on several lines.
        let offset = scalar.bytes.start + self.text[scalar.bytes.clone()].find(pattern).unwrap_or(0);
        Some(memchr::memchr_iter(b'\n', &self.text.as_bytes()[..offset]).count() + 1)
    }
}

fn blanked(text: &str) -> String {
    text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect()
}

impl YamlNode {
    /// Returns where the value starts. A map starts with its first key.
    pub fn start(&self) -> usize {
        match self {
            Self::Scalar(scalar) => scalar.bytes.start,
            Self::Opaque { start } | Self::List { start, .. } => *start,
            Self::Map { start, entries } => entries.values().map(|entry| entry.key_start).min().unwrap_or(*start),
        }
    }

    pub fn entry(&self, key: &str) -> Option<&YamlEntry> {
        let Self::Map { entries, .. } = self else { return None };
        entries.get(key)
    }

    /// Returns a list's items, or any other value as a list of one.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::List { items, .. } => items,
            other => std::slice::from_ref(other),
        }
    }

    /// Returns the value itself if it is a scalar, or else the scalars among a list's items.
    pub fn scalars(&self) -> impl Iterator<Item = &YamlScalar> {
        self.items().iter().filter_map(|item| match item {
            Self::Scalar(scalar) => Some(scalar),
            _ => None,
        })
    }

    /// Returns the value of the key that starts at this offset, at any depth.
    pub fn value_for_key_at(&self, offset: usize) -> Option<&Self> {
        match self {
            Self::Scalar(_) | Self::Opaque { .. } => None,
            Self::List { items, .. } => items.iter().find_map(|item| item.value_for_key_at(offset)),
            Self::Map { entries, .. } => {
                let earlier = entries.values().filter(|entry| entry.key_start <= offset);
                let entry = earlier.max_by_key(|entry| entry.key_start)?;
                if entry.key_start == offset { Some(&entry.value) } else { entry.value.value_for_key_at(offset) }
            }
        }
    }
}

/// The YAML as Claude Code's parser gets it, and the way back to the file. saphyr-parser counts in characters.
#[derive(Default)]
struct ParserInput {
    text: String,
    characters: Vec<InputCharacter>,
    /// The start of the text and of each line that looks like a top-level field.
    field_starts: Vec<InputOffset>,
    end_in_file: usize,
}

struct InputCharacter {
    character: char,
    /// The bytes of the file that the character stands for. The range is empty if the character was inserted.
    origin: Range<usize>,
}

#[derive(Clone, Copy, Default)]
struct InputOffset {
    bytes: usize,
    characters: usize,
}

impl ParserInput {
    fn new(yaml: &YamlText) -> Self {
        let mut input =
            Self { field_starts: vec![InputOffset::default()], end_in_file: yaml.text.len(), ..Self::default() };
        let mut start = yaml.start;
        for line in yaml.text[yaml.start..].split(['\r', '\n']) {
            let end = start + line.len();
            let is_inside_crlf = yaml.text[..start].ends_with('\r') && yaml.text[start..].starts_with('\n');
            if !is_inside_crlf {
                input.add_line(line, start, yaml.strictness);
                input.insert("\n", end);
            }
            start = end + 1;
        }
        input
    }

    fn add_line(&mut self, line: &str, start: usize, strictness: Strictness) {
        if leading_key(line).is_some() && !self.text.is_empty() {
            self.field_starts.push(InputOffset { bytes: self.text.len(), characters: self.characters.len() });
        }
        // Unlike saphyr-parser, Claude Code's parser lets a closing bracket stand as far left as the key of its list.
        if line.trim_start().starts_with([']', '}']) {
            self.insert(" ", start);
        }
        if strictness == Strictness::Strict {
            self.copy(line, start);
        } else if let Some(value) = value_to_quote(line) {
            self.copy(&line[..value.start], start);
            self.copy_in_quotes(&line[value.clone()], start + value.start);
        } else {
            let rest = line.trim_start_matches('\t');
            let tabs = line.len() - rest.len();
            self.insert(&TAB_REPLACEMENT.repeat(tabs), start);
            self.copy(rest, start + tabs);
        }
    }

    /// Adds text that stands at `start` in the file.
    fn copy(&mut self, text: &str, start: usize) {
        for (offset, written) in text.char_indices() {
            let character = if is_tolerated_control(written) { char::REPLACEMENT_CHARACTER } else { written };
            self.push(character, start + offset..start + offset + written.len_utf8());
        }
    }

    fn copy_in_quotes(&mut self, text: &str, mut start: usize) {
        self.insert("'", start);
        for part in text.split_inclusive('\'') {
            self.copy(part, start);
            start += part.len();
            if part.ends_with('\'') {
                self.insert("'", start);
            }
        }
        self.insert("'", start);
    }

    /// Adds text that the file doesn't have.
    fn insert(&mut self, text: &str, offset: usize) {
        for character in text.chars() {
            self.push(character, offset..offset);
        }
    }

    fn push(&mut self, character: char, origin: Range<usize>) {
        self.text.push(character);
        self.characters.push(InputCharacter { character, origin });
    }

    /// Returns the top-level fields. saphyr-parser refuses a little more than serde_yaml does, so after an error it
    /// keeps what it has found and starts again at the next field.
    fn fields(&self) -> BTreeMap<String, YamlEntry> {
        let mut fields = BTreeMap::new();
        let mut done = 0;
        for start in &self.field_starts {
            if start.characters < done {
                continue;
            }
            let mut builder = TreeBuilder {
                parser: Parser::new_from_str(&self.text[start.bytes..]),
                characters: &self.characters[start.characters..],
                end_in_file: self.end_in_file,
                reached: 0,
                has_failed: false,
            };
            if let Some(YamlNode::Map { entries, .. }) = builder.node() {
                fields.extend(entries);
            }
            done = start.characters + builder.reached + 1;
        }
        fields
    }
}

/// Makes a tree of the parser's events. Aliases are not expanded, and serde_yaml has accepted the depth.
struct TreeBuilder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    characters: &'a [InputCharacter],
    end_in_file: usize,
    /// The position in `characters` of the latest event.
    reached: usize,
    has_failed: bool,
}

impl<'a> TreeBuilder<'a> {
    fn next_event(&mut self) -> Option<(Event<'a>, Span)> {
        if self.has_failed {
            return None;
        }
        let Some(Ok((event, span))) = self.parser.next_event() else {
            self.has_failed = true;
            return None;
        };
        self.reached = self.reached.max(span.start.index());
        Some((event, span))
    }

    /// Returns the next value, or `None` at the end of a list or a map and after an error.
    fn node(&mut self) -> Option<YamlNode> {
        let (event, span) = self.next_event()?;
        let start = self.offset_in_file(span.start.index());
        match event {
            Event::StreamStart | Event::DocumentStart(_) => self.node(),
            Event::Alias(_) => Some(YamlNode::Opaque { start }),
            Event::Scalar(text, style, anchor, _) => Some(YamlNode::Scalar(YamlScalar {
                text: text.into_owned(),
                bytes: start..self.scalar_end(span, style).max(start),
                is_replaceable: anchor == 0 && !matches!(style, ScalarStyle::Literal | ScalarStyle::Folded),
            })),
            Event::SequenceStart(..) => {
                Some(YamlNode::List { start, items: std::iter::from_fn(|| self.node()).collect() })
            }
            Event::MappingStart(..) => Some(YamlNode::Map { start, entries: self.entries() }),
            _ => None,
        }
    }

    fn entries(&mut self) -> BTreeMap<String, YamlEntry> {
        let mut entries = BTreeMap::new();
        while let Some(key) = self.node() {
            let value = self.node().unwrap_or(YamlNode::Opaque { start: key.start() });
            if let YamlNode::Scalar(key) = key {
                let is_quoted = key.bytes.len() > key.text.len() && self.is_quote_at(key.bytes.start);
                entries.insert(key.text, YamlEntry { key_start: key.bytes.start + usize::from(is_quoted), value });
            }
        }
        entries
    }

    fn is_quote_at(&self, offset_in_file: usize) -> bool {
        let position = self.characters.partition_point(|known| known.origin.end <= offset_in_file);
        self.characters.get(position).is_some_and(|known| matches!(known.character, '"' | '\''))
    }

    fn offset_in_file(&self, position: usize) -> usize {
        self.characters.get(position).map_or(self.end_in_file, |known| known.origin.start)
    }

    /// Returns the offset in the file after a scalar. The parser's span of a quoted one runs on over any comment.
    fn scalar_end(&self, span: Span, style: ScalarStyle) -> usize {
        let spanned = self.characters.get(span.start.index()..span.end.index()).unwrap_or_default();
        let length = match style {
            ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => quoted_length(spanned),
            _ => spanned.len(),
        };
        spanned[..length].last().map_or(0, |last| last.origin.end)
    }
}

/// Returns how many of the characters belong to the quoted string that they start with.
fn quoted_length(characters: &[InputCharacter]) -> usize {
    let Some(quote) = characters.first().map(|first| first.character) else { return 0 };
    let mut position = 1;
    while let Some(current) = characters.get(position) {
        let next = characters.get(position + 1).map(|next| next.character);
        match (quote, current.character) {
            ('"', '\\') => position += 2,
            ('\'', '\'') if next == Some('\'') => position += 2,
            _ if current.character == quote => return position + 1,
            _ => position += 1,
        }
    }
    characters.len()
}
