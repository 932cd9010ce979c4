//! A link in a `SKILL.md` leads to no file.

use ctxc_syntax::markdown::links::FileLink;

use crate::engine::each::each_skill;
use crate::rules::prelude::*;
use crate::rules::stale::stale_path;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("skill-links"),
    title,
    class: Class::Check(12),
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "Relative links and `references/…` paths in each `SKILL.md` lead to a file. Fenced code, placeholders and all that follows a wrongly nested fence are left out. A link that leaves the skill's folder is only noted.",
    why: "The model goes looking for the file, and carries on without what it held.",
    remedy: "Correct the path, add the file, or remove the link.",
    applies: Applies::IN_EVERY_FOLDER.and_after_each_edit().unless(&[Yield::AroundPlace(&stale_path::RULE)]),
    needs: &[],
    check,
};

messages! {
    title() { en: "Skill links", ko: "스킬 링크", ja: "スキルのリンク", zh: "技能链接" }
    reason(bad, all) {
        en: "broken links: {bad} (skills: {all})",
        ko: "깨진 링크: {bad}개 (스킬: {all}개)",
        ja: "リンク切れ: {bad} 件（スキル: {all} 件）",
        zh: "失效链接：{bad} 个（技能：{all} 个）",
    }
    found(target) {
        en: "{target} does not exist.",
        ko: "{target} 경로가 존재하지 않습니다.",
        ja: "{target} は存在しません。",
        zh: "{target} 不存在。",
    }
    correct_or_remove() {
        en: "Correct the path, add the file, or remove the link.",
        ko: "경로를 고치거나, 파일을 추가하거나, 링크를 삭제하세요.",
        ja: "パスを修正するか、ファイルを追加するか、リンクを削除してください。",
        zh: "更正路径、添加该文件或删除链接。",
    }
}

fn check(subject: &Subject) -> Verdict {
    each_skill(subject, Outcome::Fail, reason, |skill| {
        // Most links out of a skill are a "see also", in a skill that was copied without its neighbours.
        skill.missing_links().map(|link| broken_link(skill, link).only_noted_if(link.target.starts_with("../")))
    })
}

/// The finding for a link that leads nowhere. `cross-references` gives the same one in instructions.
pub(super) fn broken_link(file: &dyn MarkdownFile, FileLink { target, span }: &FileLink) -> Finding {
    Finding::new(file.at_bytes(span.clone()), found(target), correct_or_remove()).about(target)
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let with = |body| skill("a", "description: A", body);
    let examples = [
        not_applicable(claude_md("[a](gone.md)")),
        clean(
            with("[a](my%20notes.md#top) [b](docs/b.md)")
                + &file(".claude/skills/a/my notes.md", "")
                + &file("docs/b.md", ""),
        ),
        clean(with("[a]({name}.md) [b](https://example.com/b.md) [c](#c)\n\n```\n[d](gone.md)\n```")),
        clean(with("```markdown\n```sh\n```\n[c](sample.md)\n```")),
        faulty(
            with("[a](gone.md)\n`references/x.md` [again](gone.md)"),
            ["skills/a/SKILL.md:4 gone.md does not exist.", "skills/a/SKILL.md:5 references/x.md"],
        )
        .rated(Severity::Warning),
        faulty(with("[b](../b/SKILL.md)"), ["skills/a/SKILL.md:4"]).rated(Severity::Info),
    ];
    verify(&RULE, examples);
}
