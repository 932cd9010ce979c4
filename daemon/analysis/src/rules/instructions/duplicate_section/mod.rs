//! The scored check of text that stands in two always-on files.

mod fix;
mod layout;
mod passages;
mod search;

use std::rc::Rc;

use ctxc_proto::entry::Kind;
use ctxc_syntax::text::lines::Lines;

use self::layout::FileLayouts;
use self::passages::Passages;
use self::search::Duplicate;
use crate::engine::limits::Limits;
use crate::rules::prelude::*;

const SECTIONS: Limits = Limits { pass: 0, warn: 2 };
/// A section that repeats fewer tokens than this is only noted.
const WARNING_TOKENS: usize = 50;
/// A section that repeats fewer tokens than this is never critical.
const CRITICAL_TOKENS: usize = 150;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("duplicate-section"),
    title,
    class: Class::Check(5),
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "Sections or paragraphs of 25 tokens or more that stand, nearly word for word, in two always-on files. None passes; three fail. Under 50 tokens, and in imported source files, it is only noted. It is critical from 150 tokens of prose.",
    why: "Both copies are paid for, and once one is edited they contradict each other.",
    remedy: "Keep one copy. `ctxc optimize` removes exact copies.",
    applies: Applies::AT_LAUNCH,
    needs: &[Need::fact::<Passages>()],
    check,
};

messages! {
    title() { en: "Duplicate sections", ko: "중복 섹션", ja: "重複セクション", zh: "重复章节" }
    reason(count) {
        en: "repeated sections: {count}",
        ko: "중복된 섹션: {count}개",
        ja: "重複しているセクション: {count} 件",
        zh: "重复章节：{count} 处",
    }
    found(place) {
        en: "This repeats {place}.",
        ko: "{place}의 내용과 중복됩니다.",
        ja: "{place} と重複しています。",
        zh: "此处与 {place} 重复。",
    }
    place(file, first, last) {
        en: "{file}:{first}-{last}",
        ko: "{file}:{first}-{last}",
        ja: "{file}:{first}-{last}",
        zh: "{file}:{first}-{last}",
    }
    keep_one() {
        en: "Keep one copy.",
        ko: "하나만 남기세요.",
        ja: "1 か所だけ残してください。",
        zh: "只保留一份。",
    }
    no_second_file() {
        en: "fewer than two always-on files",
        ko: "상시 로드 파일이 2개 미만",
        ja: "常時読み込みファイルが 2 件未満",
        zh: "常驻文件少于两个",
    }
}

fn check(subject: &Subject) -> Verdict {
    let files = &subject.loaded.shared.files;
    let compared: Vec<_> =
        (0..files.len()).filter(|&index| files[index].is_always_on() && subject.covers(files[index].path())).collect();
    if compared.len() < 2 {
        return Verdict::not_applicable(no_second_file());
    }
    let duplicates = search::find(compared.into_iter().map(|index| (index, files[index].facts().get())));
    let layouts = Rc::new(FileLayouts::default());
    let mut findings = Vec::new();
    for in_section in duplicates.chunk_by(|a, b| a.copy.file == b.copy.file && a.copy.section == b.copy.section) {
        findings.push(finding(subject, in_section).with_fixes([fix::removals(in_section, &layouts)]));
    }
    Verdict::new(SECTIONS.outcome(findings.len()), reason(findings.len()), findings)
}

/// Makes one finding of all the copies in one section, of which there is at least one.
fn finding(subject: &Subject, in_section: &[Duplicate]) -> Finding {
    let first = in_section[0];
    let last = in_section[in_section.len() - 1];
    let copy = &subject.loaded.shared.files[first.copy.file];
    let original = &subject.loaded.shared.files[first.original.file];
    let copied_lines = Lines { first: first.copy.lines.first, last: last.copy.lines.last };
    let original_lines = first.original.lines;
    let original_place =
        place(subject.show(original.path()), original_lines.first.to_string(), original_lines.last.to_string());

    let tokens = in_section.iter().map(|duplicate| duplicate.tokens).sum();
    let is_same_kind = (copy.kind == Kind::RuleFile) == (original.kind == Kind::RuleFile);
    let is_all_code = in_section.iter().all(|duplicate| duplicate.copy.is_code);
    let severity = if tokens < WARNING_TOKENS || !copy.is_markdown() || !original.is_markdown() {
        Severity::Info
    } else if tokens < CRITICAL_TOKENS || !is_same_kind || is_all_code {
        Severity::Warning
    } else {
        Severity::Critical
    };
    // What a merge of two wordings saves is up to whoever writes it.
    let is_verbatim = in_section.iter().all(|duplicate| duplicate.is_nearly_verbatim);
    let saving = if is_verbatim { Saving::Place(tokens) } else { Saving::None };

    Finding::new(copy.at_lines(copied_lines), found(original_place), keep_one())
        .related(original.at_lines(original_lines))
        .about(&copy.doc.sections[first.copy.section].title)
        .saves(saving)
        .severity(severity)
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    const TEXT: &str = "Every change needs a test that fails without it, and a line in the changelog that a customer of the shop would understand.\n";
    const COMMAND: &str = "ToolSearch(query: \"select:AskUserQuestion,TaskCreate,TaskUpdate\", max_results: 5)";
    const POINTER: &str = "Jobs: `.claude/rules/jobs.md` loads with the files in `api/jobs/`, `web/jobs/`. Read it before related work anywhere else.\n";
    const IMPORTS: &str = "@rules/code-style.md\n@rules/architecture.md\n@rules/testing.md\n@rules/security.md\n";
    let section = format!("## Tests\n{TEXT}");
    let short = "## Tests\nRun them before each commit.\n";
    let examples = [
        not_applicable(claude_md(TEXT) + &rule_file("a", &scoped(TEXT))),
        clean(claude_md(short) + &rule_file("a", short)),
        clean(claude_md(IMPORTS) + &rule_file("a", IMPORTS)),
        clean(claude_md(POINTER) + &rule_file("a", POINTER)),
        clean(claude_md(&format!("Call {COMMAND} first. {TEXT}")) + &rule_file("a", &format!("```\n{COMMAND}\n```"))),
        faulty(
            claude_md(&format!("# A\nOther.\n\n{TEXT}")) + &rule_file("a", &TEXT.replace("Every", "Each")),
            ["rules/a.md:1 This repeats CLAUDE.md:4-4."],
        )
        .warns(),
        faulty(claude_md(&section) + &rule_file("a", &format!("{section}\n## Own\nText.\n")), ["rules/a.md:2"])
            .warns()
            .fixed(".claude/rules/a.md", "## Own\nText.\n"),
        faulty(rule_files(3, TEXT), ["rules/r1.md:1", "rules/r2.md:1"]).warns(),
        faulty(rule_files(4, TEXT), ["rules/r1.md:1", "rules/r2.md:1", "rules/r3.md:1"]),
    ];
    verify(&RULE, examples);
}
