//! The scored check of skills whose frontmatter is absent or can't be read.

use ctxc_project::model::agent::Defect;
use ctxc_syntax::frontmatter::FrontmatterState;

use crate::engine::each::each_skill;
use crate::rules::dispatch::description_cut;
use crate::rules::files::bad_encoding;
use crate::rules::frontmatter::misread::Unreadable;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("skill-frontmatter"),
    title,
    class: Class::Check(11),
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "Every `SKILL.md` has frontmatter that Claude Code can read.",
    why: "Otherwise the first line of the file stands in for the description, and the model can't tell when to use the skill.",
    remedy: "Start the file with a `---` block that has a `description`, and quote values that have special characters.",
    applies: Applies::IN_EVERY_FOLDER
        .unless(&[Yield::InFile(&description_cut::RULE), Yield::InFile(&bad_encoding::RULE)]),
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Skill frontmatter",
        ko: "스킬 프런트매터",
        ja: "スキルのフロントマター",
        zh: "技能 frontmatter",
    }
    reason(bad, all) {
        en: "missing or unreadable in {bad} of {all}",
        ko: "{all}개 중 {bad}개에서 누락되었거나 읽을 수 없음",
        ja: "{all} 件中 {bad} 件で欠落または読み取り不可",
        zh: "{all} 个中有 {bad} 个缺失或无法读取",
    }
    found(name, cause) {
        en: "Skill {name} is listed by its first line: {cause}.",
        ko: "{name} 스킬은 목록에 설명 대신 첫 줄이 표시됩니다: {cause}.",
        ja: "スキル {name} は、説明の代わりに先頭行が一覧に載ります: {cause}。",
        zh: "技能 {name} 在列表中以首行作为描述：{cause}。",
    }
    add_frontmatter() {
        en: "Start the file with frontmatter that has a `description`.",
        ko: "파일 맨 앞에 `description`이 있는 프런트매터를 넣으세요.",
        ja: "ファイルの先頭に `description` を含むフロントマターを置いてください。",
        zh: "在文件开头添加包含 `description` 的 frontmatter。",
    }
}

fn check(subject: &Subject) -> Verdict {
    each_skill(subject, Outcome::Fail, reason, finding)
}

/// `Unreadable` finds the fault for `description-cut` too, which names it only where a description is lost.
fn finding(skill: &Skill) -> Option<Finding> {
    let Unreadable { line, cause, advice } = match skill.frontmatter().state {
        FrontmatterState::Absent => {
            Unreadable { line: 1, cause: Defect::NoFrontmatter.describe(), advice: add_frontmatter() }
        }
        _ => Unreadable::from_frontmatter(skill.frontmatter())?,
    };
    Some(Finding::new(skill.at_line(line), found(&skill.name, cause), advice))
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        not_applicable(file(".claude/commands/a.md", "Text.")),
        clean(skill("a", "description: Use when: x", "")),
        faulty(
            file(".claude/skills/a/SKILL.md", "Text."),
            ["skills/a/SKILL.md:1 Skill a is listed by its first line: it has no frontmatter."],
        ),
        faulty(skill("a", "name: a\ndescription: \"open", ""), ["skills/a/SKILL.md:3"]),
    ];
    verify(&RULE, examples);
}
