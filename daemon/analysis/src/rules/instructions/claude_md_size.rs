//! The scored check of the length of `CLAUDE.md` and of the Markdown files that it imports.

use ctxc_proto::entry::Kind;
use ctxc_syntax::markdown::sections::MarkdownSection;

use super::launch::is_shared_at_launch;
use crate::engine::limits::Limits;
use crate::fix::moves::offered::section_offers;
use crate::rules::prelude::*;

const LINES: Limits = Limits { pass: 200, warn: 500 };
/// Up to this length, a file that is over the target is only noted.
const NOTED_LINES: usize = 250;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("claude-md-size"),
    title,
    class: Class::Check(1),
    severity: Severity::Critical,
    effort: Effort::Medium,
    what: "The longest always-on `CLAUDE.md` or `AGENTS.md`, or Markdown file that one imports. Up to 200 loaded lines pass; over 500 fail. Up to 250 it is only noted.",
    why: "Every line is sent with every request.",
    remedy: "Move what only some files need into a rule with `paths`, and reference text into a document. `ctxc optimize --only claude-md-size` offers to where a heading names its folder, and `ctxc move` takes any section. An import doesn't help: it loads at launch too.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[],
    check,
};

messages! {
    title() { en: "CLAUDE.md size", ko: "CLAUDE.md 크기", ja: "CLAUDE.md のサイズ", zh: "CLAUDE.md 大小" }
    found(lines, limit) {
        en: "{lines} lines load with every request; the target is {limit}.",
        ko: "요청마다 {lines}줄이 로드됩니다. 목표는 {limit}줄 이하입니다.",
        ja: "リクエストごとに {lines} 行が読み込まれます。目標は {limit} 行以下です。",
        zh: "每次请求都会加载 {lines} 行，目标是不超过 {limit} 行。",
    }
    found_in_package(lines, limit) {
        en: "{lines} lines load once Claude reads a file in this package; the target is {limit}.",
        ko: "Claude가 이 패키지의 파일을 읽으면 {lines}줄이 로드됩니다. 목표는 {limit}줄입니다.",
        ja: "Claude がこのパッケージのファイルを読むと {lines} 行が読み込まれます。目標は {limit} 行です。",
        zh: "Claude 读取此包中的文件后会加载 {lines} 行；目标是 {limit} 行。",
    }
    move_out() {
        en: "Move what only some tasks need into rules with `paths` or documents.",
        ko: "일부 작업에만 필요한 내용은 `paths`를 지정한 규칙이나 별도 문서로 옮기세요.",
        ja: "一部のタスクにだけ必要な内容は、`paths` 付きのルールか別の文書に移してください。",
        zh: "将仅部分任务需要的内容移到带 `paths` 的规则或单独的文档中。",
    }
    move_out_section(title, line) {
        en: "Move what only some tasks need into rules with `paths` or documents. The largest section is \"{title}\" (line {line}).",
        ko: "일부 작업에만 필요한 내용은 `paths`를 지정한 규칙이나 별도 문서로 옮기세요. 가장 큰 섹션은 \"{title}\"({line}번째 줄)입니다.",
        ja: "一部のタスクにだけ必要な内容は、`paths` 付きのルールか別の文書に移してください。最大のセクションは「{title}」（{line} 行目）です。",
        zh: "将仅部分任务需要的内容移到带 `paths` 的规则或单独的文档中。最大的章节是“{title}”（第 {line} 行）。",
    }
    no_claude_md() { en: "no CLAUDE.md", ko: "CLAUDE.md 없음", ja: "CLAUDE.md なし", zh: "没有 CLAUDE.md" }
}

fn check(subject: &Subject) -> Verdict {
    let files: Vec<_> =
        subject.always_on().filter(|file| file.origin == Kind::ClaudeMd && file.is_markdown()).collect();
    let finding = if subject.is_package() { finding_in_package } else { finding_at_launch };
    let Some(mut verdict) = LINES.judge_lengths(subject, &files, |file| file.doc.loaded_lines, finding) else {
        return Verdict::not_applicable(no_claude_md());
    };
    for file in files {
        if file.doc.loaded_lines > LINES.pass && is_shared_at_launch(file, subject) {
            verdict.fixes.extend(section_offers(file));
        }
    }
    verdict
}

fn finding_at_launch(file: &Instruction) -> Finding {
    let lines = file.doc.loaded_lines;
    finding_with_message(file, found(lines, LINES.pass)).only_noted_if(lines <= NOTED_LINES)
}

/// A package's file loads only on demand, so its findings are milder.
fn finding_in_package(file: &Instruction) -> Finding {
    let lines = file.doc.loaded_lines;
    let severity = if lines > LINES.warn { Severity::Warning } else { Severity::Info };
    finding_with_message(file, found_in_package(lines, LINES.pass)).severity(severity)
}

fn finding_with_message(file: &Instruction, message: Text) -> Finding {
    let advice = match largest_section(&file.doc.sections) {
        Some(section) => move_out_section(&section.title, section.lines.first),
        None => move_out(),
    };
    Finding::new(file.at_lines(file.doc.beyond(LINES.pass)), message, advice)
}

/// Each section counts with its subsections. A top heading is taken for the file's title, and left out.
fn largest_section(sections: &[MarkdownSection]) -> Option<&MarkdownSection> {
    let below_title = (0..sections.len()).filter(|&index| sections[index].level > 1);
    let largest = below_title.max_by_key(|&index| tokens_with_subsections(sections, index))?;
    Some(&sections[largest])
}

fn tokens_with_subsections(sections: &[MarkdownSection], index: usize) -> usize {
    let section = &sections[index];
    let subsections = sections[index + 1..].iter().take_while(|next| next.level > section.level);
    section.tokens + subsections.map(|subsection| subsection.tokens).sum::<usize>()
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let sections = format!("## Short\nText.\n## Long (`api/`)\n{}\nUse tabs.\n", lines(298));
    let nested = format!("# Title\n## Flat\n{}## Deep\n### A\n{}### B\n{}", lines(110), lines(80), lines(80));
    let examples = [
        not_applicable(rule_files(1, &lines(600))),
        clean(claude_md(&lines(200))),
        clean(claude_md(&format!("Title\n\n<!--\n{}-->\n", lines(300)))),
        clean(claude_md("@data.json") + &file("data.json", &lines(600))),
        faulty(claude_md(&lines(201)), ["CLAUDE.md:201 201 lines load with every request; the target is 200."])
            .warns()
            .rated(Severity::Info),
        faulty(claude_md("@long.md") + &file("long.md", &lines(500)), ["long.md:201-500"]).warns(),
        faulty(claude_md(&lines(501)), ["CLAUDE.md:201-501"]).rated(Severity::Critical),
        faulty(claude_md(&nested), [r#"CLAUDE.md:201-275 275 lines load with every request; the target is 200. Move what only some tasks need into rules with `paths` or documents. The largest section is "Deep" (line 113)."#]).warns(),
        faulty(claude_md(&sections) + &file("api/a.py", "") + &file("web/a.ts", ""), ["CLAUDE.md:201-303"])
            .warns()
            .fixed("CLAUDE.md", "## Short\nText.\n\nLong: `.claude/rules/long.md` loads with the files in `api/`. Read it before related work anywhere else.\n"),
    ];
    verify(&RULE, examples);
}
