//! The `meta` at the top of a workflow script. The script is never run.

use ctxc_common::pattern;
use ctxc_syntax::text::source::decoded;
use jsonc_parser::{JsonObject, ParseOptions, parse_to_value};

use super::{Document, Parser};

/// A workflow script. It holds `None` when Claude Code can't list the workflow.
pub struct WorkflowFile(pub Option<Meta>);

pub struct Meta {
    pub name: String,
    /// The text `description - whenToUse`.
    pub summary: String,
}

impl Document for WorkflowFile {
    fn parse(bytes: &[u8], _: &Parser) -> Self {
        Self(meta(&decoded(bytes)))
    }
}

/// Reads `meta`, which must be the script's first statement, and a plain literal.
fn meta(script: &str) -> Option<Meta> {
    let opening = pattern!(r"\A(?:\s|//[^\n]*|/\*(?s:.)*?\*/)*export\s+const\s+meta\s*=\s*").find(script)?;
    let literal = with_json_strings(&script[opening.end()..])?;
    let options = ParseOptions::default();
    let jsonc_parser::JsonValue::Object(meta) = parse_to_value(&literal, &options).ok()?? else { return None };
    let name = filled_string(&meta, "name")?.to_owned();
    let description = filled_string(&meta, "description")?;
    let summary = match filled_string(&meta, "whenToUse") {
        Some(when_to_use) => format!("{description} - {when_to_use}"),
        None => description.to_owned(),
    };
    Some(Meta { name, summary })
}

fn filled_string<'a>(object: &'a JsonObject, key: &str) -> Option<&'a str> {
    let text = object.get_string(key)?;
    if text.is_empty() { None } else { Some(text) }
}

/// Returns the object at the start of the text, with each of JavaScript's three kinds of string written as in JSON.
fn with_json_strings(text: &str) -> Option<String> {
    const MAX_DEPTH: usize = 32;
    let tokens = pattern!(r#"(?s)//[^\n]*|/\*.*?\*/|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`(?:[^`\\]|\\.)*`|."#);
    let mut literal = String::new();
    let mut depth = 0_usize;
    for token in tokens.find_iter(text).map(|token| token.as_str()) {
        match token {
            "{" | "[" if depth < MAX_DEPTH => depth += 1,
            "}" | "]" => depth = depth.checked_sub(1)?,
            "{" | "[" => return None,
            _ if token.starts_with('`') && token.contains("${") => return None,
            _ if token.len() > 1 && token.starts_with(['\'', '"', '`']) => {
                literal += &serde_json::Value::from(unescaped(&token[1..token.len() - 1])).to_string();
                continue;
            }
            _ => {}
        }
        literal += token;
        if depth == 0 {
            return Some(literal);
        }
    }
    None
}

fn unescaped(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    let escapes = pattern!(r"(?s)(?:\\u[0-9A-Fa-f]{4})+|\\.");
    let plain = escapes.replace_all(&text, |found: &regex::Captures| match &found[0] {
        "\\\n" => String::new(),
        escape => serde_json::from_str(&format!("\"{escape}\"")).unwrap_or_else(|_| escape[1..].to_owned()),
    });
    plain.into_owned()
}

#[cfg(test)]
mod tests {
    fn summary(literal: &str) -> Option<String> {
        Some(super::meta(&format!("// A\r\n/* B */\r\nexport const meta = {literal}\r\nreturn ((("))?.summary)
    }

    #[test]
    fn any_plain_literal_is_read() {
        let literal = "{ // it's {\n name: 'a', \"description\": `x }\r\ny`, phases: [{ description: 'no' }], whenToUse: 'it\\'s \\u00e9', }";
        assert_eq!(summary(literal).as_deref(), Some("x }\ny - it's é"));
    }

    #[test]
    fn anything_computed_or_incomplete_is_not() {
        for literal in [
            "{ name: 'a' }",
            "{ name: 'a', description: 'b' + 'c' }",
            "{ name: 'a', description: `${b}` }",
            "{ name: 'a', description: 'b', c: d }",
            "{",
        ] {
            assert_eq!(summary(literal), None, "{literal}");
        }
    }
}
