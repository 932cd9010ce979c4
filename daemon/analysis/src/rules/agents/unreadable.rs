//! The audit's flag for an agent whose file or frontmatter can't be read.

use super::load_fault::LoadFault;
use crate::rules::audited::note;
use crate::rules::prelude::*;

/// Keeps a flag about a field quiet for such an agent, since none of its fields can be read.
pub(crate) const UNLESS_UNREADABLE: &[Yield] = &[Yield::InFile(&RULE)];

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("unreadable"),
    title,
    class: Class::Flag(&[]),
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "An agent's file or frontmatter can't be read. The report has this as `agent-not-loaded` or `file-unreadable`.",
    why: "Claude Code skips the agent.",
    remedy: "Mend the frontmatter. `ctxc optimize` does the quoting.",
    applies: Applies::IN_AUDITS,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Agent cannot be read",
        ko: "에이전트를 읽을 수 없음",
        ja: "エージェントを読み取れません",
        zh: "无法读取智能体",
    }
    mend() {
        en: "Mend the frontmatter: Claude Code can't read it, and skips the agent",
        ko: "프런트매터를 고치세요. Claude Code가 읽지 못해 이 에이전트를 건너뜁니다",
        ja: "フロントマターを直してください。Claude Code は読み取れず、このエージェントをスキップします",
        zh: "修正 frontmatter：Claude Code 无法读取它，会跳过此智能体",
    }
    pub not_read(cause) {
        en: "Not read: {cause}",
        ko: "읽지 못함: {cause}",
        ja: "読み取れませんでした: {cause}",
        zh: "未读取：{cause}",
    }
}

fn check(subject: &Subject) -> Verdict {
    let mut findings = Vec::new();
    for agent in subject.audited_agents() {
        if LoadFault::find(agent).is_some_and(|fault| fault.has_no_readable_frontmatter()) {
            findings.push(note(agent.at_start(), title(), mend()));
        }
    }
    for problem in subject.unread_agents() {
        findings.push(note(Place::start_of(&problem.file.path), title(), not_read(problem.fault.describe())));
    }
    findings.into_iter().collect()
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(agent("a", "description: Use when: x", "")),
        clean(installed_plugin(r#"{"name": "p"}"#) + &file(&format!("{PLUGIN}/agents/a.md"), "Text.")),
        faulty(agent("a", "description: \"open", ""), ["agents/a.md:1 Agent cannot be read. Mend"]),
        faulty(
            agent("a", "description: A", &" ".repeat(4 << 20)),
            ["agents/a.md:1 Agent cannot be read. Not read: it is over 4 MiB"],
        ),
    ];
    verify(&RULE, examples);
}
