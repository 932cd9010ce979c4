//! A skill that doesn't show what to type after its name.

use crate::rules::audited::{check_skills, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("no-argument-hint"),
    title,
    class: Class::Audit(&[Deduction::skill(Criterion::Bonus, 1)]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "A skill has no `argument-hint`.",
    why: "The hint shows what to type after the skill's name.",
    remedy: "If the skill takes arguments, add a hint such as `argument-hint: \"[issue]\"`.",
    applies: Applies::IN_AUDITS,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Skill has no argument hint",
        ko: "스킬에 인수 힌트가 없음",
        ja: "スキルに引数のヒントがありません",
        zh: "技能没有参数提示",
    }
    absent() {
        en: "No `argument-hint`",
        ko: "`argument-hint` 없음",
        ja: "`argument-hint` がありません",
        zh: "没有 `argument-hint`",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_skills(subject, |skill| {
        if skill.frontmatter().get("argument-hint").is_some() {
            return None;
        }
        Some(note(skill.at_field("argument-hint"), title(), absent()))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(skill("a", "argument-hint: [issue]", "")),
        faulty(skill("a", "argument-hint:", ""), ["skills/a/SKILL.md:2"]),
    ];
    verify(&RULE, examples);
}
