//! Values that the text before them calls a secret, as in `--password hunter`.
//!
//! This is less sure than a credential of a known kind, so it masks and raises no finding.

use std::ops::Range;

use crate::pattern;
use crate::pattern::Pattern;

/// A shorter value after a name is more often a word of a sentence.
const MIN_LENGTH: usize = 6;

/// After a vague label a value must be longer, so that "Primary key: uuid_v7" and "First pass: es2022" are spared.
const MIN_LENGTH_IF_VAGUE: usize = 12;

/// The last word of a name that stands for a secret.
const LABELS: [&str; 12] = [
    "token",
    "secret",
    "key",
    "password",
    "passwd",
    "pass",
    "pwd",
    "pw",
    "auth",
    "authorization",
    "cookie",
    "credentials",
];

/// Returns the spans of labelled values, in no order.
///
/// Each pattern is compiled only for a text that may need it, so most runs compile none.
pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    if !text.contains(['=', ':', '-']) {
        return spans;
    }
    let lower = text.to_ascii_lowercase();
    for label in LABELS {
        for (start, _) in lower.match_indices(label) {
            spans.extend(value_after_label(text, start..start + label.len()));
        }
    }
    if text.contains("://") {
        spans.extend(values(text, pattern!(r"://[A-Za-z0-9_.%+-]*:([!#-.0-?A-~]+)@")));
    }
    if text.contains("://") && lower.contains("hook") {
        // A webhook's path is its password.
        spans.extend(values(text, pattern!(r#"://(?:web)?hooks?\.[!-.0-~]+/([^\s"'`)\\]+)"#)));
        // Without a digit, it is more likely a page about webhooks.
        spans.extend(values(text, pattern!(r#"://[!-~]+?/webhooks?/([^\s"'`)\\]*[0-9][^\s"'`)\\]*)"#)));
    }
    if text.contains("curl ") || text.contains("wget ") {
        spans.extend(values(text, pattern!(r#" (?:-[a-z]*u ?|--user[= ])["']?[A-Za-z0-9_.@-]+:([^\s"'`)\\]+)"#)));
    }
    if text.contains("sshpass ") || text.contains("mysql") || text.contains(" login ") {
        let option = pattern!(
            r#"(?:(?:sshpass|login)(?: [!-~]+){0,6}? -p ?|mysql[a-z]*(?: [!-~]+){0,6}? -p)["']?([^\s"'`)\\]+)"#
        );
        spans.extend(values(text, option));
    }
    spans
}

/// Whether the value is a variable, a path or a placeholder that stands in for a secret.
pub fn is_stand_in(value: &str) -> bool {
    pattern!(r"(?i-u)^(?:[$<*{\[-]|\.{0,2}/|~/|false\b)|your|xxx|example|placeholder|change[-_ ]?me|\$\{")
        .is_match(value)
}

/// Returns the spans that the pattern's one group matches, apart from stand-ins.
fn values(text: &str, pattern: &'static Pattern) -> Vec<Range<usize>> {
    let found = pattern.captures_iter(text).filter_map(|found| found.get(1));
    found.filter(|value| !is_stand_in(value.as_str())).map(|value| value.range()).collect()
}

fn value_after_label(text: &str, label: Range<usize>) -> Option<Range<usize>> {
    let after = &text[label.end..];
    let signs = after.trim_start_matches(['\\', '"', '\'', '*']);
    if !signs.starts_with(['=', ':', ',', ' ']) {
        return None;
    }
    let name = &text[text[..label.start].trim_end_matches(is_in_name).len()..label.end];
    if is_ordinary_word(name) {
        return None;
    }
    let is_option = name.starts_with("--");
    let rest = match signs.split_at(1) {
        ("=", rest) => rest,
        (":", rest) => rest.strip_prefix("** ").unwrap_or(rest).trim_start_matches(' '),
        (" ", rest) if rest.starts_with("= \"") || rest.starts_with("= '") => &rest["= ".len()..],
        (_, rest) if is_option => rest.trim_start_matches(' '),
        _ => return None,
    };

    // In prose, backticks also hold the name of a variable, so such a value counts as unquoted.
    let rest = if signs.starts_with(':') { rest.trim_start_matches('`') } else { rest };
    let unquoted = rest.trim_start_matches(['\\', '"', '\'']);
    let is_quoted = unquoted.len() < rest.len();
    let value = without_scheme(unquoted);
    let has_scheme = value.len() < unquoted.len();
    let start = text.len() - value.len();
    let value = &value[..value.find(|c| ends_value(c, is_quoted)).unwrap_or(value.len())];

    // In prose, a colon after such a word starts an explanation.
    let is_header = name.starts_with(['X', 'x']) && name.contains('-');
    let may_be_prose = signs.starts_with(':') && !is_quoted && !has_scheme && !is_header;
    let is_vague = may_name_an_entry(name) || name.eq_ignore_ascii_case("pass");
    let min_length = if may_be_prose && is_vague { MIN_LENGTH_IF_VAGUE } else { MIN_LENGTH };
    let needs_digit = may_be_prose || may_name_an_entry(name);
    let is_secret = value.len() >= min_length && (!needs_digit || value.contains(|c: char| c.is_ascii_digit()));
    let is_mode_of_fetch = name == "credentials" && matches!(value, "include" | "same-origin");
    if !is_secret || is_mode_of_fetch || is_stand_in(value) {
        return None;
    }
    Some(start..start + value.len())
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_')
}

fn ends_value(c: char, is_quoted: bool) -> bool {
    "\\\"'`\r\n".contains(c) || !is_quoted && (c.is_whitespace() || ";&|)".contains(c))
}

/// Whether the name is an ordinary word that merely ends in a label.
fn is_ordinary_word(name: &str) -> bool {
    let last_word = name.rsplit(['-', '_']).next().unwrap_or(name);
    ["bypass", "compass", "hotkey", "monkey"].iter().any(|word| last_word.eq_ignore_ascii_case(word))
}

/// Most keys open nothing: they name an entry, as in `--key settings` or `"event_key": "saved"`.
fn may_name_an_entry(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let kinds = ["api", "secret", "access", "private", "auth", "license", "signing", "encryption", "master", "x-"];
    name.ends_with("key") && !kinds.iter().any(|kind| name.contains(kind))
}

fn without_scheme(value: &str) -> &str {
    for scheme in ["bearer ", "basic ", "token "] {
        if value.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme)) {
            return &value[scheme.len()..];
        }
    }
    value
}
