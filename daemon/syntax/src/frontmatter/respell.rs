//! Changing one word or string inside a field of frontmatter, whichever way it is quoted.

use std::ops::Range;

use ctxc_common::pattern;

use super::edit::{parsed, quoted};
use super::{Frontmatter, State};
use crate::frontmatter;
use crate::text::splice::Splice;

/// Of a word's occurrences in its field. Each try parses the frontmatter.
const MAX_TRIED: usize = 16;

/// `text` with `new` for the first `old` among the items that `read` finds under `key`.
pub fn item(
    text: &str,
    key: &str,
    [old, new]: [&str; 2],
    read: impl Fn(&Frontmatter) -> Vec<String>,
) -> Option<String> {
    let before = parsed(text);
    let mut expected = read(&before);
    new.clone_into(expected.iter_mut().find(|item| *item == old)?);
    let field = before.key(key)?.bytes.clone();
    let escaped = |word: &str| quoted(word)[1..quoted(word).len() - 1].to_owned();
    let spellings = [old.to_owned(), escaped(old)];
    let found = spellings.iter().flat_map(|spelling| text[field.clone()].match_indices(spelling.as_str()));
    let ranges = found.take(MAX_TRIED).map(|(at, word)| field.start + at..field.start + at + word.len());
    let tries =
        ranges.flat_map(|range| [new.to_owned(), escaped(new), quoted(new)].map(|new| Splice::new(range.clone(), new)));
    // Last, a list with commas is quoted as a whole, since its new first item may need that.
    let as_a_whole = Scalar::of_key_at(text, field.start).map(|all| all.replaced_by(&all.text.replacen(old, new, 1)));
    tries.chain(as_a_whole).map(|splice| splice.applied_to(text)).find(|edited| {
        let after = parsed(edited);
        is_as_readable(&before, &after) && read(&after) == expected
    })
}

/// Strict YAML stays strict, and no other field is cut off.
pub fn is_as_readable(before: &Frontmatter, after: &Frontmatter) -> bool {
    let keeps_state = after.state == State::Valid || before.state != State::Valid && after.is_readable();
    keeps_state && before.keys.iter().all(|key| before.get(&key.name).is_some() == after.get(&key.name).is_some())
}

/// A string that is all on its key's line, at any depth.
pub struct Scalar {
    pub text: String,
    range: Range<usize>,
}

impl Scalar {
    pub fn of_key_at(text: &str, offset: usize) -> Option<Self> {
        let line = text.get(offset..)?.lines().next()?;
        let field =
            pattern!(r#"^[\w-]+"?:[ \t]*("(?:\\.|[^"\\])*"|'(?:''|[^'])*'|[^\s"'|>&*!\[{#](?:[ \t]+[^\s#]|\S)*)"#);
        let value = field.captures(line)?.get(1)?;
        let fields = frontmatter::parse_strictly(&format!("key: {}", value.as_str())).ok()?;
        Some(Self {
            text: fields.get("key")?.as_string()?.to_owned(),
            range: offset + value.start()..offset + value.end(),
        })
    }

    pub fn replaced_by(&self, new: &str) -> Splice {
        Splice::new(self.range.clone(), quoted(new))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn respelt(field: &str, words: [&str; 2]) -> Option<String> {
        let read = |fields: &Frontmatter| fields.patterns("paths").map(str::to_owned).collect();
        let edited = item(&format!("---\npaths:{field}\n---\n./a"), "paths", words, read)?;
        Some(edited.strip_prefix("---\npaths:")?.strip_suffix("\n---\n./a")?.to_owned())
    }

    #[test]
    fn an_item_is_quoted_only_as_far_as_it_must_be() {
        assert_eq!(respelt(" [b/./a, ./a] # ./a", ["./a", "a"]).unwrap(), " [b/./a, a] # ./a");
        assert_eq!(respelt("\n  - ./*.md", ["./*.md", "*.md"]).unwrap(), "\n  - \"*.md\"");
        assert_eq!(respelt(" ./*.md, b", ["./*.md", "*.md"]).unwrap(), " \"*.md, b\"");
        assert_eq!(respelt(r#" "a/[id]""#, ["a/[id]", r"a/\[id\]"]).unwrap(), r#" "a/\\[id\\]""#);
        assert_eq!(respelt(r#" "a\\b""#, [r"a\b", "a/b"]).unwrap(), r#" "a/b""#);
        assert_eq!(respelt(" b", ["./a", "a"]), None);
    }
}
