//! An agent lists no tools, and so inherits them all.

use ctxc_proto::audit::NO_TOOLS;

use super::tools;
use super::unreadable::UNLESS_UNREADABLE;
use crate::rules::audited::{check_agents, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: NO_TOOLS,
    title,
    class: Class::Flag(&[Deduction::agent(Criterion::Tools, 3).noted(tools::unconstrained)]),
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "An agent has no `tools`, or an empty list.",
    why: "It inherits every tool of the session, those that write and those of MCP servers among them.",
    remedy: "List the tools that it needs. `ctxc agents --review` suggests some.",
    applies: Applies::IN_AUDITS.unless(UNLESS_UNREADABLE),
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Agent inherits every tool",
        ko: "에이전트가 모든 도구를 물려받음",
        ja: "エージェントがすべてのツールを継承します",
        zh: "智能体继承所有工具",
    }
    add_tools() {
        en: "Add `tools`: without it the agent inherits every tool of the session",
        ko: "`tools`를 추가하세요. 없으면 세션의 모든 도구를 물려받습니다",
        ja: "`tools` を追加してください。ないとセッションのすべてのツールを継承します",
        zh: "添加 `tools`：否则智能体会继承会话的所有工具",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_agents(subject, |agent| {
        if tools::listed(agent).is_some() {
            return None;
        }
        Some(note(agent.at_field("tools"), title(), add_tools()))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(agent("a", "tools: Read", "")),
        clean(agent("a", "tools: \"*\"", "")),
        faulty(agent("a", "tools: []", ""), ["agents/a.md:3"]),
        faulty(agent("a", "disallowedTools: Bash", ""), ["agents/a.md:1-4"]),
    ];
    verify(&RULE, examples);
}
