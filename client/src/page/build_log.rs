//! Output ends up in CI logs, whose runners obey commands that they find there.

use textwrap::core::display_width;

/// Returns the text with a space in each `::` that starts a line, and in each `##[` or `##vso[`.
pub fn defused(text: &str) -> String {
    let text = with_brackets(text, " [");
    let mut out = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        match command_start(line) {
            Some(colon) => out.extend([&line[..=colon], " ", &line[colon + 1..]]),
            None => out += line,
        }
    }
    out
}

/// Returns JSON with the same values, spelled so that no runner sees a command. No line of JSON starts with a colon.
pub fn defused_json(json: &str) -> String {
    with_brackets(json, r"\u005b")
}

/// Returns the text with `bracket` in place of each `[` that follows `##` and perhaps a word.
fn with_brackets(text: &str, bracket: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for piece in text.split_inclusive('[') {
        match piece.strip_suffix('[') {
            Some(before) if before.trim_end_matches(|c: char| c.is_ascii_alphabetic()).ends_with("##") => {
                out.extend([before, bracket])
            }
            _ => out += piece,
        }
    }
    out
}

/// Returns the offset of a leading `::`. Colours are dropped on the way to a log, and a runner looks
/// past what has no width. Markdown's `:::` names no command.
fn command_start(line: &str) -> Option<usize> {
    let mut in_colour = false;
    let mut visible = line.char_indices().filter(|&(_, c)| {
        let is_hidden = in_colour || c == '\x1b';
        in_colour = is_hidden && c != 'm';
        !is_hidden && (c.is_whitespace() || display_width(c.encode_utf8(&mut [0; 4])) > 0)
    });
    let Some((colon, ':')) = visible.find(|(_, c)| !c.is_whitespace()) else { return None };
    let Some((_, ':')) = visible.next() else { return None };
    match visible.next() {
        Some((_, ':')) => None,
        _ => Some(colon),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_broken_and_other_text_is_not() {
        let commands = "::error::a\n  \x1b[36m::stop-commands::b\n\u{200b}::x::\nc ##[error]d ##vso[task.x]";
        let broken = ": :error::a\n  \x1b[36m: :stop-commands::b\n\u{200b}: :x::\nc ## [error]d ##vso [task.x]";
        assert_eq!(defused(commands), broken);
        let harmless = "std::fs\n::: tip\n## [link](a)\n";
        assert_eq!(defused(harmless), harmless);
    }

    #[test]
    fn json_keeps_its_value() {
        let json = defused_json(r###"["##[error]x"]"###);
        assert!(!json.contains("##[") && serde_json::from_str::<[String; 1]>(&json).unwrap() == ["##[error]x"]);
    }
}
