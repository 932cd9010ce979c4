//! The scored check of what lies in `skills/` and is no skill: a folder without a `SKILL.md`, or a flat file.

use ctxc_project::model::skill::{Misplacement, SkillStatus};
use ctxc_proto::entry::Scope;

use super::skill_not_loaded;
use crate::engine::nothing::no_skills;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("skill-orphan"),
    title,
    class: Class::Check(15),
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "Every folder in `skills/` has a `SKILL.md`, unless its name starts with `_` or `.` or it is a plugin, and no skill is a flat file.",
    why: "Nothing in such a folder is offered to the model.",
    remedy: "Add a `SKILL.md`, or start the folder's name with `_` if it only holds shared files.",
    applies: Applies::IN_EVERY_FOLDER.unless(&[Yield::InFile(&skill_not_loaded::RULE)]),
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Orphan skill folders",
        ko: "고립된 스킬 폴더",
        ja: "孤立したスキルフォルダー",
        zh: "孤立的技能文件夹",
    }
    reason(bad, all) {
        en: "no SKILL.md for {bad} of {all}",
        ko: "{all}개 중 {bad}개에 SKILL.md 없음",
        ja: "{all} 件中 {bad} 件に SKILL.md なし",
        zh: "{all} 个中有 {bad} 个缺少 SKILL.md",
    }
    found() {
        en: "This folder has no SKILL.md, so it is not a skill.",
        ko: "이 폴더에는 SKILL.md가 없어 스킬로 인식되지 않습니다.",
        ja: "このフォルダーには SKILL.md がないため、スキルとして扱われません。",
        zh: "此文件夹没有 SKILL.md，因此不是技能。",
    }
    add_or_rename() {
        en: "Add a SKILL.md, or start the folder's name with `_` if it only holds shared files.",
        ko: "SKILL.md를 추가하세요. 공유 파일만 담는 폴더라면 이름 앞에 `_`를 붙이세요.",
        ja: "SKILL.md を追加してください。共有ファイルだけを置くフォルダーなら、名前の先頭に `_` を付けてください。",
        zh: "添加 SKILL.md；如果文件夹只存放共享文件，请让其名称以 `_` 开头。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let mut findings = Vec::new();
    for folder in subject.judged.orphans.iter().filter(|folder| subject.covers(folder)) {
        findings.push(Finding::new(Place::start_of(folder), found(), add_or_rename()));
    }
    let mut project_skills = 0;
    for skill in subject.editable_skills() {
        if skill.is_in_project() {
            project_skills += 1;
        } else if skill.scope == Scope::Project && skill.status == SkillStatus::Misplaced(Misplacement::Flat) {
            findings.extend(skill_not_loaded::finding(skill));
        }
    }
    let all = project_skills + findings.len();
    if all == 0 {
        return Verdict::not_applicable(no_skills());
    }
    Verdict::unless_any(Outcome::Fail, reason, all, findings)
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        not_applicable(file(".claude/skills/_shared/notes.md", "")),
        not_applicable(file(".claude/skills/kit/.claude-plugin/plugin.json", "{}")),
        clean(skill("a", "description: A", "") + &file(".claude/skills/a/references/notes.md", "")),
        faulty(file(".claude/skills/a/notes.md", ""), ["skills/a:1 This folder has no SKILL.md"]),
        faulty(file(".claude/skills/a.md", "---\ndescription: A\n---\n"), ["skills/a.md:1 a never loads"]),
    ];
    verify(&RULE, examples);
}
