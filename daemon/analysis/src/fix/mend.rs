//! Frontmatter that Claude Code can't read, made to say to it what it says to a person.

use std::ops::Range;

use ctxc_common::pattern;
use ctxc_project::claude::ClaudeCode;
use ctxc_syntax::frontmatter::edit::{parsed, quoted};
use ctxc_syntax::frontmatter::{self, Frontmatter, FrontmatterState, ValueCut};
use ctxc_syntax::text::lines::line_end;
use ctxc_syntax::text::splice::{Splice, spliced};
use ctxc_syntax::yaml::Value;

const PROSE_FIELDS: [&str; 2] = ["description", "when_to_use"];
/// Keys that Claude Code doesn't know, but that other programs and many authors use.
const OTHER_USUAL_KEYS: [&str; 8] =
    ["globs", "applyTo", "alwaysApply", "version", "author", "license", "metadata", "tags"];
const MAY_BE_TEXT: &str = "Some of these lines may be meant as text, which frontmatter hides from the model.";

pub(crate) struct Mended {
    pub text: String,
    pub doubt: Option<&'static str>,
}

/// Returns the text with its frontmatter on line 1, closed, and with quotes around whatever breaks or cuts it.
pub(crate) fn mend(text: &str, claude: &ClaudeCode) -> Option<Mended> {
    let mut yaml = frontmatter::as_meant(text)?;
    let before = parsed(text);
    let mut doubt = None;
    if let Some(body) = body_inside(text, &yaml) {
        yaml.end = body;
        doubt = Some("The frontmatter is never closed, and where it ends is a guess.");
    }
    let mut requotings = Vec::new();
    for entry in frontmatter::entries(text, yaml.clone()) {
        let written = text[entry.range.clone()].replace("\r\n", "\n");
        let needs_quotes = needs_quotes(entry.key, &written, &before);
        if (needs_quotes && !is_plainly_one_value(&written)) || !is_plainly_a_key(entry.key, before.state, claude) {
            doubt.get_or_insert(MAY_BE_TEXT);
        }
        if needs_quotes {
            let range = entry.range.start - yaml.start..entry.range.end - yaml.start;
            requotings.push(Splice::new(range, requoted(entry.key, &written)?.replace('\n', line_end(text))));
        }
    }
    let opening_start = text[..yaml.start].rfind("---")?;
    let above = text[..opening_start].trim_start();
    if above.lines().any(|line| line.starts_with('#')) {
        doubt.get_or_insert(MAY_BE_TEXT);
    }
    let block = text[opening_start..yaml.start].to_owned() + &spliced(&text[yaml.clone()], &requotings);
    let mended = closed_at_top(block, above, &text[yaml.end..], line_end(text));

    let after = parsed(&mended);
    let has_cut_prose = after.keys.iter().any(|key| key.cut.is_some() && PROSE_FIELDS.contains(&&*key.name));
    if after.state != FrontmatterState::Valid || has_cut_prose {
        return None;
    }
    Some(Mended { text: mended, doubt })
}

fn needs_quotes(key: &str, written: &str, frontmatter: &Frontmatter) -> bool {
    let is_cut_prose =
        PROSE_FIELDS.contains(&key) && frontmatter.key(key).is_some_and(|key| key.cut == Some(ValueCut::Comment));
    let is_one_field = matches!(frontmatter::parse_strictly(written), Ok(Value::Map(fields)) if fields.len() == 1);
    is_cut_prose || !is_one_field || written.contains("---")
}

/// Returns the file with the opening fence and fields of `block` first, then a closing fence, then what stood `above`
/// and `below` them.
fn closed_at_top(block: String, above: &str, below: &str, newline: &str) -> String {
    let mut file = block;
    if !file.ends_with('\n') {
        file += newline;
    }
    let next_line = below.split_inclusive('\n').next().unwrap_or_default();
    let mut body = below;
    if next_line.trim_end() == "---" {
        file += next_line;
        body = &below[next_line.len()..];
    } else {
        file.extend(["---", newline]);
    }
    if !above.is_empty() && !file.ends_with('\n') {
        file += newline;
    }
    file + above + body
}

/// Returns where the body starts, in a block that only a later horizontal rule seems to close: at a heading
/// or a code fence that would become part of a value.
fn body_inside(text: &str, yaml: &Range<usize>) -> Option<usize> {
    frontmatter::entries(text, yaml.clone()).into_iter().find_map(|entry| {
        let written = &text[entry.range.clone()];
        let outside_examples = &written[..written.find("<example").unwrap_or(written.len())];
        let markup = pattern!(r"\n(?:[ \t\r]*\n)+(?:#{1,6} |```)").find(outside_examples)?;
        Some(entry.range.start + markup.start() + 1)
    })
}

/// Whether the field, apart from whole examples, has no blank line and no further line at the margin.
fn is_plainly_one_value(written: &str) -> bool {
    let bare = pattern!(r"(?s)\s*<example>.*?</example>").replace_all(written, "");
    let is_list = bare.lines().next().is_some_and(|line| line.trim_end().ends_with(':'));
    bare.lines().skip(1).all(|line| {
        let continues = line.starts_with([' ', '\t']) || (is_list && line.starts_with("- "));
        continues && !line.trim().is_empty()
    })
}

/// Whether the word is surely meant as a key. In a misplaced block, a sentence with a colon looks like a key too.
fn is_plainly_a_key(key: &str, state: FrontmatterState, claude: &ClaudeCode) -> bool {
    if state != FrontmatterState::Misplaced {
        return key.starts_with(|c: char| c.is_ascii_lowercase());
    }
    claude.skill_fields.contains(key) || claude.agent_fields.contains(key) || OTHER_USUAL_KEYS.contains(&key)
}

/// Returns the field written as valid YAML, or `None` if its value can't be told from the next field.
fn requoted(key: &str, written: &str) -> Option<String> {
    let (_, value) = written.split_once(':')?;
    let value = value.trim_start_matches([' ', '\t']);
    if value.starts_with('\n') && !PROSE_FIELDS.contains(&key) {
        return Some(written.lines().map(requoted_line).collect::<Vec<_>>().join("\n"));
    }
    // A field that lacks its space, or follows an unclosed example, must not become part of the text.
    if value.lines().skip(1).any(looks_like_field) {
        return None;
    }
    if value.starts_with(['"', '\'', '|', '>'])
        && let Ok(fields) = frontmatter::parse_strictly(written)
        && let Some(text) = fields.get(key).and_then(Value::as_string)
    {
        return Some(format!("{key}: {}", quoted(text)));
    }
    let is_list_without_brackets =
        pattern!(r#"\A(?:"[^"\\]*"|'[^']*')(?:, *(?:"[^"\\]*"|'[^']*'))+\s*\z"#).is_match(value);
    if is_list_without_brackets && !PROSE_FIELDS.contains(&key) {
        return Some(format!("{key}: [{}]", value.trim()));
    }
    let text = unquoted(value.trim());
    if text.contains('\n') && !text.contains("---") {
        let lines =
            text.lines().map(|line| if line.trim().is_empty() { String::new() } else { format!("  {}", line.trim()) });
        return Some(format!("{key}: |-\n{}", lines.collect::<Vec<_>>().join("\n")));
    }
    Some(format!("{key}: {}", quoted(text)))
}

fn looks_like_field(line: &str) -> bool {
    pattern!("^[a-z][A-Za-z_-]*:").is_match(line) && !pattern!("^(?:user|assistant|commentary|https?):").is_match(line)
}

/// Returns one line of a nested list or map, with its value in quotes if it needs them.
fn requoted_line(line: &str) -> String {
    let content = line.trim_start();
    let indent = line[..line.len() - content.len()].replace('\t', "  ");
    let (lead, value) = match content.strip_prefix("- ") {
        Some(item) => ("- ", item),
        None => content.find(": ").map_or((content, ""), |colon| content.split_at(colon + 2)),
    };
    if !content.contains("---") && frontmatter::parse_strictly(content).is_ok() {
        return format!("{indent}{content}");
    }
    let (value, comment) = value.split_at(value.find(" # ").unwrap_or(value.len()));
    format!("{indent}{lead}{}{comment}", quoted(unquoted(value.trim())))
}

/// Returns the value without the quotes that were meant to enclose it, closed or not.
fn unquoted(value: &str) -> &str {
    for quote in ['"', '\''] {
        let Some(rest) = value.strip_prefix(quote) else { continue };
        if !rest.contains(quote) {
            return rest;
        }
        let Some(inner) = rest.strip_suffix(quote) else { return value };
        // In `"a" or "b"`, the first quote is closed at once, and encloses only a part.
        let closes_early = quote == '"' && inner.split_once(quote).is_some_and(|(first, _)| !first.ends_with(' '));
        return if closes_early { value } else { inner };
    }
    value
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mend(text: &str) -> Option<Mended> {
        super::mend(text, &ctxc_project::claude::LATEST)
    }

    #[test]
    fn mending_recovers_what_the_author_wrote() {
        let cases = [
            ("description: Fixes #12 too", "Fixes #12 too"),
            ("description: Plans --- use when scoping", "Plans --- use when scoping"),
            ("description: \"never closed", "never closed"),
            ("description: \"Quoted\" start", "\"Quoted\" start"),
            ("description: \"Say \"hi\" twice\"", "Say \"hi\" twice"),
            (
                "description: Use it.\n\n<example>\nContext: x\nuser: \"hi\"\n</example>",
                "Use it.\n\n<example>\nContext: x\nuser: \"hi\"\n</example>",
            ),
        ];
        for (yaml, description) in cases {
            let mended = mend(&format!("---\nname: a\n{yaml}\nmodel: haiku\n---\nBody\n")).unwrap().text;
            assert_eq!(parsed(&mended).scalar("description"), Some(description));
            assert!(
                mended.starts_with("---\nname: a\n") && mended.ends_with("\nmodel: haiku\n---\nBody\n"),
                "{mended}"
            );
        }
    }

    #[test]
    fn mending_moves_closes_and_quotes_a_scope() {
        assert_eq!(
            mend("# T\n---\npaths:\n  - **/*.ts\n---\nBody").unwrap().text,
            "---\npaths:\n  - \"**/*.ts\"\n---\n# T\nBody"
        );
        assert_eq!(mend("---\npaths: src/**\n\nBody").unwrap().text, "---\npaths: src/**\n---\n\nBody");
    }
}
