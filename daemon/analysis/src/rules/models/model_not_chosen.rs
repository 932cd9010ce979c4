//! An agent's `model` is of no known tier, as `inherit` is.

use ctxc_project::claude::models::Tier;

use super::inference;
use crate::prose::signals::Signals;
use crate::rules::audited::{check_agents, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("model-not-chosen"),
    title,
    class: Class::Audit(&[Deduction::agent(Criterion::Model, 1)]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "An agent's `model` is `inherit`, or is of no tier that ctxc knows.",
    why: "It then runs on whatever the session does, however simple its task.",
    remedy: "Name the tier that the task needs. `ctxc agents` suggests one.",
    applies: Applies::IN_AUDITS,
    needs: &[Need::fact::<Signals>()],
    check,
};

messages! {
    title() {
        en: "Agent has no model tier",
        ko: "에이전트에 모델 등급이 없음",
        ja: "エージェントにモデルの階級がありません",
        zh: "智能体没有模型级别",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_agents(subject, |agent| {
        if Tier::for_model(agent.model()?).is_some() {
            return None;
        }
        Some(note(agent.at_field("model"), title(), inference::change_model(&inference::model(agent))))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(agent("a", "model: claude-sonnet-4-6", "")),
        clean(agent("a", "description: A", "")),
        faulty(
            agent("a", "model: inherit", ""),
            ["agents/a.md:3 Agent has no model tier. Change `model` from inherit to sonnet"],
        ),
    ];
    verify(&RULE, examples);
}
