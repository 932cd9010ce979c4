//! A skill lies where Claude Code doesn't look for it.

mod file;
mod folder;

use ctxc_project::model::skill::{Misplacement, SKILL_FILE, SkillStatus};

use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("skill-not-loaded"),
    title,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "A skill is a flat file, is called `skill.md`, or lies too deep. Only `skills/<name>/SKILL.md` loads. One that is parked in a folder such as `archive/` is only noted.",
    why: "Neither you nor the model can call it.",
    remedy: "Move it to `skills/<name>/SKILL.md`. `ctxc optimize` does, unless the name is taken or the folder holds files that are not text.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Skill does not load",
        ko: "스킬이 로드되지 않음",
        ja: "スキルが読み込まれない",
        zh: "技能未加载",
    }
    found(name, cause) {
        en: "{name} never loads: {cause}.",
        ko: "{name} 스킬은 로드되지 않습니다: {cause}.",
        ja: "{name} は読み込まれません: {cause}。",
        zh: "{name} 永远不会加载：{cause}。",
    }
    move_to(path) {
        en: "Move it to {path}.",
        ko: "{path} 위치로 옮기세요.",
        ja: "{path} に移動してください。",
        zh: "将其移到 {path}。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let verdict: Verdict = subject.editable_skills().filter_map(finding).collect();
    // The fixes are written for all findings at once, since moved files can link to each other.
    verdict.with_fixes(file::move_all(subject).into_iter().chain(folder::lift_all(subject)))
}

pub(super) fn finding(skill: &Skill) -> Option<Finding> {
    let SkillStatus::Misplaced(how) = skill.status else { return None };
    // A `SKILL.md` that lies in `skills/` itself has no folder to be named after.
    let name = match skill.own_name() {
        "SKILL" => skill.frontmatter().scalar("name").unwrap_or("NAME"),
        name => name,
    };
    let folder = if how == Misplacement::Reserved { "NAME" } else { name };
    let advice = move_to(format!("skills/{folder}/{SKILL_FILE}"));
    let finding = Finding::new(skill.at_start(), found(name, how.describe()), advice);
    Some(finding.only_noted_if(how == Misplacement::TooDeep && is_parked(skill)))
}

/// Whether the skill lies in a folder whose name says that it is not to load.
fn is_parked(skill: &Skill) -> bool {
    let parking = pattern!(
        r"(?i-u)(?:^|[-_. ])(?:archived?|archives|attic|backups?|bak|deprecated|disabled|drafts?|inactive|obsolete|old|parked|retired|unused|wip)$"
    );
    let groups = skill.path().iter().rev().skip(2);
    groups.take_while(|folder| *folder != "skills").any(|folder| parking.is_match(folder))
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let text = "---\ndescription: A\n---\n";
    let examples = [
        clean(skill("a", "description: A", "")),
        clean(file(".claude/skills/notes.md", "A document.") + &file(".claude/skills/README.md", text)),
        clean(skill("_shared/a", "description: A", "")),
        faulty(
            skill("group/deep", "description: A", ""),
            ["skills/group/deep/SKILL.md:1 deep never loads: it is more than one folder deep."],
        )
        .fixed(".claude/skills/deep/SKILL.md", text),
        faulty(
            skill("g/a", "description: A", "[b](../../../b.md) [c](../../../../c%20d.md)") + &file("b.md", ""),
            ["skills/g/a/SKILL.md:1"],
        )
        .fixed(".claude/skills/a/SKILL.md", format!("{text}[b](../../../b.md) [c](../../../c%20d.md)")),
        faulty(skill("a/a", "description: A", ""), ["skills/a/a/SKILL.md:1"]).fixed(".claude/skills/a/SKILL.md", text),
        faulty(
            skill("g/a", "description: A", "[b](../../../../b.md), [c](c/c.md), `import '../d'`")
                + &file(".claude/skills/g/a/c/c.md", "Run ${CLAUDE_SKILL_DIR}/../../../../b.md.")
                + &file("b.md", "")
                + &claude_md("Run `./.claude/skills/g/a/c/` of https://example.com/.claude/skills/g/a."),
            ["skills/g/a/SKILL.md:1"],
        )
        .fixed(".claude/skills/a/SKILL.md", format!("{text}[b](../../../b.md), [c](c/c.md), `import '../d'`"))
        .fixed(".claude/skills/a/c/c.md", "Run ${CLAUDE_SKILL_DIR}/../../../b.md.")
        .fixed("CLAUDE.md", "Run `./.claude/skills/a/c/` of https://example.com/.claude/skills/g/a."),
        faulty(file(".claude/skills/a/skill.md", text), ["skills/a/skill.md:1"])
            .fixed(".claude/skills/a/SKILL.md", text),
        faulty(file(".claude/skills/a.md", text) + &claude_md("[a](.claude/skills/a.md)"), ["skills/a.md:1"])
            .fixed(".claude/skills/a/SKILL.md", text)
            .fixed("CLAUDE.md", "[a](.claude/skills/a/SKILL.md)"),
    ];
    verify(&RULE, examples);
}
