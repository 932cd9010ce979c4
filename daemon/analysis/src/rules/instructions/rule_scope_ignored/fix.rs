//! The key becomes a working `paths`.

use ctxc_proto::context::Scope;
use ctxc_syntax::frontmatter::edit::{parsed, rename_key};
use ctxc_syntax::frontmatter::{Frontmatter, Key};

use crate::fix::mend::{Mended, mend};
use crate::fix::moves::Passage;
use crate::fix::sources::Reach;
use crate::prose::intent::{self, Wording};
use crate::prose::orders;
use crate::rules::name_lists::quotable;
use crate::rules::prelude::*;

/// Keys that say nothing about when a rule file loads.
const LABELS: [&str; 10] =
    ["name", "title", "description", "summary", "tags", "category", "version", "author", "created", "updated"];
/// With fewer tracked files, a project may just not have its sources yet.
const GROWN_PROJECT: usize = 20;
/// How other tools say that a rule file follows its patterns.
const BY_PATTERN: [(&str, &str); 3] = [("alwaysApply", "false"), ("trigger", "glob"), ("inclusion", "fileMatch")];

static SCOPE: FixKind = FixKind { name: "scope", phase: Phase::Scope, joined_title: None };

pub(super) fn for_key(rule_file: &Instruction, key: &Key) -> Option<LazyFix> {
    // With an empty `paths` beside it, there is no telling which was meant.
    if key.name != "paths" && rule_file.frontmatter().key("paths").is_some() {
        return None;
    }
    let (file, key, is_shared) = (rule_file.file.clone(), key.name.clone(), rule_file.scope == Scope::Project);
    Some(LazyFix::new(&SCOPE, move |editor| scope(editor, &file, &key, is_shared)))
}

fn scope(editor: &Editor, file: &Found, key: &str, is_shared: bool) -> Option<Fix> {
    let text = editor.text(&file.real)?;
    let readable = if parsed(text.body()).is_readable() {
        Mended { text: text.body().to_owned(), doubt: None }
    } else {
        mend(text.body(), editor.loaded.claude)?
    };
    let scoped = rename_key(&readable.text, key, "paths")?;
    let frontmatter = parsed(&scoped);
    let patterns = frontmatter.narrow_patterns("paths");
    // A comment or a list that YAML can't read would end up inside the pattern.
    if frontmatter.is_true("alwaysApply")
        || patterns.iter().any(|pattern| pattern.contains(" #") || pattern.starts_with(['[', '"']))
    {
        return None;
    }
    let doubts = [
        readable.doubt.map(str::to_owned),
        of_other_keys(&frontmatter),
        intent::to_be_skipped(key),
        patterns.iter().find_map(|pattern| of_pattern(pattern, key)),
        if is_shared { of_reach(editor, file, &patterns) } else { None },
        Wording::of(text.body()).to_be_always_on(),
        of_conduct(&readable.text),
    ];
    let title = format!("Scope {} with a working `paths`", editor.show(&file.path));
    let fix = Fix::new(&file.path, title, [editor.rewrite(file, |_| Some(scoped))?]);
    let sent = editor.instruction(&file.real).filter(|rule_file| rule_file.is_always_on());
    let orders = sent.and_then(|rule_file| Passage::whole(editor, rule_file).ok()).map(|text| text.orders());
    Some(Fix { orders: orders.unwrap_or_default(), ..fix }.doubts(doubts.into_iter().flatten()))
}

fn of_other_keys(frontmatter: &Frontmatter) -> Option<String> {
    let is_understood = |key: &str| {
        let says_by_pattern = |value| BY_PATTERN.contains(&(key, value));
        key == "paths" || LABELS.contains(&key) || frontmatter.scalar(key).is_some_and(says_by_pattern)
    };
    let other = frontmatter.keys.iter().find(|key| !is_understood(&key.name))?;
    Some(format!("`{}` may say when the rule is meant to load.", other.name))
}

fn of_pattern(pattern: &str, key: &str) -> Option<String> {
    let is_dead = ["./", "../", "~", "!"].iter().any(|start| pattern.starts_with(start)) || pattern.contains('\\');
    // Under `path` or `appliesTo`, a word may as well be a route or a team.
    let is_file_name = matches!(key, "paths" | "globs" | "glob")
        && !pattern!("(?i)^(?:all|any|always|global|everything|none|n/a|true|false|todo|tbd)$").is_match(pattern);
    if is_dead {
        Some(format!("As a pattern, `{pattern}` may match nothing, and the rule would then never load."))
    } else if pattern.contains(char::is_whitespace) || !(pattern.contains('*') || is_file_name) {
        Some(format!("`{pattern}` may not be meant as a pattern, and the rule would then never load."))
    } else {
        None
    }
}

/// Claude can push or delete without having read any file, and so before a scoped rule has arrived.
fn of_conduct(text: &str) -> Option<String> {
    let order = orders::first_on_conduct(text)?;
    Some(format!(
        "It holds an order that may be for every task, and would load only with its files: \"{}\"",
        quotable(&order)
    ))
}

/// Patterns start from the folder that holds `.claude`.
fn of_reach(editor: &Editor, file: &Found, patterns: &[&str]) -> Option<String> {
    let base = file.path.ancestors().find(|dir| dir.ends_with(".claude"))?.parent()?;
    let base = base.strip_prefix(editor.safety.repository().root()).ok()?;
    let sources = editor.safety.sources();
    match sources.reach(base, patterns) {
        Reach::Misses(path) => {
            Some(format!("Claude Code reads its patterns otherwise, and would not load it for {path}."))
        }
        Reach::Nothing if sources.count() > GROWN_PROJECT => {
            Some("No tracked file matches its patterns, so the rule would never load.".to_owned())
        }
        Reach::Nothing | Reach::AsMeant => None,
    }
}
