//! What a hook's matcher can match.
//!
//! A matcher of only names and separators is a list of exact names. Any other is a JavaScript regular
//! expression, which may match anywhere in a name.

use ctxc_common::pattern;
use ctxc_syntax::names::Names;
use regex::Regex;

use super::spelling::near_miss;
use super::wiring::{KnownNames, Matched};

#[derive(Debug, Clone, PartialEq)]
pub enum MatcherReach {
    AsMeant,
    Nothing,
    /// The matcher has only names that ctxc doesn't know, and that a newer version may.
    Unknown,
    /// The matcher works, except for these parts.
    Without(Vec<String>),
    /// The matcher is a condition in some other language, whose `||` matches any name.
    Everything,
}

pub fn reach(matcher: &str, matched: Matched, known: &KnownNames) -> MatcherReach {
    match matched {
        _ if matches!(matcher, "" | "*") => MatcherReach::AsMeant,
        Matched::Tool => among_tools(matcher, known),
        Matched::OneOf(words) => among_words(matcher, words),
        Matched::Anything => MatcherReach::AsMeant,
    }
}

fn among_tools(matcher: &str, known: &KnownNames) -> MatcherReach {
    if let Some(names) = exact_names(matcher) {
        return names_among_tools(&names, known);
    }
    let Some(parts) = alternatives(matcher) else { return MatcherReach::Nothing };
    let dead: Vec<_> = parts.iter().copied().filter(|part| matches_no_tool(part, known)).collect();
    if dead.len() == parts.len() {
        MatcherReach::Nothing
    } else if !dead.is_empty() && parts.contains(&"") {
        MatcherReach::Everything
    } else {
        without(dead)
    }
}

fn names_among_tools(names: &[&str], known: &KnownNames) -> MatcherReach {
    let mut dead = names.to_vec();
    dead.retain(|name| !known.is_tool(name) && !pattern!("^mcp__.+__.").is_match(name));
    if dead.len() == names.len() {
        let may_be_newer = names.iter().any(|name| known.may_be_newer_tool(name));
        return if may_be_newer { MatcherReach::Unknown } else { MatcherReach::Nothing };
    }
    // Any other name may be that of an older version's tool, or of another program's.
    dead.retain(|name| {
        name.starts_with("mcp__") || near_miss(name, known.tool_names()).is_some_and(|meant| !names.contains(&meant))
    });
    without(dead)
}

fn among_words(matcher: &str, words: Names) -> MatcherReach {
    let matches_one = match exact_names(matcher) {
        Some(names) => names.into_iter().any(|name| words.contains(name)),
        None => alternatives(matcher).is_some() && may_match(matcher, words.iter()),
    };
    if matches_one { MatcherReach::AsMeant } else { MatcherReach::Nothing }
}

fn without(dead: Vec<&str>) -> MatcherReach {
    if dead.is_empty() {
        MatcherReach::AsMeant
    } else {
        MatcherReach::Without(dead.into_iter().map(str::to_owned).collect())
    }
}

/// Returns `None` for a matcher that is a regular expression.
fn exact_names(matcher: &str) -> Option<Vec<&str>> {
    if !pattern!("^[A-Za-z0-9_ ,|-]+$").is_match(matcher) {
        return None;
    }
    Some(matcher.split(['|', ',']).map(str::trim).collect())
}

/// Returns the parts between the outermost bars, or `None` if JavaScript refuses the expression.
fn alternatives(expression: &str) -> Option<Vec<&str>> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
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
    if depth == 0 { Some(parts) } else { None }
}

/// Nobody knows the names of all MCP tools, so it takes more than matching no built-in one.
fn matches_no_tool(part: &str, known: &KnownNames) -> bool {
    let name = part.trim_start_matches('^').split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    let is_of_builtin = known.is_tool(name) || part.starts_with('^') && near_miss(name, known.tool_names()).is_some();
    let needs_impossible_sign = pattern!(r#"^[^(\[{]*[ "',;=/](?:[^*?]|$)"#).is_match(part);
    (is_of_builtin || needs_impossible_sign) && !may_match(part, known.tool_names())
}

/// An expression that uses what only JavaScript has is taken to match.
fn may_match<'n>(expression: &str, mut names: impl Iterator<Item = &'n str>) -> bool {
    Regex::new(expression).ok().is_none_or(|regex| names.any(|name| regex.is_match(name)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claude::LATEST;

    fn for_tools(matcher: &str) -> MatcherReach {
        reach(matcher, Matched::Tool, &LATEST.names)
    }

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
            assert_eq!(for_tools(matcher), MatcherReach::AsMeant, "{matcher}");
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
            assert_eq!(for_tools(matcher), MatcherReach::Nothing, "{matcher}");
        }
        assert_eq!(for_tools("Read|Bash(git *)"), MatcherReach::Without(vec!["Bash(git *)".into()]));
        assert_eq!(for_tools("ObserverReport"), MatcherReach::Unknown);
        assert_eq!(for_tools("Read|Wirte"), MatcherReach::Without(vec!["Wirte".into()]));
        assert_eq!(for_tools(r#"tool == "Edit" || tool == "Write""#), MatcherReach::Everything);
    }
}
