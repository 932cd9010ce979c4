//! The names by which an agent's prompt calls on skills, or a skill's body on agents.

use ctxc_common::pattern;
use ctxc_syntax::markdown::prose::{Prose, ReadAs};

const MAX_NAMES: usize = 32;

/// Returns, each once, the first words that look like names on the lines that speak of the other kind of file.
pub(crate) fn called_names<'p>(prose: &'p Prose) -> Vec<&'p str> {
    let other_kind = match prose.read_as {
        ReadAs::Agent => pattern!(r"skill|스킬|スキル|技能|[ `]/[a-z]"),
        _ => pattern!(r"agent|task\(|에이전트|エージェント|智能体|代理"),
    };
    // A word without a hyphen is a name only where it is marked as one.
    let marked_name = pattern!(
        r"[a-z0-9]+(?:-[a-z0-9]+)+",
        r#"|(?:[`"'*/@]|_type[:=] ?)[a-z0-9-]+"#,
        r"|\b[a-z0-9]+ (?:skill|(?:sub-?)?agent)\b",
    );
    let mut names = Vec::new();
    let mut rest = &prose.lower[prose.start..];
    // One search for the next such line is quicker than a search in every line.
    while let Some(mention) = other_kind.find(rest) {
        let line_start = rest[..mention.start()].rfind('\n').map_or(0, |at| at + 1);
        let line_end = rest[mention.end()..].find('\n').map_or(rest.len(), |at| mention.end() + at);
        for found in marked_name.find_iter(&rest[line_start..line_end]) {
            let name = without_marks(found.as_str());
            if !names.contains(&name) {
                names.push(name);
            }
            if names.len() == MAX_NAMES {
                return names;
            }
        }
        rest = &rest[line_end..];
    }
    names
}

/// Returns `x` for `@x`, `_type: x` and `x skill`. Capture groups would do the same, but with a far slower engine.
fn without_marks(marked: &str) -> &str {
    let name = marked.strip_prefix("_type").unwrap_or(marked);
    let name = name.trim_start_matches(['`', '"', '\'', '*', '/', '@', ':', '=', ' ']);
    name.split_once(' ').map_or(name, |(name, _)| name)
}

#[test]
fn names_are_found_only_where_they_are_marked_on_lines_about_the_other_kind() {
    let body =
        "Read `notes` and run-book.\nSet subagent_type: a, then @b or the c agent.\n`d` or e-f, as an agent: `d`";
    let prose = Prose::new(body.as_bytes(), ReadAs::Skill);
    assert_eq!(called_names(&prose), ["a", "b", "c", "d", "e-f", "an"]);
}
