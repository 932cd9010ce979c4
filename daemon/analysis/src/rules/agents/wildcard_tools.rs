//! An agent is given every tool by `*`, and its prompt gives no reason.

use super::agent_privilege;
use super::tools::{self, HasUnexplainedWildcard};
use crate::rules::audited::check_agents;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("wildcard-tools"),
    title,
    class: Class::Flag(&[Deduction::agent(Criterion::Tools, 3).noted(tools::unconstrained)]),
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "An agent's `tools` has `*`, and its prompt doesn't say why it needs them all.",
    why: "It gets every tool of the session, and any other name in the list limits nothing.",
    remedy: "List the tools that it needs, or say in the prompt why it needs all.",
    applies: Applies::IN_AUDITS_AND_AT_LAUNCH.unless(&[Yield::InFile(&agent_privilege::RULE)]),
    needs: &[Need::fact::<HasUnexplainedWildcard>()],
    check,
};

messages! {
    title() {
        en: "Agent is given every tool",
        ko: "에이전트에 모든 도구가 주어짐",
        ja: "エージェントにすべてのツールが与えられています",
        zh: "智能体被授予所有工具",
    }
    found(name) {
        en: "{name} gets every tool of the session, and does not say why.",
        ko: "{name} 에이전트는 세션의 모든 도구를 받지만 그 이유가 적혀 있지 않습니다.",
        ja: "{name} はセッションのすべてのツールを受け取りますが、理由が書かれていません。",
        zh: "{name} 获得会话的所有工具，却未说明原因。",
    }
    replace() {
        en: "Replace `*` with the tools that it needs, or say in the prompt why it needs all",
        ko: "`*` 대신 필요한 도구를 적거나, 모든 도구가 필요한 이유를 프롬프트에 적으세요",
        ja: "`*` を必要なツールに置き換えるか、すべて必要な理由をプロンプトに書いてください",
        zh: "将 `*` 替换为所需的工具，或在提示词中说明为何需要全部工具",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_agents(subject, |agent| {
        let HasUnexplainedWildcard(is_unexplained) = agent.facts().get();
        if !is_unexplained {
            return None;
        }
        Some(Finding::new(agent.at_field("tools"), found(&agent.name), replace()))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(agent("a", "tools: Bash(git *)", "")),
        clean(agent("a", "tools: \"*\"", "You need all tools, since any task may come.")),
        faulty(agent("a", "tools: [Read, \"*\"]", ""), ["agents/a.md:3 a gets every tool"]),
    ];
    verify(&RULE, examples);
}
