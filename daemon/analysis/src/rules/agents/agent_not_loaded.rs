//! Claude Code skips an agent's file.

use ctxc_project::load::agents::bad_hook;
use ctxc_project::model::agent::Defect;

use super::load_fault::LoadFault;
use crate::rules::frontmatter::misread::{Unreadable, quoting};
use crate::rules::prelude::*;
use crate::rules::settings::refusal;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("agent-not-loaded"),
    title,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "An agent's frontmatter is missing or unreadable, its `name` or `description` is missing or invalid, or its `hooks` are malformed.",
    why: "Claude Code skips the file.",
    remedy: "Add both fields, keep `:` out of the name, and quote values that have special characters. `ctxc optimize` does the quoting.",
    applies: Applies::AT_LAUNCH,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Agent does not load",
        ko: "에이전트가 로드되지 않음",
        ja: "エージェントが読み込まれない",
        zh: "智能体未加载",
    }
    found(cause) {
        en: "Claude Code skips this file: {cause}.",
        ko: "Claude Code가 이 파일을 건너뜁니다: {cause}.",
        ja: "Claude Code はこのファイルをスキップします: {cause}。",
        zh: "Claude Code 会跳过此文件：{cause}。",
    }
    add_frontmatter() {
        en: "Add frontmatter with `name` and `description`, or move the file if it is not an agent.",
        ko: "`name`과 `description`이 있는 프런트매터를 추가하세요. 에이전트가 아니라면 파일을 다른 곳으로 옮기세요.",
        ja: "`name` と `description` を含むフロントマターを追加してください。エージェントでなければ、ファイルを別の場所に移してください。",
        zh: "添加包含 `name` 和 `description` 的 frontmatter；如果它不是智能体，请移走该文件。",
    }
    set_name() {
        en: "Set `name` to lower-case words joined by hyphens.",
        ko: "`name`은 소문자 단어를 하이픈으로 이어서 지정하세요.",
        ja: "`name` は小文字の単語をハイフンでつないだ形にしてください。",
        zh: "将 `name` 设为用连字符连接的小写单词。",
    }
    use_line_feeds() {
        en: "Save it with LF line ends, or update Claude Code.",
        ko: "LF 줄 바꿈으로 저장하거나 Claude Code를 업데이트하세요.",
        ja: "改行を LF にして保存するか、Claude Code を更新してください。",
        zh: "以 LF 换行保存，或更新 Claude Code。",
    }
    add_description() {
        en: "Add a `description` that says when to use the agent.",
        ko: "에이전트를 언제 사용하는지 설명하는 `description`을 추가하세요.",
        ja: "エージェントをいつ使うかを示す `description` を追加してください。",
        zh: "添加 `description`，说明何时使用该智能体。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let mut findings = Vec::new();
    for agent in subject.editable_agents() {
        if let Some(fault) = LoadFault::find(agent)
            && let Some(finding) = finding(agent, &fault)
        {
            findings.push(finding.with_fixes(quoting(agent)));
        }
    }
    findings.into_iter().collect()
}

/// Words the fault. The scored checks of an agent's frontmatter and fields use the same words.
pub(super) fn finding(agent: &Agent, fault: &LoadFault) -> Option<Finding> {
    let frontmatter = agent.frontmatter();
    if let Some(Unreadable { line, cause, advice }) = Unreadable::from_frontmatter(frontmatter) {
        return Some(Finding::new(agent.at_line(line), found(cause), advice));
    }
    let (line, advice) = match fault.defect {
        Defect::NoFrontmatter | Defect::UnreadableFrontmatter => (1, add_frontmatter()),
        Defect::NoName | Defect::BadName => (frontmatter.field_lines("name").first, set_name()),
        Defect::NoDescription => (frontmatter.field_lines("description").first, add_description()),
        Defect::Misread => (1, use_line_feeds()),
        Defect::BadHooks => (frontmatter.field_lines("hooks").first, refusal::for_bad_value(&bad_hook(&agent.doc)?)),
    };
    Some(Finding::new(agent.at_line(line), found(fault.defect.describe()), advice))
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(agent("a", "description: Use when: x", "")),
        clean(file(".claude/agents/README.md", "Text.") + &file(".claude/agents/_shared/a.md", "Text.")),
        faulty(
            file(".claude/agents/a.md", "Text."),
            ["agents/a.md:1 Claude Code skips this file: it has no frontmatter."],
        ),
        faulty(agent("a", "tools: Read", ""), ["agents/a.md:1 Claude Code skips this file: it has no description."]),
        clean(agent("a", "description: A\nhooks:\n  Stop: x", "")),
        faulty(
            agent("a", "description: A\nhooks:\n  PreToolUse:\n    - command: x", ""),
            ["agents/a.md:4 Claude Code skips this file: its `hooks` are malformed. Write `hooks.PreToolUse[0].hooks`"],
        ),
        faulty(agent("a:b", "description: A", ""), ["agents/a:b.md:2"]),
        faulty(agent("a", "description: \"open", ""), ["agents/a.md:3"])
            .fixed(".claude/agents/a.md", "---\nname: a\ndescription: \"open\"\n---\n"),
    ];
    verify(&RULE, examples);
}
