//! A long `SKILL.md`, and the fix that moves its reference sections into files of their own.

use std::cmp::Reverse;

use ctxc_syntax::text::lines::Lines;

use crate::engine::limits::Limits;
use crate::engine::nothing::no_skills;
use crate::fix::markdown::titles::short_slug;
use crate::fix::moves::{Changes, Relocation, ensure_stands_alone};
use crate::prose::headings::is_for_looking_up;
use crate::prose::orders::words::is_binding;
use crate::rules::prelude::*;

const LINES: Limits = Limits { pass: 150, warn: 500 };
/// A section with fewer lines than this isn't worth a file.
const MIN_REFERENCE_LINES: usize = 15;

static SPLIT: FixKind = FixKind { name: "split-skill", phase: Phase::ById, joined_title: None };

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("skill-size"),
    title,
    class: Class::Check(7),
    severity: Severity::Info,
    effort: Effort::Medium,
    what: "Lines of each `SKILL.md`. Up to 150 pass; over 500 fail.",
    why: "The whole file loads on each use, while files that it links to load only when needed.",
    remedy: "Move examples and reference text into `references/` and link to it; keep the workflow and every order. `ctxc optimize --only skill-size` offers to.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[Need::BodySizes],
    check,
};

messages! {
    title() { en: "Skill size", ko: "스킬 크기", ja: "スキルのサイズ", zh: "技能大小" }
    found(lines, limit) {
        en: "All {lines} lines load on each use; the target is {limit}.",
        ko: "사용할 때마다 {lines}줄이 모두 로드됩니다. 목표는 {limit}줄 이하입니다.",
        ja: "使用するたびに {lines} 行すべてが読み込まれます。目標は {limit} 行以下です。",
        zh: "每次使用都会加载全部 {lines} 行，目标是不超过 {limit} 行。",
    }
    move_detail() {
        en: "Move detail into references/ and link to it.",
        ko: "세부 내용은 references/ 폴더로 옮기고 링크하세요.",
        ja: "詳細は references/ に移してリンクしてください。",
        zh: "将细节移到 references/ 并添加链接。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let verdict = LINES.judge_lengths(subject, &subject.skills(), |skill| skill.doc.file_lines, finding);
    verdict.unwrap_or_else(|| Verdict::not_applicable(no_skills()))
}

fn finding(skill: &Skill) -> Finding {
    let lines = skill.doc.file_lines;
    let place = skill.at_lines(Lines { first: LINES.pass + 1, last: lines });
    let file = skill.file.clone();
    let fix = LazyFix::new(&SPLIT, move |editor| split(editor, &file));
    Finding::new(place, found(lines, LINES.pass), move_detail()).with_fixes([fix])
}

/// Moves the longest reference sections out until the rest is short enough. The first section stays.
fn split(editor: &Editor, file: &Found) -> Option<Fix> {
    let whole = editor.text(&file.real)?;
    let text = whole.body();
    let structure = whole.structure();
    let mut movable = Vec::new();
    for chapter in structure.chapters.iter().filter(|chapter| structure.is_outermost(chapter)).skip(1) {
        let section = &text[chapter.span.clone()];
        let section_lines = section.lines().count();
        if section_lines >= MIN_REFERENCE_LINES && can_be_reference(&chapter.title, section) {
            movable.push((chapter, section_lines));
        }
    }
    movable.sort_by_key(|&(chapter, section_lines)| Reverse((section_lines, chapter.span.start)));

    let mut changes = Changes::default();
    let mut links = Vec::new();
    let mut lines_left = text.lines().count();
    for (chapter, section_lines) in movable {
        if lines_left <= LINES.pass {
            break;
        }
        let Some(name) = short_slug(&chapter.title) else { continue };
        let link = format!("references/{name}.md");
        let to = &file.real.with_file_name(&link);
        if !editor.is_free(to) || links.contains(&link) || ensure_stands_alone(&whole, &chapter.span).is_err() {
            continue;
        }
        let line = Some(format!("{}: see [{link}]({link}).", chapter.title));
        let relocation = Relocation { from: file.clone(), span: chapter.span.clone(), to, line, paths: None };
        relocation.add_to(&mut changes, editor).ok()?;
        lines_left -= section_lines - 1;
        links.push(link);
    }
    if links.is_empty() {
        return None;
    }
    let edits = changes.into_edits(editor).ok()?;
    let fix = Fix::new(&file.path, format!("Split {} into references/", editor.show(&file.path)), edits);
    Some(fix.doubt("The moved sections will be read only when the model follows their links."))
}

/// Whether the section can wait until a link to it is followed, which a step or an order can't.
fn can_be_reference(title: &str, section: &str) -> bool {
    if !is_for_looking_up(title) {
        return false;
    }
    // Claude Code fills in arguments, runs commands and reads imports only in `SKILL.md` itself.
    let needs_skill_file = pattern!(r"\$ARGUMENTS|\$\{CLAUDE_|!`|(?:^|\s)@\S+\.\w").is_match(section);
    // Each section is moved as if no other left, so a link to a heading might break.
    let links_to_heading = section.contains("](#");
    !needs_skill_file && !links_to_heading && !is_binding(section)
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let with_lines = |count: usize| skill("a", "description: A", &lines(count - 3));
    let details = format!("## Details\n{}", lines(150));
    let examples = [
        not_applicable(file(".claude/commands/a.md", &lines(600))),
        clean(with_lines(150)),
        faulty(with_lines(151), ["skills/a/SKILL.md:151 All 151 lines load on each use; the target is 150."]).warns(),
        faulty(with_lines(500), ["skills/a/SKILL.md:151-500"]).warns(),
        faulty(with_lines(501), ["skills/a/SKILL.md:151-501"]),
        faulty(
            skill("a", "description: A", &format!("## Use\n## Step 2: details\n{0}## Examples\nNever skip it.\n{0}{details}", lines(160))),
            ["skills/a/SKILL.md:151-478"],
        )
        .warns()
        .fixed(
            ".claude/skills/a/SKILL.md",
            format!("---\ndescription: A\n---\n## Use\n## Step 2: details\n{0}## Examples\nNever skip it.\n{0}\nDetails: see [references/details.md](references/details.md).\n", lines(160)),
        ),
        faulty(skill("a", "description: A", &format!("## Use\n{details}")), ["skills/a/SKILL.md:151-155"])
            .warns()
            .fixed(".claude/skills/a/references/details.md", details),
    ];
    verify(&RULE, examples);
}
