//! A skill that lists no tools as allowed.

use crate::rules::audited::{check_skills, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("no-allowed-tools"),
    title,
    class: Class::Audit(&[Deduction::skill(Criterion::AllowedTools, 2)]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "A skill has no `allowed-tools`.",
    why: "Each tool that it uses then needs the approval that the session would need.",
    remedy: "List the tools that it may use without asking, as narrowly as they can be.",
    applies: Applies::IN_AUDITS,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Skill lists no allowed tools",
        ko: "스킬에 허용 도구가 없음",
        ja: "スキルに許可ツールがありません",
        zh: "技能未列出允许的工具",
    }
    absent() {
        en: "No `allowed-tools`",
        ko: "`allowed-tools` 없음",
        ja: "`allowed-tools` がありません",
        zh: "没有 `allowed-tools`",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_skills(subject, |skill| {
        if skill.frontmatter().each_name("allowed-tools").is_some_and(|mut tools| tools.next().is_some()) {
            return None;
        }
        Some(note(skill.at_field("allowed-tools"), title(), absent()))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(skill("a", "allowed-tools: Read Grep", "")),
        faulty(skill("a", "allowed-tools: []", ""), ["skills/a/SKILL.md:2"]),
        faulty(skill("a", "name: a", ""), ["skills/a/SKILL.md:1-3"]),
    ];
    verify(&RULE, examples);
}
