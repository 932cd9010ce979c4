//! The scored check that every agent has a name and a description.

use super::agent_not_loaded;
use super::load_fault::LoadFault;
use crate::engine::each::each_agent;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("agent-fields"),
    title,
    class: Class::Check(10),
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "Every agent has a `name` and a `description`.",
    why: "Without both the agent is skipped.",
    remedy: "Add the missing field.",
    applies: Applies::AT_LAUNCH.unless(&[Yield::InFile(&agent_not_loaded::RULE)]),
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Agent required fields",
        ko: "에이전트 필수 필드",
        ja: "エージェントの必須フィールド",
        zh: "智能体必填字段",
    }
    reason(bad, all) {
        en: "name or description missing in {bad} of {all}",
        ko: "{all}개 중 {bad}개에서 name 또는 description 누락",
        ja: "{all} 件中 {bad} 件で name または description が欠落",
        zh: "{all} 个中有 {bad} 个缺少 name 或 description",
    }
}

fn check(subject: &Subject) -> Verdict {
    each_agent(subject, Outcome::Warn, reason, |agent| {
        let fault = LoadFault::find(agent)?;
        if !fault.lacks_required_field {
            return None;
        }
        agent_not_loaded::finding(agent, &fault)
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        not_applicable(claude_md("Text.")),
        clean(agent("a", "description: A", "")),
        clean(agent("a", "description: \"open", "")),
        faulty(agent("a", "description:", ""), ["agents/a.md:3"]).warns(),
        faulty(file(".claude/agents/a.md", "---\ndescription: A\n---\n"), ["agents/a.md:1"]).warns(),
        faulty(agent("a", "description: 42", ""), ["agents/a.md:3 Claude Code skips this file"]).warns(),
    ];
    verify(&RULE, examples);
}
