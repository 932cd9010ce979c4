//! The audit's flag for an agent that names no model.

use super::{agent_model, inference};
use crate::prose::signals::Signals;
use crate::rules::agents::unreadable;
use crate::rules::audited::{check_agents, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("no-model"),
    title,
    class: Class::Flag(&[Deduction::agent(Criterion::Model, 2)]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "An agent names no `model`. The report has this as `agent-model`.",
    why: "It runs on the session's model, however simple its task.",
    remedy: "Add the model that the audit infers.",
    applies: Applies::IN_AUDITS.unless(&[Yield::InFile(&unreadable::RULE), Yield::InFile(&agent_model::RULE)]),
    needs: &[Need::fact::<Signals>()],
    check,
};

messages! {
    title() {
        en: "Agent names no model",
        ko: "에이전트에 모델이 지정되지 않음",
        ja: "エージェントにモデルの指定がありません",
        zh: "智能体未指定模型",
    }
    add_model(model, because) {
        en: "Add `model: {model}` ({because})",
        ko: "`model: {model}` 줄을 추가하세요({because})",
        ja: "`model: {model}` を追加してください（{because}）",
        zh: "添加 `model: {model}`（{because}）",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_agents(subject, |agent| {
        if !inference::lacks_model(agent) {
            return None;
        }
        let model = inference::model(agent);
        Some(note(agent.at_field("model"), title(), add_model(&model.inferred, inference::because(&model))))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(agent("a", "model: inherit", "")),
        clean(agent("a", "model: opus\ndescription: \"open", "")),
        faulty(
            agent("a", "description: Counts lines", ""),
            ["agents/a.md:1-4 Agent names no model. Add `model: haiku` (from \"counts\")"],
        ),
    ];
    verify(&RULE, examples);
}
