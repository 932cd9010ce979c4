//! Changing one word or string inside a field of frontmatter, whichever way it is quoted.

use std::ops::Range;

use super::edit::{parsed, quoted};
use super::positions::{YamlNode, YamlScalar};
use super::{Frontmatter, FrontmatterState};
use crate::text::splice::Splice;

/// How many spellings are tried for one word. Each try parses the frontmatter.
const MAX_TRIES: usize = 64;

/// Returns `text` with `new` for the first `old` among the items that `read` finds under `key`.
pub fn item(
    text: &str,
    key: &str,
    [old, new]: [&str; 2],
    read: impl Fn(&Frontmatter) -> Vec<String>,
) -> Option<String> {
    let before = parsed(text);
    let mut expected = read(&before);
    new.clone_into(expected.iter_mut().find(|item| *item == old)?);

    let yaml = before.yaml_in(text)?;
    let holders = yaml.root().entry(key)?.value.scalars().filter(|scalar| scalar.text.contains(old));
    for splice in holders.flat_map(|scalar| respellings(text, scalar, old, new)).take(MAX_TRIES) {
        let edited = splice.applied_to(text);
        let after = parsed(&edited);
        if is_as_readable(&before, &after) && read(&after) == expected {
            return Some(edited);
        }
    }
    None
}

/// Returns the ways to write `new` for `old` in one string, with the smallest changes first.
fn respellings(text: &str, scalar: &YamlScalar, old: &str, new: &str) -> Vec<Splice> {
    let mut splices = Vec::new();
    let mut old_spellings = vec![old.to_owned(), escaped(old)];
    old_spellings.dedup();
    for spelling in old_spellings {
        for (offset, _) in text[scalar.bytes.clone()].match_indices(&spelling).take(MAX_TRIES) {
            let start = scalar.bytes.start + offset;
            for replacement in [new.to_owned(), escaped(new), quoted(new)] {
                splices.push(Splice::new(start..start + spelling.len(), replacement));
            }
        }
    }
    // A list with commas is quoted as a whole, since its new first item may need that.
    if scalar.is_replaceable {
        splices.push(Splice::new(scalar.bytes.clone(), quoted(&scalar.text.replacen(old, new, 1))));
    }
    splices
}

/// Returns the word as it would stand between double quotes.
fn escaped(word: &str) -> String {
    let in_quotes = quoted(word);
    in_quotes[1..in_quotes.len() - 1].to_owned()
}

/// Whether strict YAML has stayed strict, and no field has been cut off.
pub fn is_as_readable(before: &Frontmatter, after: &Frontmatter) -> bool {
    let keeps_state =
        after.state == FrontmatterState::Valid || before.state != FrontmatterState::Valid && after.is_readable();
    keeps_state && before.keys.iter().all(|key| before.get(&key.name).is_some() == after.get(&key.name).is_some())
}

/// A string under `hooks`, at any depth, that can be replaced.
pub struct Scalar {
    pub text: String,
    range: Range<usize>,
}

impl Scalar {
    /// Returns the string under the key that starts at this offset.
    pub fn for_key_at(frontmatter: &Frontmatter, offset: usize) -> Option<Self> {
        let YamlNode::Scalar(scalar) = frontmatter.positions()?.value_for_key_at(offset)? else { return None };
        if !scalar.is_replaceable || scalar.bytes.is_empty() {
            return None;
        }
        Some(Self { text: scalar.text.clone(), range: scalar.bytes.clone() })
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

    #[test]
    fn only_the_item_itself_changes() {
        let comments = "\n  # ./a".repeat(100);
        assert_eq!(respelt(&format!("{comments}\n  - ./a"), ["./a", "a"]).unwrap(), format!("{comments}\n  - a"));
        assert_eq!(respelt("\r\n  - 한/./a\r\n  - './a'\r", ["./a", "a"]).unwrap(), "\r\n  - 한/./a\r\n  - 'a'\r");
        assert_eq!(respelt(" >\n  b,\n  ./a", ["./a", "a"]).unwrap(), " >\n  b,\n  a");
        // Claude Code repairs this line.
        assert_eq!(respelt(" **/it's, ./a", ["./a", "a"]).unwrap(), " **/it's, a");
    }
}
