//! What a matcher can match.
//!
//! One of only names and separators is a list of exact names. Any other is a JavaScript regular
//! expression, which may match anywhere in a name.

use ctxc_common::pattern;
use ctxc_project::claude::wiring::Wiring;
use ctxc_syntax::names::Names;
use regex::Regex;

use crate::rules::name_lists::{may_be_newer_tool, near_miss};

#[derive(Debug, PartialEq)]
pub(super) enum Reach<'m> {
    AsMeant,
    Nothing,
    /// Only names that ctxc doesn't know, and that a newer version may.
    Unknown,
    /// All but these parts.
    Without(Vec<&'m str>),
    /// It is a condition in some other language, whose `||` matches any name.
    Everything,
}

pub(super) fn among_tools<'m>(matcher: &'m str, known: &Wiring) -> Reach<'m> {
    if matches!(matcher, "" | "*") {
        return Reach::AsMeant;
    }
    if let Some(names) = exact_names(matcher) {
        let is_alive = |name: &&str| known.is_tool(name) || pattern!("^mcp__.+__.").is_match(name);
        if !names.iter().any(is_alive) {
            return if names.iter().any(|name| may_be_newer_tool(name, known)) {
                Reach::Unknown
            } else {
                Reach::Nothing
            };
        }
        // Any other name may be that of an older version's tool, or of another program's.
        let is_lost = |name: &&str| {
            name.starts_with("mcp__")
                || near_miss(name, known.tool_names()).is_some_and(|meant| !names.contains(&meant))
        };
        return without(names.iter().copied().filter(|name| !is_alive(name) && is_lost(name)).collect());
    }
    let Some(parts) = alternatives(matcher) else { return Reach::Nothing };
    let dead: Vec<_> = parts.iter().copied().filter(|part| matches_no_tool(part, known)).collect();
    if dead.len() == parts.len() {
        Reach::Nothing
    } else if !dead.is_empty() && parts.contains(&"") {
        Reach::Everything
    } else {
        without(dead)
    }
}

pub(super) fn among_words(matcher: &str, words: Names) -> Reach<'static> {
    let matches_one = match exact_names(matcher) {
        _ if matches!(matcher, "" | "*") => true,
        Some(names) => names.into_iter().any(|name| words.contains(name)),
        None => alternatives(matcher).is_some() && may_match(matcher, words.iter()),
    };
    if matches_one { Reach::AsMeant } else { Reach::Nothing }
}

fn without(dead: Vec<&str>) -> Reach<'_> {
    if dead.is_empty() { Reach::AsMeant } else { Reach::Without(dead) }
}

fn exact_names(matcher: &str) -> Option<Vec<&str>> {
    let is_list = pattern!("^[A-Za-z0-9_ ,|-]+$").is_match(matcher);
    is_list.then(|| matcher.split(['|', ',']).map(str::trim).collect())
}

/// The parts between the outermost bars. `None` if JavaScript refuses the expression.
fn alternatives(expression: &str) -> Option<Vec<&str>> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    let mut can_repeat = false;
    for piece in
        pattern!(r"(?s)\\.|\[(?:\\.|[^\]\\])*\]|\(\?(?:[:=!]|<[=!]|<[A-Za-z_]+>)|[*+?]\??|.").find_iter(expression)
    {
        let first = piece.as_str().chars().next()?;
        match first {
            '[' | '\\' if piece.len() == 1 => return None,
            '*' | '+' | '?' if !can_repeat => return None,
            '(' => depth += 1,
            ')' => depth = depth.checked_sub(1)?,
            '|' if depth == 0 => {
                parts.push(&expression[start..piece.start()]);
                start = piece.end();
            }
            _ => {}
        }
        can_repeat = !matches!(first, '(' | '|' | '^' | '*' | '+' | '?');
    }
    parts.push(&expression[start..]);
    (depth == 0).then_some(parts)
}

/// Nobody knows the names of all MCP tools, so it takes more than matching no built-in one.
fn matches_no_tool(part: &str, known: &Wiring) -> bool {
    let name = part.trim_start_matches('^').split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    let is_of_builtin = known.is_tool(name) || part.starts_with('^') && near_miss(name, known.tool_names()).is_some();
    let needs_impossible_sign = pattern!(r#"^[^(\[{]*[ "',;=/](?:[^*?]|$)"#).is_match(part);
    (is_of_builtin || needs_impossible_sign) && !may_match(part, known.tool_names())
}

/// Also if it uses what only JavaScript has.
fn may_match<'n>(expression: &str, mut names: impl Iterator<Item = &'n str>) -> bool {
    Regex::new(expression).ok().is_none_or(|regex| names.any(|name| regex.is_match(name)))
}

#[cfg(test)]
mod tests {
    use ctxc_project::claude::LATEST;

    use super::*;

    #[test]
    fn matchers_as_claude_code_reads_them() {
        let working = [
            "*",
            "Write, Read",
            "Write | Read",
            "Edit|MultiEdit|Write",
            "Task",
            "Rea.*",
            "^(Read|Edit)$",
            "Read(.*)",
            "Bash:*",
            "mcp__shop__.*",
            "mcp__*",
            "mcp__shop__find",
            ".*delete.*",
            "^(?!Read).*",
            "Write|write|apply_patch",
        ];
        for matcher in working {
            assert_eq!(among_tools(matcher, &LATEST.wiring), Reach::AsMeant, "{matcher}");
        }
        let dead = [
            " ",
            "read",
            "^read$",
            "Rea",
            "Write Read",
            "MultiEdit",
            "mcp__shop",
            "/Read/",
            "Bash(git commit*)",
            "Bash.*git",
            "**",
            "Read(",
            "WriteFile",
            "EditWrite",
            "(?i)read",
            "Read|Bash(*)",
            "Read | mcp__.*",
            "Edit:*.ts|Write:*.ts",
            r#"tool == "Read""#,
        ];
        for matcher in dead {
            assert_eq!(among_tools(matcher, &LATEST.wiring), Reach::Nothing, "{matcher}");
        }
        assert_eq!(among_tools("Read|Bash(git *)", &LATEST.wiring), Reach::Without(vec!["Bash(git *)"]));
        assert_eq!(among_tools("ObserverReport", &LATEST.wiring), Reach::Unknown);
        assert_eq!(among_tools("Read|Wirte", &LATEST.wiring), Reach::Without(vec!["Wirte"]));
        assert_eq!(among_tools(r#"tool == "Edit" || tool == "Write""#, &LATEST.wiring), Reach::Everything);
    }
}
