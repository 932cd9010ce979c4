//! An agent's frontmatter has keys that Claude Code doesn't know.

use super::unreadable::UNLESS_UNREADABLE;
use crate::rules::audited::{check_agents, note};
use crate::rules::frontmatter::unknown_keys::unknown_keys;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("unknown-field"),
    title,
    class: Class::Flag(&[]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "An agent's frontmatter has keys that Claude Code doesn't know. The report has near misses of real fields as `field-ignored`.",
    why: "They have no effect.",
    remedy: "Remove them, unless another tool reads them.",
    applies: Applies::IN_AUDITS.unless(UNLESS_UNREADABLE),
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Agent has unknown fields",
        ko: "에이전트에 알 수 없는 필드가 있음",
        ja: "エージェントに不明なフィールドがあります",
        zh: "智能体含有未知字段",
    }
    ignored(names) {
        en: "Claude Code ignores these fields: {names}",
        ko: "Claude Code는 다음 필드를 무시합니다: {names}",
        ja: "Claude Code は次のフィールドを無視します: {names}",
        zh: "Claude Code 会忽略这些字段：{names}",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_agents(subject, |agent| {
        let keys = unknown_keys(agent.frontmatter(), subject.loaded.claude.agent_fields);
        let unknown: Vec<_> = keys.map(|key| &*key.name).collect();
        Some(note(agent.at_field(unknown.first()?), title(), ignored(unknown.join(", "))))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(agent("a", "color: red\nhooks:\n  Stop: []", "")),
        faulty(
            agent("a", "tags: [x]\npriority: 1", ""),
            ["agents/a.md:3 Agent has unknown fields. Claude Code ignores these fields: tags, priority"],
        ),
    ];
    verify(&RULE, examples);
}
