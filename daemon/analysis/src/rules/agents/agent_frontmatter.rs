//! The scored check that every agent has frontmatter that Claude Code can read.

use super::agent_not_loaded;
use super::load_fault::LoadFault;
use crate::engine::each::each_agent;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("agent-frontmatter"),
    title,
    class: Class::Check(9),
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "Every agent has frontmatter that Claude Code can read. A README, an index, a file beside an `AGENT.md`, and a file with no `name` in a folder such as `_shared` or `helpers` is not an agent.",
    why: "Without it the agent is skipped.",
    remedy: "Start the file with a `---` block, and quote values that have special characters.",
    applies: Applies::AT_LAUNCH.unless(&[Yield::InFile(&agent_not_loaded::RULE)]),
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Agent frontmatter",
        ko: "에이전트 프런트매터",
        ja: "エージェントのフロントマター",
        zh: "智能体 frontmatter",
    }
    reason(bad, all) {
        en: "missing or unreadable in {bad} of {all}",
        ko: "{all}개 중 {bad}개에서 누락되었거나 읽을 수 없음",
        ja: "{all} 件中 {bad} 件で欠落または読み取り不可",
        zh: "{all} 个中有 {bad} 个缺失或无法读取",
    }
}

fn check(subject: &Subject) -> Verdict {
    each_agent(subject, Outcome::Fail, reason, |agent| {
        let fault = LoadFault::find(agent)?;
        if !fault.has_no_readable_frontmatter() {
            return None;
        }
        agent_not_loaded::finding(agent, &fault)
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        not_applicable(file(".claude/agents/README.md", "Text.")),
        not_applicable(file("/home/.claude/agents/mine.md", "Text.")),
        clean(agent("a", "description: Use when: x", "")),
        clean(agent("a", "tools: Read", "")),
        faulty(agent("a", "description: \"open", ""), ["agents/a.md:3"]),
        faulty(file(".claude/agents/a.md", "Text."), ["agents/a.md:1"]),
    ];
    verify(&RULE, examples);
}
