//! The words of a skill or an agent rule out the effort that it declares.

use super::inference;
use crate::prose::signals::Signals;
use crate::rules::audited::{check_skills_and_agents, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("effort-mismatch"),
    title,
    class: Class::Audit(&[Deduction::skill(Criterion::Effort, 2), Deduction::agent(Criterion::Bonus, 1)]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "The words of a skill or an agent rule out its `effort`. One step between levels takes strong evidence, `medium` always stands, and background knowledge may have any level.",
    why: "Too little effort gives shallow work, and too much costs tokens and time.",
    remedy: "Set the level that the audit infers, unless the words that it shows mislead.",
    applies: Applies::IN_AUDITS,
    needs: &[Need::fact::<Signals>()],
    check,
};

messages! {
    title() {
        en: "Effort does not fit the task",
        ko: "effort가 작업에 맞지 않음",
        ja: "effort がタスクに合いません",
        zh: "effort 与任务不符",
    }
    mismatch(declared, inferred, because) {
        en: "Effort mismatch: declared {declared}, inferred {inferred} ({because})",
        ko: "effort 불일치: 선언은 {declared}, 추정은 {inferred}({because})",
        ja: "effort の不一致: 宣言は {declared}、推定は {inferred}（{because}）",
        zh: "effort 不匹配：声明为 {declared}，推断为 {inferred}（{because}）",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_skills_and_agents(subject, |file| {
        let effort = inference::effort(file);
        if !effort.mismatch {
            return None;
        }
        let advice = mismatch(effort.declared.as_ref()?, &effort.inferred, inference::because(&effort));
        Some(note(file.at_field("effort"), title(), advice))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let reviewing = |more: &str| skill("a", &format!("description: Analyzes and reviews\n{more}"), "");
    let examples = [
        clean(reviewing("effort: medium")),
        clean(reviewing("effort: low")),
        clean(reviewing("effort: high")),
        clean(skill("a", "description: Bump the version and push\neffort: medium", "")),
        clean(skill("a", "description: Run a security audit\neffort: low\nuser-invocable: false", "")),
        clean(skill("a", "description: Greets\neffort: xhigh", "")),
        clean(skill("a", "description: Our conventions for designing and reviewing forms\neffort: low", "")),
        faulty(skill("a", "description: Run a security audit\neffort: low", ""), ["skills/a/SKILL.md:3"]),
        faulty(skill("a", "description: Bump the version and push\neffort: max", ""), ["skills/a/SKILL.md:3"]),
        faulty(agent("a", "effort: extreme", ""), ["agents/a.md:3"]),
    ];
    verify(&RULE, examples);
}
