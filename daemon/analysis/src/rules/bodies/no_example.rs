//! A skill whose body shows no example.

use crate::prose::headings::has_example_label;
use crate::rules::audited::{check_skills, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("no-example"),
    title,
    class: Class::Audit(&[Deduction::skill(Criterion::Content, 1)]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "A skill's body has no fenced code, and no heading or label for an example.",
    why: "An example settles what a description leaves open.",
    remedy: "Add one example of its use or its result.",
    applies: Applies::IN_AUDITS,
    needs: &[Need::fact::<HasExample>()],
    check,
};

messages! {
    title() {
        en: "Skill has no example",
        ko: "스킬에 예시가 없음",
        ja: "スキルに例がありません",
        zh: "技能没有示例",
    }
    add_one() { en: "Add an example", ko: "예시를 추가하세요", ja: "例を追加してください", zh: "添加示例" }
}

#[derive(Serialize, Deserialize)]
struct HasExample(bool);

impl Fact for HasExample {
    const KINDS: &[ReadAs] = &[ReadAs::Skill];

    fn read(prose: &Prose) -> Self {
        Self(!prose.outline.fenced_code.is_empty() || has_example_label(prose))
    }
}

fn check(subject: &Subject) -> Verdict {
    check_skills(subject, |skill| {
        let HasExample(has_example) = skill.facts().get();
        if has_example { None } else { Some(note(skill.at_start(), title(), add_one())) }
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let body = |text| skill("a", "description: A", text);
    let examples = [
        clean(body("## 使い方")),
        clean(body("```\nmake\n```")),
        faulty(body("Run `make`, for example."), ["skills/a/SKILL.md:1"]),
    ];
    verify(&RULE, examples);
}
