//! A skill that names neither its version nor its author.

use crate::rules::audited::{check_skills, note};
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
    check_skills(subject, |skill| {
        if has_field(skill, "version") || has_field(skill, "author") {
            return None;
        }
        Some(note(skill.at_field("metadata"), title(), absent()))
    })
}

/// Whether the field stands at the top of the frontmatter or under `metadata`.
fn has_field(skill: &Skill, key: &str) -> bool {
    let frontmatter = skill.frontmatter();
    frontmatter.get(key).is_some() || frontmatter.get("metadata").is_some_and(|metadata| metadata.get(key).is_some())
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
