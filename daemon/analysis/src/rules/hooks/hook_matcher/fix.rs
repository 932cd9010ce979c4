//! A matcher names its tools as Claude Code does, and what it said of their arguments becomes each hook's `if`.

use ctxc_project::claude::matcher::{self, MatcherReach};
use ctxc_project::claude::permission_rule::mistake_in_condition;
use ctxc_project::claude::wiring::{KnownNames, Matched};
use ctxc_syntax::json::edit::{JsonCursor, NewJson};
use ctxc_syntax::names::Names;

use crate::fix::repair::{Repair, STARTS_HOOK, Spot};
use crate::prose::near_misses::near_miss;
use crate::rules::prelude::*;
use crate::rules::settings::permission_rule::{MendedRule, mended};

pub(super) static MATCH: FixKind = FixKind { name: "hook-matcher", phase: Phase::Spelling, joined_title: None };

/// One of the things that a matcher is for.
struct MatcherChoice {
    /// A name, or an expression for MCP tools.
    tool: String,
    argument: Option<String>,
}

impl MatcherChoice {
    fn as_rule(&self) -> String {
        match &self.argument {
            Some(argument) => format!("{}({argument})", self.tool),
            None => self.tool.clone(),
        }
    }
}

pub(super) fn rewrite_matcher(spot: Spot, matched: Matched) -> Option<Repair> {
    let written = spot.string()?;
    let (matcher, conditions) = match matched {
        _ if written == "**" => ("*".to_owned(), Vec::new()),
        Matched::OneOf(words) => (among_words(&written, words)?, Vec::new()),
        _ => among_tools(&written, spot.wiring())?,
    };
    let mut splices = vec![spot.rewritten(&matcher)?];
    if !conditions.is_empty() {
        splices.extend(narrowed(spot.json?.parent()?, &conditions)?);
    }
    Some(Repair::respelling(&written, &matcher, splices).doubt(STARTS_HOOK))
}

pub(super) fn move_condition(spot: Spot, matched: Matched) -> Option<Repair> {
    let part = spot.json?;
    let condition = spot.string()?;
    if !matches!(matched, Matched::Tool) || mistake_in_condition(&condition, spot.wiring()).is_some() {
        return None;
    }
    let splices = [narrowed(part.parent()?, &[condition])?, vec![part.removed()?]].concat();
    Some(Repair::new("Move `if` into each hook", splices).doubt("The hooks stop running for anything else."))
}

pub(super) fn rewrite_condition(spot: Spot, matched: Matched) -> Option<Repair> {
    if !matches!(matched, Matched::Tool) {
        return None;
    }
    let written = spot.string()?;
    let MendedRule { rules, doubts } = mended(&written, |rule| mistake_in_condition(rule, spot.wiring()))?;
    let (first, others) = rules.split_first()?;
    let mut splices = vec![spot.rewritten(first)?];
    if !others.is_empty() {
        splices.push(repeated(spot.json?.parent()?, others));
    }
    Some(Repair::respelling(&written, &rules.join("`, `"), splices).doubt(STARTS_HOOK).doubts(doubts))
}

/// Gives each hook of a group the conditions. Returns `None` if a hook has one already, since it can't have two.
fn narrowed(group: JsonCursor, conditions: &[String]) -> Option<Vec<Splice>> {
    let (first, others) = conditions.split_first()?;
    let mut splices = Vec::new();
    for hook in group.get("hooks")?.items() {
        if !hook.is_object() || hook.get("if").is_some() {
            return None;
        }
        splices.push(hook.extended(vec![NewJson::member("if", &**first)]));
        splices.push(repeated(hook, others));
    }
    Some(splices)
}

/// An `if` holds one rule, so each further one takes a copy of the hook.
fn repeated(hook: JsonCursor, conditions: &[String]) -> Splice {
    hook.followed_by(conditions.iter().map(|condition| {
        let members = hook.members().filter(|(key, _)| *key != "if").map(NewJson::from);
        NewJson::object(members.chain([NewJson::member("if", &**condition)]))
    }))
}

fn among_words(matcher: &str, words: Names) -> Option<String> {
    let mut meant = Vec::new();
    for word in matcher.split(['|', ',', ' ']).filter(|word| !word.is_empty()) {
        meant.push(near_miss(word, words.iter())?);
    }
    if meant.is_empty() { None } else { Some(meant.join("|")) }
}

/// Returns the matcher that works, and the conditions that it needs beside it.
fn among_tools(written: &str, known: &KnownNames) -> Option<(String, Vec<String>)> {
    let choices = choices(written, known)?;
    let has_expression = choices.iter().any(|choice| choice.tool.contains('*'));
    let mut tools = Vec::new();
    for MatcherChoice { tool, .. } in &choices {
        // In an expression, `Edit` would match `NotebookEdit` too.
        let tool = if has_expression && !tool.contains('*') { format!("^{tool}$") } else { tool.clone() };
        if !tools.contains(&tool) {
            tools.push(tool);
        }
    }
    let mut conditions = Vec::new();
    if choices.iter().any(|choice| choice.argument.is_some()) {
        conditions.extend(choices.iter().map(MatcherChoice::as_rule));
        if has_expression || conditions.iter().any(|rule| mistake_in_condition(rule, known).is_some()) {
            return None;
        }
    }
    let working = tools.join("|");
    if matcher::reach(&working, Matched::Tool, known) != MatcherReach::AsMeant {
        return None;
    }
    Some((working, conditions))
}

/// Reads a matcher in any of the forms that people try. Returns `None` unless all of it is understood.
fn choices(matcher: &str, known: &KnownNames) -> Option<Vec<MatcherChoice>> {
    let without_flags = pattern!(r"^(?:\(\?i\)(.*)|/(.*)/i?)$").replace_all(matcher, "$1$2");
    let bare = pattern!(r#"\btool(?:_name)? *===? *["']([\w-]+)["']"#).replace_all(&without_flags, "$1");
    let parts = pattern!(r"(?:\([^()]*\)|[^|,])+").find_iter(&bare).map(|part| part.as_str().trim());
    let mut all = Vec::new();
    for part in parts.filter(|part| !part.is_empty()) {
        if let Some(call) = pattern!(r"^([A-Za-z]+)(?:\((.*)\)|:(.+))$").captures(part) {
            all.push(called(near_miss(&call[1], known.tool_names())?, call.get(2).or(call.get(3))?.as_str())?);
            continue;
        }
        for word in part.split(' ').filter(|word| !word.is_empty()) {
            let word = word.trim_matches(['^', '$']);
            let tool = match tool_named(word, known) {
                Some(tool) => tool,
                // Standing alone, an unknown name may be another version's tool. Among words, it may be a command.
                None if pattern!(r"^[\w-]+$").is_match(part) => word.to_owned(),
                None => return None,
            };
            all.push(MatcherChoice { tool, argument: None });
        }
    }
    if all.is_empty() { None } else { Some(all) }
}

fn called(tool: &str, argument: &str) -> Option<MatcherChoice> {
    let argument = argument.trim();
    if matches!(argument, "" | "*" | "**" | ".*") {
        return Some(MatcherChoice { tool: tool.to_owned(), argument: None });
    }
    // A condition is a glob, and without a star it holds for one exact command.
    let is_expression = pattern!(r"[\\|^$()]|\.[*+]").is_match(argument);
    if is_expression || tool == "Bash" && !argument.contains('*') {
        return None;
    }
    Some(MatcherChoice { tool: tool.to_owned(), argument: Some(argument.to_owned()) })
}

fn tool_named(word: &str, known: &KnownNames) -> Option<String> {
    if !word.starts_with("mcp__") {
        near_miss(word, known.tool_names()).map(str::to_owned)
    } else if word.contains('*') || pattern!("^mcp__.+__.").is_match(word) {
        Some(word.to_owned())
    } else {
        Some(format!("{}__.*", word.trim_end_matches('_')))
    }
}

#[cfg(test)]
mod tests {
    use ctxc_project::claude::LATEST;

    use super::*;

    #[test]
    fn a_matcher_is_rewritten_only_where_all_of_it_is_understood() {
        let working =
            |matcher| among_tools(matcher, &LATEST.names).map(|(tools, ifs)| [vec![tools], ifs].concat().join(" "));
        let plain = [
            ("edit|Wirte|apply_patch", "Edit|Write|apply_patch"),
            ("Write Read", "Write|Read"),
            ("/^read$/i", "Read"),
            ("Read|Bash(*)", "Read|Bash"),
            ("Edit|mcp__shop", "^Edit$|mcp__shop__.*"),
            (r#"tool == "Edit" || tool == "Write""#, "Edit|Write"),
            ("Write:package.json|Read", "Write|Read Write(package.json) Read"),
        ];
        for (matcher, expected) in plain {
            assert_eq!(working(matcher).unwrap_or_default(), expected);
        }
        for guess in [
            " ",
            "MultiEdit",
            "Bash git",
            "Bash.*git",
            "Bash(git commit)",
            "Edit(.*ts)",
            "*.ts",
            r#"tool == "Bash" && x"#,
        ] {
            assert_eq!(working(guess), None, "{guess}");
        }
    }
}
