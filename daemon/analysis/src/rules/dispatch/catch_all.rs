//! An agent's description claims every task.

use crate::prose::agent_scope::claims_every_task;
use crate::rules::audited::{check_agents, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("catch-all"),
    title,
    class: Class::Flag(&[]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "An agent's description claims every task, or calls it general-purpose.",
    why: "It draws tasks away from the agents that were written for them.",
    remedy: "Narrow the description, unless this is the fallback agent.",
    applies: Applies::IN_AUDITS,
    needs: &[Need::fact::<ClaimsEverything>()],
    check,
};

messages! {
    title() {
        en: "Agent claims every task",
        ko: "에이전트가 모든 작업을 맡으려 함",
        ja: "エージェントがあらゆるタスクを対象にしています",
        zh: "智能体包揽所有任务",
    }
    narrow() {
        en: "The description claims every task: narrow it, unless this is the fallback agent",
        ko: "설명이 모든 작업을 대상으로 합니다. 예비용 에이전트가 아니라면 범위를 좁히세요",
        ja: "説明があらゆるタスクを対象にしています。予備のエージェントでなければ範囲を絞ってください",
        zh: "描述包揽了所有任务：除非这是兜底智能体，否则请缩小范围",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_agents(subject, |agent| {
        let ClaimsEverything(claims_everything) = agent.facts().get();
        if !claims_everything {
            return None;
        }
        Some(note(agent.at_field("description"), title(), narrow()))
    })
}

#[derive(Serialize, Deserialize)]
struct ClaimsEverything(bool);

impl Fact for ClaimsEverything {
    const KINDS: &[ReadAs] = &[ReadAs::Agent];

    fn read(prose: &Prose) -> Self {
        Self(claims_every_task(&prose.field("description")))
    }
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(agent("a", "description: Use for anything about billing.", "")),
        clean(agent("a", "description: Bills. Not for general-purpose work.", "")),
        faulty(agent("a", "description: Use for everything.", ""), ["agents/a.md:3"]),
    ];
    verify(&RULE, examples);
}
