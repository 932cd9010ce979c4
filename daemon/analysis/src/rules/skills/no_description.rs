//! A skill that has no description, for whatever cause. Where another rule names the cause, this one only scores.

use super::skill_frontmatter;
use crate::rules::audited::{check_skills, note};
use crate::rules::dispatch::description_cut;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("no-description"),
    title,
    class: Class::Audit(&[Deduction::skill(Criterion::Description, 2)]),
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "A skill has no `description` that Claude Code can read.",
    why: "Its first line stands in, and the model can't tell from that when to use it.",
    remedy: "Add a `description` that says what the skill does and when to use it.",
    applies: Applies::IN_AUDITS
        .unless(&[Yield::InFile(&description_cut::RULE), Yield::InFile(&skill_frontmatter::RULE)]),
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Skill has no description",
        ko: "스킬에 설명이 없음",
        ja: "スキルに説明がありません",
        zh: "技能没有描述",
    }
    add_one() {
        en: "Add a description that Claude Code can read",
        ko: "Claude Code가 읽을 수 있는 설명을 추가하세요",
        ja: "Claude Code が読み取れる説明を追加してください",
        zh: "添加 Claude Code 能读取的描述",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_skills(subject, |skill| {
        if skill.frontmatter().scalar("description").is_some() {
            return None;
        }
        Some(note(skill.at_field("description"), title(), add_one()))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(skill("a", "description: A", "")),
        faulty(skill("a", "description: \" \"", ""), ["skills/a/SKILL.md:2"]),
        faulty(skill("a", "name: a", ""), ["skills/a/SKILL.md:1-3"]),
    ];
    verify(&RULE, examples);
}
