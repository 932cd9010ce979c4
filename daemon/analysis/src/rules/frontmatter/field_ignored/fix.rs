//! The key gets the field's name.

use ctxc_syntax::frontmatter::Frontmatter;
use ctxc_syntax::frontmatter::edit::{parsed, rename_key};

use crate::prose::intent::{self, AuthorIntent};
use crate::rules::prelude::*;

static RENAME: FixKind = FixKind { name: "rename-field", phase: Phase::Spelling, joined_title: None };

pub(super) fn renaming(file: &dyn MarkdownFile, key: &str, field: &'static str) -> LazyFix {
    let file = file.found().clone();
    let key = key.to_owned();
    LazyFix::new(&RENAME, move |editor| rename(editor, &file, &key, field))
}

fn rename(editor: &Editor, file: &Found, key: &str, field: &str) -> Option<Fix> {
    let text = editor.text(&file.real)?;
    let edit = editor.rewrite(file, |text| rename_key(text, key, field))?;
    let doubts = [
        intent::doubt_about_key(key),
        doubt_about_value(&parsed(text.body()), key, field),
        editor.safety.doubt_about_listing(file),
        AuthorIntent::read(text.body()).doubt_about_any_change(),
    ];
    let title = format!("Rename `{key}` to `{field}` in {}", editor.show(&file.path));
    Some(Fix::new(format!("{}:{key}", file.path), title, [edit]).doubts(doubts.into_iter().flatten()))
}

/// `Context` or `Model` is an ordinary word, and only its value shows whether it means the field.
fn doubt_about_value(frontmatter: &Frontmatter, key: &str, field: &str) -> Option<String> {
    let values = match field {
        "description" | "when_to_use" | "argument-hint" | "initialPrompt" => return None,
        "allowed-tools" | "disallowed-tools" | "tools" | "disallowedTools" => {
            pattern!(r"^(?:[A-Z][A-Za-z]+(?:\(.*\))?|mcp__\S+)$")
        }
        "model" => pattern!(r"^(?:haiku|sonnet|opus|fable|inherit|claude-\S+)$"),
        "effort" => pattern!("^(?:low|medium|high|xhigh|max)$"),
        "disable-model-invocation" | "user-invocable" | "background" => pattern!("^(?:true|false)$"),
        "maxTurns" => pattern!("^[0-9]+$"),
        "context" => pattern!("^fork$"),
        "isolation" => pattern!("^worktree$"),
        "color" => pattern!("^[a-z]+$"),
        _ => return Some(format!("`{key}` may be a note of your own, and `{field}` changes how this is used.")),
    };
    let words = match frontmatter.names(key) {
        Some(words) if !words.is_empty() => words,
        _ => frontmatter.scalar(key).into_iter().collect(),
    };
    let fits = !words.is_empty() && words.iter().all(|word| values.is_match(word));
    if fits { None } else { Some(format!("The value of `{key}` is not one that `{field}` usually has.")) }
}
