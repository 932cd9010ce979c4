use std::cmp::Reverse;

use ctxc_syntax::markdown::outline::Span;
use ctxc_syntax::text::lines::Lines;

use crate::engine::limits::Limits;
use crate::engine::nothing::no_skills;
use crate::fix::chapters::short_slug;
use crate::fix::moves::{Changes, Relocation, ensure_stands_alone};
use crate::prose::orders::words::is_binding;
use crate::rules::prelude::*;

const LINES: Limits = Limits { pass: 150, warn: 500 };
/// A shorter section isn't worth a file.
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
    needs: &[],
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
    let (lines, file) = (skill.doc.file_lines, skill.file.clone());
    Finding::new(skill.at_lines(Lines { first: LINES.pass + 1, last: lines }), found(lines, LINES.pass), move_detail())
        .with_fixes([LazyFix::new(&SPLIT, move |editor| split(editor, &file))])
}

/// Only what its title shows to be for looking things up. A step, or an order, must not wait for a link to be followed.
fn is_reference(title: &str, text: &str) -> bool {
    let for_looking_up = pattern!(
        r"(?i-u:\b(?:examples?|samples?|references?|appendix|troubleshooting|faq|glossary|background|cheat ?sheet|catalog|recipes|patterns|resources|details)\b)",
        "|例|参考|付録|附录|トラブル|예시|예제|참고|부록",
    );
    let step = pattern!(
        r"(?i)^\W*[0-9]|\b(?:steps?|phases?|stages?|workflow|procedure|process|instructions|output)\b|手順|ステップ|단계|절차|步骤|流程"
    );
    // These are filled in or run only in `SKILL.md` itself.
    let is_bound = pattern!(r"\$ARGUMENTS|\$\{CLAUDE_|!`|(?:^|\s)@\S+\.\w").is_match(text);
    for_looking_up.is_match(title) && !step.is_match(title) && !is_bound && !is_binding(text)
}

/// Moves the longest such sections out until the rest is short enough. The first section stays.
fn split(editor: &Editor, file: &Found) -> Option<Fix> {
    let whole = editor.text(&file.real)?;
    let (text, structure) = (whole.body(), whole.structure());
    let line_count = |span: &Span| text[span.clone()].lines().count();
    let mut longest_first: Vec<_> = structure.chapters.iter().filter(|it| structure.is_outermost(it)).skip(1).collect();
    longest_first
        .retain(|it| line_count(&it.span) >= MIN_REFERENCE_LINES && is_reference(&it.title, &text[it.span.clone()]));
    longest_first.sort_by_cached_key(|chapter| Reverse((line_count(&chapter.span), chapter.span.start)));

    let mut changes = Changes::default();
    let mut links = Vec::new();
    let mut lines = text.lines().count();
    for chapter in longest_first {
        let Some(link) = short_slug(&chapter.title).map(|name| format!("references/{name}.md")) else { continue };
        let to = &file.real.with_file_name(&link);
        // Each is written as if no other left, so none may lead to another.
        let leads_within = text[chapter.span.clone()].contains("](#");
        let is_possible =
            editor.is_free(to) && !links.contains(&link) && ensure_stands_alone(&whole, &chapter.span).is_ok();
        if lines > LINES.pass && is_possible && !leads_within {
            let line = Some(format!("{}: see [{link}]({link}).", chapter.title));
            Relocation { from: file.clone(), span: chapter.span.clone(), to, line, paths: None }
                .add_to(&mut changes, editor)
                .ok()?;
            lines -= line_count(&chapter.span) - 1;
            links.push(link);
        }
    }
    if links.is_empty() {
        return None;
    }
    let edits = changes.into_edits(editor).ok()?;
    let fix = Fix::new(&file.path, format!("Split {} into references/", editor.show(&file.path)), edits);
    Some(fix.doubt("The moved sections will be read only when the model follows their links."))
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let of_lines = |count: usize| skill("a", "description: A", &lines(count - 3));
    let details = format!("## Details\n{}", lines(150));
    let examples = [
        not_applicable(file(".claude/commands/a.md", &lines(600))),
        clean(of_lines(150)),
        faulty(of_lines(151), ["skills/a/SKILL.md:151 All 151 lines load on each use; the target is 150."]).warns(),
        faulty(of_lines(500), ["skills/a/SKILL.md:151-500"]).warns(),
        faulty(of_lines(501), ["skills/a/SKILL.md:151-501"]),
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
