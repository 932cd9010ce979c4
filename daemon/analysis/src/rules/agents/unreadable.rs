use crate::rules::audited::note;
use crate::rules::prelude::*;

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
    let without_fields = subject.audited_agents().into_iter().filter(|agent| !agent.frontmatter().is_readable());
    let without_text = subject
        .unread_agents()
        .map(|problem| note(Place::start_of(&problem.file.path), title(), not_read(problem.fault.describe())));
    without_fields.map(|agent| note(agent.at_start(), title(), mend())).chain(without_text).collect()
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(agent("a", "description: Use when: x", "")),
        faulty(agent("a", "description: \"open", ""), ["agents/a.md:1 Agent cannot be read. Mend"]),
        faulty(
            agent("a", "description: A", &" ".repeat(4 << 20)),
            ["agents/a.md:1 Agent cannot be read. Not read: it is over 4 MiB"],
        ),
    ];
    verify(&RULE, examples);
}
