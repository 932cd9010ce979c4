//! A skill whose body doesn't say what it is for.

use crate::prose::headings::has_purpose_label;
use crate::rules::audited::{check_skills, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("no-purpose"),
    title,
    class: Class::Audit(&[Deduction::skill(Criterion::Content, 1)]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "A skill's body has no heading or label for its purpose or for when to use it.",
    why: "The model reads the body without the conversation that its author had in mind.",
    remedy: "Add a short section such as `## Purpose`.",
    applies: Applies::IN_AUDITS,
    needs: &[Need::fact::<HasPurpose>()],
    check,
};

messages! {
    title() {
        en: "Skill states no purpose",
        ko: "스킬에 목적이 없음",
        ja: "スキルに目的がありません",
        zh: "技能未说明用途",
    }
    add_section() {
        en: "Add a purpose or when-to-use section",
        ko: "목적 또는 사용 시점 섹션을 추가하세요",
        ja: "目的か使う場面のセクションを追加してください",
        zh: "添加用途或使用时机章节",
    }
}

#[derive(Serialize, Deserialize)]
struct HasPurpose(bool);

impl Fact for HasPurpose {
    const KINDS: &[ReadAs] = &[ReadAs::Skill];

    fn read(prose: &Prose) -> Self {
        Self(has_purpose_label(prose))
    }
}

fn check(subject: &Subject) -> Verdict {
    check_skills(subject, |skill| {
        let HasPurpose(has_purpose) = skill.facts().get();
        if has_purpose { None } else { Some(note(skill.at_start(), title(), add_section())) }
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let body = |text| skill("a", "description: A", text);
    let examples = [
        clean(body("## When to use")),
        clean(body("<use_cases>")),
        faulty(body("## Steps\nIt has a purpose."), ["skills/a/SKILL.md:1"]),
    ];
    verify(&RULE, examples);
}
