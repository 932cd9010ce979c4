//! An agent's `skills` names a skill that the model may not call.

use ctxc_project::model::skill::SkillStatus;
use rustc_hash::FxHashMap;

use crate::rules::prelude::*;

const MANUAL: &str = "disable-model-invocation";

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("preload-skipped"),
    title,
    class: Class::Silent,
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "An agent's `skills` names a skill that only the user can call, or that is switched off.",
    why: "Claude Code preloads only what the model may call, so the agent starts without it.",
    remedy: "Remove `disable-model-invocation` from the skill, or its entry from `skillOverrides`. Or have the agent's prompt read the file.",
    applies: Applies::AT_LAUNCH,
    needs: &[],
    check,
};

messages! {
    title() { en: "Skill is not preloaded", ko: "스킬이 미리 로드되지 않음", ja: "スキルが事前に読み込まれない", zh: "技能未被预加载" }
    found(name) {
        en: "The model may not call {name}, so this agent starts without it.",
        ko: "모델이 {name} 스킬을 호출할 수 없어 이 에이전트는 해당 스킬 없이 시작합니다.",
        ja: "モデルは {name} を呼び出せないため、このエージェントはそれなしで開始します。",
        zh: "模型不能调用 {name}，因此该智能体启动时不会带上它。",
    }
    remove(key) {
        en: "Remove the skill's `{key}`, or have the agent's prompt read its file.",
        ko: "스킬의 `{key}` 항목을 삭제하거나, 에이전트 프롬프트에서 그 파일을 읽게 하세요.",
        ja: "スキルの `{key}` を削除するか、エージェントのプロンプトでそのファイルを読ませてください。",
        zh: "删除该技能的 `{key}`，或在智能体的提示中让它读取该文件。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let withheld = withheld_skills(&subject.judged.skills);
    let mut findings = Vec::new();
    for agent in subject.editable_agents().filter(|agent| agent.is_loaded()) {
        for name in agent.frontmatter().names("skills").unwrap_or_default() {
            let Some(skill) = withheld.get(name) else { continue };
            let key = if skill.frontmatter().is_true(MANUAL) { MANUAL } else { "skillOverrides" };
            let finding = Finding::new(agent.at_field("skills"), found(name), remove(key));
            findings.push(finding.about(name).related(skill.at_start()));
        }
    }
    findings.into_iter().collect()
}

/// The skills that the model may not call, under each of their names that no listed skill has too.
fn withheld_skills<'a>(skills: &[&'a Skill]) -> FxHashMap<&'a str, &'a Skill> {
    let mut withheld = FxHashMap::default();
    for &skill in skills.iter().filter(|skill| is_withheld(skill)) {
        withheld.entry(skill.name.as_str()).or_insert(skill);
        withheld.entry(skill.own_name()).or_insert(skill);
    }
    for skill in skills.iter().filter(|skill| skill.status.is_listed()) {
        withheld.remove(skill.name.as_str());
        withheld.remove(skill.own_name());
    }
    withheld
}

fn is_withheld(skill: &Skill) -> bool {
    match skill.status {
        SkillStatus::Manual => skill.overridden_at.is_some() || skill.frontmatter().is_true(MANUAL),
        SkillStatus::Off => true,
        _ => false,
    }
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let wanting = agent("a", "description: A\nskills: [style]", "");
    let examples = [
        clean(wanting.clone() + &skill("style", "description: A\nuser-invocable: false", "")),
        faulty(
            wanting.clone() + &skill("style", "disable-model-invocation: true", ""),
            ["agents/a.md:4 The model may not call style"],
        ),
        faulty(
            wanting + &skill("style", "description: A", "") + &settings(r#"{"skillOverrides": {"style": "off"}}"#),
            ["agents/a.md:4"],
        ),
    ];
    verify(&RULE, examples);
}
