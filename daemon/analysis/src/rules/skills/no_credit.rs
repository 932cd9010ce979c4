use crate::rules::audited::{note, of_skills};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("no-credit"),
    title,
    class: Class::Audit(&[Deduction::skill(Criterion::Bonus, 1)]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "A skill has neither `version` nor `author`, at the top or under `metadata`.",
    why: "Whoever gets a copy can't tell how old it is, or whom to ask.",
    remedy: "Add one of the two under `metadata`.",
    applies: Applies::IN_AUDITS,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Skill has no version or author",
        ko: "스킬에 버전과 작성자가 없음",
        ja: "スキルにバージョンも作者もありません",
        zh: "技能没有版本或作者",
    }
    absent() {
        en: "No `version` or `author`",
        ko: "`version`과 `author` 없음",
        ja: "`version` も `author` もありません",
        zh: "没有 `version` 或 `author`",
    }
}

fn check(subject: &Subject) -> Verdict {
    of_skills(subject, |skill| {
        let frontmatter = skill.frontmatter();
        let has = |key| frontmatter.get(key).or_else(|| frontmatter.get("metadata")?.get(key)).is_some();
        if has("version") || has("author") { None } else { Some(note(skill.at_field("metadata"), title(), absent())) }
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(skill("a", "version: 1", "")),
        clean(skill("a", "metadata:\n  author: docs team", "")),
        faulty(skill("a", "metadata:\n  tags: [a]", ""), ["skills/a/SKILL.md:2"]),
    ];
    verify(&RULE, examples);
}
