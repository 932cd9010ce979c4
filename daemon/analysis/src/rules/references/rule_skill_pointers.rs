//! Rule files point to the skills that hold their detail.

use super::skill_names::SkillNames;
use crate::engine::nothing::{no_rule_files, no_skills};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("rule-skill-pointers"),
    title,
    class: Class::Convention(13),
    severity: Severity::Info,
    effort: Effort::Medium,
    what: "The share of rules that point to a skill, with `> See also`, `> 심화` or any valid reference. All passes; under half fails.",
    why: "A rule can stay short when it says where the detail is.",
    remedy: "End each rule with a line such as `> See also: /release-notes`.",
    applies: Applies::AT_LAUNCH,
    needs: &[Need::fact::<HasSeeAlso>()],
    check,
};

messages! {
    title() {
        en: "Rules point to skills",
        ko: "규칙의 스킬 참조",
        ja: "ルールからスキルへの参照",
        zh: "规则指向技能",
    }
    reason(count, all) {
        en: "{count} of {all} rules point to a skill",
        ko: "규칙 {all}개 중 {count}개가 스킬을 참조함",
        ja: "ルール {all} 件中 {count} 件がスキルを参照",
        zh: "{all} 条规则中有 {count} 条指向技能",
    }
    found() {
        en: "This rule points to no skill.",
        ko: "이 규칙은 어떤 스킬도 참조하지 않습니다.",
        ja: "このルールはどのスキルも参照していません。",
        zh: "此规则未指向任何技能。",
    }
    add_pointer() {
        en: "If a skill has the detail, end the rule with `> See also: /name`.",
        ko: "세부 내용이 스킬에 있다면 규칙 끝에 `> See also: /name` 줄을 추가하세요.",
        ja: "詳細がスキルにある場合は、ルールの末尾に `> See also: /name` を追加してください。",
        zh: "如果细节写在某个技能中，请在规则末尾加上 `> See also: /name`。",
    }
}

#[derive(Serialize, Deserialize)]
struct HasSeeAlso(bool);

impl Fact for HasSeeAlso {
    const KINDS: &[ReadAs] = &[ReadAs::Instructions];

    fn read(prose: &Prose) -> Self {
        Self(pattern!(r"(?m)^[ \t]*> ?[*_]*(?:see also|심화)").is_match(&prose.sent.to_ascii_lowercase()))
    }
}

fn check(subject: &Subject) -> Verdict {
    let files = subject.rule_files();
    if files.is_empty() {
        return Verdict::not_applicable(no_rule_files());
    }
    if !subject.loaded.skills.all.iter().any(Skill::is_in_project) {
        return Verdict::not_applicable(no_skills());
    }
    let names = SkillNames::new(subject);
    let (pointing, others): (Vec<_>, Vec<_>) = files.iter().copied().partition(|file| points_to_a_skill(file, &names));
    let outcome = match others.len() {
        0 => Outcome::Pass,
        count if count <= pointing.len() => Outcome::Warn,
        _ => Outcome::Fail,
    };
    let findings =
        others.into_iter().map(|file| Finding::new(file.at_line(file.doc.file_lines), found(), add_pointer()));
    Verdict::new(outcome, reason(pointing.len(), files.len()), findings)
}

fn points_to_a_skill(file: &Instruction, names: &SkillNames) -> bool {
    let HasSeeAlso(has_see_also) = file.facts().get();
    let references = &file.doc.references;
    has_see_also || references.iter().any(|reference| names.has(&reference.name))
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let with_skill = |files: String| files + &skill("ship", "description: A", "");
    let pointing = rule_file("a", "> **See also**: elsewhere");
    let examples = [
        not_applicable(rule_files(1, "Text.")),
        clean(with_skill(rule_files(1, "Use the `ship` skill.") + &pointing)),
        faulty(
            with_skill(rule_files(1, "One.\nRun /clear.") + &pointing),
            ["rules/r0.md:2 This rule points to no skill."],
        )
        .warns(),
        faulty(with_skill(rule_files(2, "Text.") + &pointing), ["rules/r0.md:1", "rules/r1.md:1"]),
    ];
    verify(&RULE, examples);
}
