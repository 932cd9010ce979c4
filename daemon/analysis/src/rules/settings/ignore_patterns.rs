//! Patterns that were meant to keep files from Claude, as the rules that do.

pub(crate) const IS_STRICTER: &str = "Claude can then not read these files at all, even when you ask it to.";

/// Returns the rule for a line as in `.gitignore`. Returns `None` for a negation, and for what a rule
/// would read differently.
pub(crate) fn deny_rule(pattern: &str) -> Option<String> {
    if pattern.is_empty() || pattern.starts_with(['!', '~']) || pattern.contains(['(', ')', '{', '\\']) {
        return None;
    }
    let (path, inside) = match pattern.strip_suffix('/') {
        Some(folder) => (folder, "/**"),
        None => (pattern, ""),
    };
    let start = if path.starts_with("**/") {
        ""
    } else if path.contains('/') {
        "/"
    } else {
        "**/"
    };
    Some(format!("Read({start}{}{inside})", path.trim_start_matches("./").trim_start_matches('/')))
}

#[test]
fn a_pattern_keeps_its_reach() {
    let rules =
        ["*.env", "dist/", "/dist", "config/*.env", "**/a/b", "!a"].map(|line| deny_rule(line).unwrap_or_default());
    assert_eq!(rules, ["Read(**/*.env)", "Read(**/dist/**)", "Read(/dist)", "Read(/config/*.env)", "Read(**/a/b)", ""]);
}
