//! An agent's name is missing, or is not in kebab case.

use crate::rules::audited::{check_agents, is_kebab_case, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("agent-name"),
    title,
    class: Class::Audit(&[Deduction::agent(Criterion::Name, 1)]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "An agent's `name` is missing, or isn't lower case, digits and hyphens.",
    why: "The model has to write the name exactly to call the agent.",
    remedy: "Set a `name` such as `code-reviewer`.",
    applies: Applies::IN_AUDITS,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Agent name is irregular",
        ko: "에이전트 이름이 규칙에 맞지 않음",
        ja: "エージェント名が規則に合いません",
        zh: "智能体名称不规范",
    }
    use_kebab_case() {
        en: "Set a `name` in kebab-case",
        ko: "`name`을 kebab-case로 설정하세요",
        ja: "`name` を kebab-case で設定してください",
        zh: "以 kebab-case 形式设置 `name`",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_agents(subject, |agent| {
        if agent.doc.text_field("name").is_some_and(is_kebab_case) {
            return None;
        }
        Some(note(agent.at_field("name"), title(), use_kebab_case()))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(agent("code-reviewer-2", "description: A", "")),
        faulty(agent("Reviewer", "description: A", ""), ["agents/Reviewer.md:2"]),
        faulty(agent("a--b", "description: A", ""), ["agents/a--b.md:2"]),
    ];
    verify(&RULE, examples);
}
