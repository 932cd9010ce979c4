//! Mentions of skills and commands in instructions.

use ctxc_common::pattern;
use ctxc_syntax::markdown::limits::Limit;
use ctxc_syntax::markdown::outline::{Span, covers};
use ctxc_syntax::markdown::prose::Prose;
use serde::{Deserialize, Serialize};

/// How much of the line on each side of a mention can say what it is.
const CONTEXT_BYTES: usize = 160;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reference {
    pub name: String,
    pub span: Span,
    pub wording: Wording,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Wording {
    /// The text calls it a skill, so it is broken if there is none.
    Skill,
    /// The text calls it a command. It is broken if neither Claude Code nor the project's own product has one.
    Command,
    /// A `/name` or a named skill, which is broken only if a skill of that name fails to load.
    Calls,
    /// A path, which the model can read either way, or something that the text says is gone.
    Other,
}

impl Wording {
    pub fn insists(self) -> bool {
        matches!(self, Self::Skill | Self::Command)
    }
}

pub(super) fn find(prose: &Prose) -> Vec<Reference> {
    let (source, ignored) = (&prose.source, &prose.not_prose());
    let text = &*source.text;
    let mut found = Vec::new();
    let slashed = pattern!(r#"(?m)(?:^|[ \t(`"'*\[|]|[^\x00-\x7f])/([A-Za-z0-9][A-Za-z0-9_-]*(?::[A-Za-z0-9_-]+)*)"#);
    for name in
        prose.exceeded.take(Limit::SkillReferences, slashed.captures_iter(text).filter_map(|mention| mention.get(1)))
    {
        let line = source.line_around(name.start());
        let before = &text
            [text.ceil_char_boundary(line.start.max(name.start().saturating_sub(CONTEXT_BYTES)))..name.start() - 1];
        let after = &text[name.end()..text.floor_char_boundary(line.end.min(name.end() + CONTEXT_BYTES))];
        let is_longer_path = pattern!(r"^(?:/|\.[A-Za-z0-9]|[?=]\S|:?[*{<])").is_match(after);
        if !is_longer_path && !covers(ignored, name.start()) {
            let wording = wording(name.as_str(), &before.to_lowercase(), &after.to_lowercase());
            found.push(Reference { name: name.as_str().to_owned(), span: name.range(), wording });
        }
    }
    let named = pattern!(
        r"skills/([A-Za-z0-9_-]+)|[`*]([A-Za-z0-9_:-]+)[`*]+ ?(?:[Ss]kill|스킬|スキル|技能)|[Ss]kill:? ?[(`\x22]+([A-Za-z0-9_:-]+)"
    );
    let names = named.captures_iter(text).filter_map(|mention| mention.iter().skip(1).flatten().next());
    for name in prose.exceeded.take(Limit::SkillReferences, names) {
        if !covers(ignored, name.start()) {
            let wording = if text[..name.start()].ends_with('/') { Wording::Other } else { Wording::Calls };
            found.push(Reference { name: name.as_str().to_owned(), span: name.range(), wording });
        }
    }
    found
}

fn wording(name: &str, before: &str, after: &str) -> Wording {
    let is_sample =
        pattern!(r"^(?:(?:my|your|some|example)-.*|.*-name|name|foo|bar|xxx+|skills?|commands?|slash|[0-9]+|.)$")
            .is_match(name);
    let is_retired = pattern!(
        r"\b(?:no longer|removed|deprecated|retired|renamed|replace[sd]|former(?:ly)?|legacy|not exist)\b|廃止|폐기|废弃"
    );
    if is_sample || is_retired.is_match(before) || is_retired.is_match(after) {
        return Wording::Other;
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
    // Other things that have slash commands or paths.
    let elsewhere = pattern!(
        r"\b(?:bots?|comments?|chat|slack|discord|telegram|github|gitlab|repl|tui|cli",
        r"|codex|cursor|gemini|copilot|windsurf|cline|endpoints?|routes?|urls?|api|http|get|post|pages?|paths?",
        r"|director(?:y|ies)|folders?|scripts?|binary|container|users? can)\b",
    );
    let is_foreign = elsewhere.is_match(before) || elsewhere.is_match(after);
    let is_folder = pattern!(r"^[`*]* (?:folder|director|path|route|page|endpoint)").is_match(after);
    if is_folder || is_foreign && !called_skill {
        Wording::Other
    } else if called_skill {
        Wording::Skill
    } else if called_command {
        Wording::Command
    } else {
        Wording::Calls
    }
}

#[cfg(test)]
mod tests {
    use ctxc_syntax::markdown::prose::ReadAs;

    use super::*;

    fn insisted(text: &str) -> Vec<String> {
        let found = find(&Prose::new(text.as_bytes(), ReadAs::Instructions));
        found.into_iter().filter(|reference| reference.wording.insists()).map(|reference| reference.name).collect()
    }

    #[test]
    fn text_that_presents_a_skill() {
        for text in
            ["run the `/ship` skill", "Run `/ship` first", "> See also: /ship", "> 심화: /ship", "`/ship` スキルを使う"]
        {
            assert_eq!(insisted(text), ["ship"], "{text}");
        }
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
            "## 에이전트/스킬/MCP 동기화",
            "スキル/MCP の一覧",
        ];
        for text in texts {
            assert_eq!(insisted(text), [""; 0], "{text}");
        }
    }
}
