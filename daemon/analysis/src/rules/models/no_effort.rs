//! A skill or an agent declares no effort.

use super::inference;
use crate::prose::signals::Signals;
use crate::rules::audited::{check_skills_and_agents, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("no-effort"),
    title,
    class: Class::Audit(&[Deduction::skill(Criterion::Effort, 3), Deduction::agent(Criterion::Bonus, 1)]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "A skill or an agent has no `effort`.",
    why: "It then thinks as hard as the session does, however simple its task.",
    remedy: "Add the level that the audit infers. `ctxc skills --fix` does.",
    applies: Applies::IN_AUDITS,
    needs: &[Need::fact::<Signals>()],
    check,
};

messages! {
    title() {
        en: "No effort level",
        ko: "effort 수준이 없음",
        ja: "effort のレベルがありません",
        zh: "未设置 effort 级别",
    }
    add_effort(level, because) {
        en: "Add `effort: {level}` ({because})",
        ko: "`effort: {level}` 줄을 추가하세요({because})",
        ja: "`effort: {level}` を追加してください（{because}）",
        zh: "添加 `effort: {level}`（{because}）",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_skills_and_agents(subject, |file| {
        if file.frontmatter().scalar("effort").is_some() {
            return None;
        }
        let effort = inference::effort(file);
        Some(note(file.at_field("effort"), title(), add_effort(&effort.inferred, inference::because(&effort))))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(skill("a", "effort: low", "") + &agent("b", "effort: max", "")),
        faulty(
            skill("a", "description: Formats the code", ""),
            ["skills/a/SKILL.md:1-3 No effort level. Add `effort: low` (from \"formats\")"],
        ),
        faulty(agent("a", "description: A", ""), ["agents/a.md:1-4 No effort level. Add `effort: medium` (no words"]),
    ];
    verify(&RULE, examples);
}
