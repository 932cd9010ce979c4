//! The scored check that every agent names a model.

use super::inference::{LevelAtLaunch, lacks_model};
use crate::engine::each::each_agent;
use crate::rules::agents::agent_not_loaded;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("agent-model"),
    title,
    class: Class::Check(22),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "Every agent names a `model`. `inherit` counts.",
    why: "An agent without one runs on the session's model, however simple its task.",
    remedy: "Add `model: haiku`, `sonnet`, `opus` or `inherit`. `ctxc agents` suggests one.",
    applies: Applies::AT_LAUNCH.unless(&[Yield::InFile(&agent_not_loaded::RULE)]),
    needs: &[Need::fact::<LevelAtLaunch>()],
    check,
};

messages! {
    title() {
        en: "Agent model specified",
        ko: "에이전트 모델 지정",
        ja: "エージェントのモデル指定",
        zh: "智能体模型指定",
    }
    reason(bad, all) {
        en: "no model in {bad} of {all}",
        ko: "{all}개 중 {bad}개에서 모델 미지정",
        ja: "{all} 件中 {bad} 件でモデル未指定",
        zh: "{all} 个中有 {bad} 个未指定模型",
    }
    found(name) {
        en: "{name} names no model, so it runs on the session's.",
        ko: "{name} 에이전트는 모델을 지정하지 않아 세션의 모델로 실행됩니다.",
        ja: "{name} はモデルを指定していないため、セッションのモデルで実行されます。",
        zh: "{name} 未指定模型，因此使用会话的模型运行。",
    }
    add_model(model) {
        en: "Add `model: {model}`.",
        ko: "`model: {model}` 줄을 추가하세요.",
        ja: "`model: {model}` を追加してください。",
        zh: "添加 `model: {model}`。",
    }
}

fn check(subject: &Subject) -> Verdict {
    each_agent(subject, Outcome::Fail, reason, |agent| {
        if !lacks_model(agent) {
            return None;
        }
        let LevelAtLaunch(level) = agent.facts().get();
        Some(Finding::new(agent.at_lines(agent.frontmatter().lines), found(&agent.name), add_model(level?.model())))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        not_applicable(claude_md("Text.")),
        clean(agent("a", "model: inherit", "")),
        faulty(
            agent("a", "description: Counts lines", ""),
            ["agents/a.md:1-4 a names no model, so it runs on the session's. Add `model: haiku`."],
        ),
    ];
    verify(&RULE, examples);
}
