//! Rules that try to be scoped, and aren't.

use ctxc_proto::context::Scope;

use super::frontmatter::{parsed, rename_key};
use super::intent::{self, Wording};
use super::mend::{Mended, mend};
use super::{Change, Idea, Workspace};
use crate::load::instructions::Instruction;
use crate::parse::frontmatter::{Frontmatter, Key};
use crate::pattern::pattern;
use crate::rules::fields::{self, RULE_SCOPE_IGNORED};

/// Keys that say nothing about when a rule loads.
const LABELS: [&str; 10] =
    ["name", "title", "description", "summary", "tags", "category", "version", "author", "created", "updated"];
/// With fewer tracked files, a project may just not have its sources yet.
const GROWN_PROJECT: usize = 20;
/// How other tools say that a rule follows its patterns.
const BY_PATTERN: [(&str, &str); 3] = [("alwaysApply", "false"), ("trigger", "glob"), ("inclusion", "fileMatch")];

pub(super) fn ideas<'a>(files: &'a Workspace) -> Vec<Idea<'a>> {
    let idea = |rule: &'a Instruction| {
        let key = fields::ignored_scope(rule)?;
        let title = format!("Scope {} with a working `paths`", files.show(&rule.file.path));
        Some(Idea::new(&RULE_SCOPE_IGNORED, "scope", &rule.file.path, title, move || scope(files, rule, key)))
    };
    files.assessment.subject(&RULE_SCOPE_IGNORED).editable_instructions().filter_map(idea).collect()
}

fn scope(files: &Workspace, rule: &Instruction, key: &Key) -> Option<Change> {
    // With an empty `paths` beside it, there is no telling which was meant.
    if key.name != "paths" && rule.doc.markdown.frontmatter.key("paths").is_some() {
        return None;
    }
    let text = files.text(&rule.file.real)?;
    let readable = if rule.doc.markdown.frontmatter.is_readable() {
        Mended { text: text.body().to_owned(), doubt: None }
    } else {
        mend(text.body())?
    };
    let scoped = rename_key(&readable.text, &key.name, "paths")?;
    let frontmatter = parsed(&scoped);
    let patterns = frontmatter.narrow_patterns("paths");
    // A comment or a list that YAML can't read would end up inside the pattern.
    if frontmatter.is_true("alwaysApply")
        || patterns.iter().any(|pattern| pattern.contains(" #") || pattern.starts_with('['))
    {
        return None;
    }
    let doubts = [
        readable.doubt.map(str::to_owned),
        of_other_keys(&frontmatter),
        intent::to_be_skipped(&key.name),
        patterns.iter().find_map(|pattern| of_pattern(pattern, &key.name)),
        of_reach(files, rule, &patterns),
        Wording::of(text.body()).to_be_always_on(),
    ];
    Some(files.rewrite(&rule.file, |_| Some(scoped))?.doubts(doubts.into_iter().flatten()))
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

/// Patterns start from the folder that holds `.claude`.
fn of_reach(files: &Workspace, rule: &Instruction, patterns: &[&str]) -> Option<String> {
    if rule.scope != Scope::Project || files.safety.sources().count() <= GROWN_PROJECT {
        return None;
    }
    let base = rule.file.path.ancestors().find(|dir| dir.ends_with(".claude"))?.parent()?;
    let base = base.strip_prefix(files.safety.repository().root()).ok()?;
    let has_match = files.safety.sources().any_matches(base, patterns)?;
    (!has_match).then(|| "No tracked file matches its patterns, so the rule would never load.".to_owned())
}
