//! Mentions of skills and commands in instructions.

use ctxc_common::pattern;
use ctxc_syntax::markdown::limits::Limit;
use ctxc_syntax::markdown::outline::{Span, covers};
use ctxc_syntax::markdown::prose::Prose;
use ctxc_syntax::markdown::removal::says_something_is_gone;
use serde::{Deserialize, Serialize};

/// How much of the line on each side of a mention can say what it is.
const CONTEXT_BYTES: usize = 160;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reference {
    pub name: String,
    pub span: Span,
    pub kind: ReferenceKind,
}

/// What the words around a name present it as.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum ReferenceKind {
    /// The text calls it a skill, so it is broken if there is none.
    Skill,
    /// The text calls it a command. It is broken if neither Claude Code nor the project's own product has one.
    Command,
    /// A `/name` or a named skill, which is broken only if a skill of that name fails to load.
    Calls,
    /// A path, which the model can read either way, or something that the text says is gone.
    Other,
}

impl ReferenceKind {
    /// Whether the reference is broken if nothing has its name.
    pub fn must_exist(self) -> bool {
        matches!(self, Self::Skill | Self::Command)
    }
}

pub(super) fn find(prose: &Prose) -> Vec<Reference> {
    let not_prose = prose.not_prose();
    let mut found = after_slashes(prose, &not_prose);
    found.extend(named_skills(prose, &not_prose));
    found
}

/// The references that are written as `/name`.
fn after_slashes(prose: &Prose, not_prose: &[Span]) -> Vec<Reference> {
    let text = &*prose.source.text;
    let slashed = pattern!(r#"(?m)(?:^|[ \t(`"'*\[|]|[^\x00-\x7f])/([A-Za-z0-9][A-Za-z0-9_-]*(?::[A-Za-z0-9_-]+)*)"#);
    let names = slashed.captures_iter(text).filter_map(|mention| mention.get(1));
    let mut found = Vec::new();
    for name in prose.exceeded.take(Limit::SkillReferences, names) {
        let line = prose.source.line_around(name.start());
        let start = text.ceil_char_boundary(line.start.max(name.start().saturating_sub(CONTEXT_BYTES)));
        let end = text.floor_char_boundary(line.end.min(name.end() + CONTEXT_BYTES));
        let before = &text[start..name.start() - 1];
        let after = &text[name.end()..end];
        let is_longer_path = pattern!(r"^(?:/|\.[A-Za-z0-9]|[?=]\S|:?[*{<])").is_match(after);
        if !is_longer_path && !covers(not_prose, name.start()) {
            let kind = kind_in_context(name.as_str(), &before.to_lowercase(), &after.to_lowercase());
            found.push(Reference { name: name.as_str().to_owned(), span: name.range(), kind });
        }
    }
    found
}

/// The references that are written as `skills/name`, or as a quoted name beside the word "skill".
fn named_skills(prose: &Prose, not_prose: &[Span]) -> Vec<Reference> {
    let text = &*prose.source.text;
    let named = pattern!(
        r"skills/([A-Za-z0-9_-]+)|[`*]([A-Za-z0-9_:-]+)[`*]+ ?(?:[Ss]kill|스킬|スキル|技能)|[Ss]kill:? ?[(`\x22]+([A-Za-z0-9_:-]+)"
    );
    let names = named.captures_iter(text).filter_map(|mention| mention.iter().skip(1).flatten().next());
    let mut found = Vec::new();
    for name in prose.exceeded.take(Limit::SkillReferences, names) {
        if !covers(not_prose, name.start()) {
            let is_path = text[..name.start()].ends_with('/');
            let kind = if is_path { ReferenceKind::Other } else { ReferenceKind::Calls };
            found.push(Reference { name: name.as_str().to_owned(), span: name.range(), kind });
        }
    }
    found
}

/// `before` and `after` are the words on each side of `/name`, in lower case.
fn kind_in_context(name: &str, before: &str, after: &str) -> ReferenceKind {
    let is_sample =
        pattern!(r"^(?:(?:my|your|some|example)-.*|.*-name|name|foo|bar|xxx+|skills?|commands?|slash|[0-9]+|.)$")
            .is_match(name);
    if is_sample || says_something_is_gone(before) || says_something_is_gone(after) {
        return ReferenceKind::Other;
    }
    let called_skill = pattern!(r#"(?:\bskills?|see also|심화|스킬|スキル|技能)[:： `*"'(]+$"#).is_match(before)
        || pattern!(r#"^[`*"')]* ?(?:skill\b|스킬|スキル|技能)"#).is_match(after);
    let called_command =
        pattern!(r#"\b(?:run|invoke|command:?) [`*]*$|slash commands?[:：]?[ `*"'(]*$|(?:运行|执行|调用) ?`?$"#)
            .is_match(before)
            || pattern!(
                r#"^[`*"')]* ?slash command|^[`*]* ?(?:command\b|커맨드|명령|コマンド|命令|[을를] 실행|を実行)"#
            )
            .is_match(after);
    // These words name other things that have slash commands or paths.
    let elsewhere = pattern!(
        r"\b(?:bots?|comments?|chat|slack|discord|telegram|github|gitlab|repl|tui|cli",
        r"|codex|cursor|gemini|copilot|windsurf|cline|endpoints?|routes?|urls?|api|http|get|post|pages?|paths?",
        r"|director(?:y|ies)|folders?|scripts?|binary|container|users? can)\b",
    );
    let is_foreign = elsewhere.is_match(before) || elsewhere.is_match(after);
    let is_folder = pattern!(r"^[`*]* (?:folder|director|path|route|page|endpoint)").is_match(after);
    if is_folder || is_foreign && !called_skill {
        ReferenceKind::Other
    } else if called_skill {
        ReferenceKind::Skill
    } else if called_command {
        ReferenceKind::Command
    } else {
        ReferenceKind::Calls
    }
}

#[cfg(test)]
mod tests {
    use ctxc_syntax::markdown::prose::ReadAs;

    use super::*;

    fn required_names(text: &str) -> Vec<String> {
        let found = find(&Prose::new(text.as_bytes(), ReadAs::Instructions));
        found.into_iter().filter(|reference| reference.kind.must_exist()).map(|reference| reference.name).collect()
    }

    #[test]
    fn text_that_presents_a_skill() {
        for text in
            ["run the `/ship` skill", "Run `/ship` first", "> See also: /ship", "> 심화: /ship", "`/ship` スキルを使う"]
        {
            assert_eq!(required_names(text), ["ship"], "{text}");
        }
    }

    #[test]
    fn a_word_in_a_path_does_not_say_that_the_skill_is_gone() {
        assert_eq!(required_names("Run the `/ship` skill on src/legacy/"), ["ship"]);
    }

    #[test]
    fn paths_routes_and_other_programs() {
        let texts = [
            "Use `/tests` for test files",
            "GET /health-check and /api/users",
            "Comment the `/retest` command on the PR",
            "run /usr/bin/env or /run.sh",
            "type the `/skill-name` command",
            "The `/old` skill was removed",
            "The `/old` skill is obsolete",
            "## 에이전트/스킬/MCP 동기화",
            "スキル/MCP の一覧",
        ];
        for text in texts {
            assert_eq!(required_names(text), [""; 0], "{text}");
        }
    }
}
