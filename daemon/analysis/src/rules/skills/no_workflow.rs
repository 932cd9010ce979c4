//! A skill whose body lists no steps.

use crate::prose::headings::has_workflow_label;
use crate::rules::audited::{check_skills, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("no-workflow"),
    title,
    class: Class::Audit(&[Deduction::skill(Criterion::Content, 1)]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "A skill's body has no numbered list of two steps or more, and no heading or label for its steps.",
    why: "The model follows steps more closely than a description.",
    remedy: "List the steps in order.",
    applies: Applies::IN_AUDITS,
    needs: &[Need::fact::<HasWorkflow>()],
    check,
};

messages! {
    title() {
        en: "Skill has no steps",
        ko: "스킬에 절차가 없음",
        ja: "スキルに手順がありません",
        zh: "技能没有步骤",
    }
    add_steps() {
        en: "Add the steps to follow",
        ko: "따라야 할 절차를 추가하세요",
        ja: "従うべき手順を追加してください",
        zh: "添加要遵循的步骤",
    }
}

#[derive(Serialize, Deserialize)]
struct HasWorkflow(bool);

impl Fact for HasWorkflow {
    const KINDS: &[ReadAs] = &[ReadAs::Skill];

    fn read(prose: &Prose) -> Self {
        Self(prose.outline.most_steps >= 2 || has_workflow_label(prose))
    }
}

fn check(subject: &Subject) -> Verdict {
    check_skills(subject, |skill| {
        let HasWorkflow(has_workflow) = skill.facts().get();
        if has_workflow { None } else { Some(note(skill.at_start(), title(), add_steps())) }
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let body = |text| skill("a", "description: A", text);
    let examples = [
        clean(body("1. Build\n2. Ship")),
        clean(body("Steps:")),
        faulty(body("1. Build\n\n- Ship\n- Tag"), ["skills/a/SKILL.md:1"]),
    ];
    verify(&RULE, examples);
}
