//! A matcher names its tools as Claude Code does, and what it said of their arguments becomes each hook's `if`.

use ctxc_project::claude::wiring::{Matched, Wiring};
use ctxc_syntax::json::edit::{New, Part};
use ctxc_syntax::names::Names;

use super::reach::{self, Reach};
use crate::fix::repair::{Repair, STARTS_HOOK, Spot};
use crate::rules::name_lists::near_miss;
use crate::rules::prelude::*;
use crate::rules::settings::permission_rule::{Working, in_condition};

pub(super) static MATCH: FixKind = FixKind { name: "hook-matcher", phase: Phase::Spelling, joined_title: None };

/// One of the things that a matcher is for.
struct Choice {
    /// A name, or an expression for MCP tools.
    tool: String,
    argument: Option<String>,
}

pub(super) fn of_matcher(spot: Spot, matched: Matched) -> Option<Repair> {
    let written = spot.string()?;
    let (matcher, conditions) = match matched {
        _ if written == "**" => ("*".to_owned(), Vec::new()),
        Matched::OneOf(words) => (among_words(&written, words)?, Vec::new()),
        _ => among_tools(&written, spot.known())?,
    };
    let mut splices = vec![spot.rewritten(&matcher)?];
    if !conditions.is_empty() {
        splices.extend(narrowed(spot.json?.parent()?, &conditions)?);
    }
    Some(Repair::respelling(&written, &matcher, splices).doubt(STARTS_HOOK))
}

pub(super) fn of_stray_condition(spot: Spot, matched: Matched) -> Option<Repair> {
    let (part, condition) = (spot.json?, spot.string()?);
    if !matches!(matched, Matched::Tool) || in_condition(&condition, spot.known()).is_some() {
        return None;
    }
    let splices = [narrowed(part.parent()?, &[condition])?, vec![part.removed()?]].concat();
    Some(Repair::new("Move `if` into each hook", splices).doubt("The hooks stop running for anything else."))
}

pub(super) fn of_condition(spot: Spot, matched: Matched) -> Option<Repair> {
    let (written, mistake) = (spot.string()?, |rule: &str| in_condition(rule, spot.known()));
    let Working { rules, doubts } = mistake(&written).filter(|_| matches!(matched, Matched::Tool))?.mended(mistake)?;
    let (first, others) = rules.split_first()?;
    let mut splices = vec![spot.rewritten(first)?];
    if !others.is_empty() {
        splices.push(repeated(spot.json?.parent()?, others));
    }
    Some(Repair::respelling(&written, &rules.join("`, `"), splices).doubt(STARTS_HOOK).doubts(doubts))
}

/// `None` if a hook has a condition already, since it can't have two.
fn narrowed(group: Part, conditions: &[String]) -> Option<Vec<Splice>> {
    let (first, others) = conditions.split_first()?;
    let of_hook = |hook: Part| {
        let is_free = hook.is_object() && hook.get("if").is_none();
        is_free.then(|| [hook.extended(vec![New::member("if", &**first)]), repeated(hook, others)])
    };
    Some(group.get("hooks")?.items().map(of_hook).collect::<Option<Vec<_>>>()?.concat())
}

/// An `if` holds one rule, so each further one takes a copy of the hook.
fn repeated(hook: Part, conditions: &[String]) -> Splice {
    let copy = |condition: &String| {
        let members = hook.members().filter(|(key, _)| *key != "if").map(New::from);
        New::object(members.chain([New::member("if", &**condition)]))
    };
    hook.followed_by(conditions.iter().map(copy))
}

fn among_words(matcher: &str, words: Names) -> Option<String> {
    let meant =
        matcher.split(['|', ',', ' ']).filter(|word| !word.is_empty()).map(|word| near_miss(word, words.iter()));
    Some(meant.collect::<Option<Vec<_>>>()?.join("|")).filter(|matcher| !matcher.is_empty())
}

/// The matcher that works, and the conditions that it needs beside it.
fn among_tools(matcher: &str, known: &Wiring) -> Option<(String, Vec<String>)> {
    let choices = choices(matcher, known)?;
    let has_expression = choices.iter().any(|choice| choice.tool.contains('*'));
    let mut tools = Vec::new();
    for Choice { tool, .. } in &choices {
        // In an expression, `Edit` would match `NotebookEdit` too.
        let tool = if has_expression && !tool.contains('*') { format!("^{tool}$") } else { tool.clone() };
        tools.extend(Some(tool).filter(|tool| !tools.contains(tool)));
    }
    let condition = |Choice { tool, argument }: &Choice| {
        let rule = argument.as_ref().map_or_else(|| tool.clone(), |argument| format!("{tool}({argument})"));
        (!has_expression && in_condition(&rule, known).is_none()).then_some(rule)
    };
    let is_narrow = choices.iter().any(|choice| choice.argument.is_some());
    let conditions = if is_narrow { choices.iter().map(condition).collect::<Option<_>>()? } else { Vec::new() };
    let matcher = tools.join("|");
    (reach::among_tools(&matcher, known) == Reach::AsMeant).then_some((matcher, conditions))
}

fn choices(matcher: &str, known: &Wiring) -> Option<Vec<Choice>> {
    let undressed = pattern!(r"^(?:\(\?i\)(.*)|/(.*)/i?)$").replace_all(matcher, "$1$2");
    let bare = pattern!(r#"\btool(?:_name)? *===? *["']([\w-]+)["']"#).replace_all(&undressed, "$1");
    let parts = pattern!(r"(?:\([^()]*\)|[^|,])+").find_iter(&bare).map(|part| part.as_str().trim());
    let mut all = Vec::new();
    for part in parts.filter(|part| !part.is_empty()) {
        if let Some(call) = pattern!(r"^([A-Za-z]+)(?:\((.*)\)|:(.+))$").captures(part) {
            all.push(called(near_miss(&call[1], known.tool_names())?, call.get(2).or(call.get(3))?.as_str())?);
        } else {
            for word in part.split(' ').filter(|word| !word.is_empty()) {
                let word = word.trim_matches(['^', '$']);
                // Standing alone, an unknown name may be another version's tool. Among words, it may be a command.
                let foreign = || Some(word.to_owned()).filter(|_| pattern!(r"^[\w-]+$").is_match(part));
                all.push(Choice { tool: tool_named(word, known).or_else(foreign)?, argument: None });
            }
        }
    }
    Some(all).filter(|all| !all.is_empty())
}

fn called(tool: &str, argument: &str) -> Option<Choice> {
    let argument = Some(argument.trim()).filter(|argument| !matches!(*argument, "" | "*" | "**" | ".*"));
    // A condition is a glob, and without a star it holds for one exact command.
    let is_glob = |text: &str| !pattern!(r"[\\|^$()]|\.[*+]").is_match(text) && (tool != "Bash" || text.contains('*'));
    argument.is_none_or(is_glob).then(|| Choice { tool: tool.to_owned(), argument: argument.map(str::to_owned) })
}

fn tool_named(word: &str, known: &Wiring) -> Option<String> {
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
            |matcher| among_tools(matcher, &LATEST.wiring).map(|(tools, ifs)| [vec![tools], ifs].concat().join(" "));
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
