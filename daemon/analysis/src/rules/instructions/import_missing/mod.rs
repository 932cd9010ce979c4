//! An `@path` that imports nothing.

mod fix;

use ctxc_project::documents::imports::Import;
use ctxc_project::model::instruction::{ImportOutcome, Skip};

use self::fix::ImportRepairs;
use crate::probes::misplaced_import::ImportCandidates;
use crate::rules::prelude::*;

/// The advice names at most this many of the files that may have been meant.
const MAX_ADVISED: usize = 3;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("import-missing"),
    title,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "An `@path` names a file that isn't there, or ends at a space in the file's name.",
    why: "The model never sees the text. Imports start from the importing file's folder, which often surprises in `.claude/CLAUDE.md` and in rules.",
    remedy: "Correct the path. `ctxc optimize` does when exactly one file fits.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Import not found",
        ko: "임포트 대상 없음",
        ja: "インポート先が見つからない",
        zh: "找不到导入文件",
    }
    found(target) {
        en: "@{target} does not exist, so nothing is imported.",
        ko: "@{target} 경로가 존재하지 않아 아무것도 임포트되지 않습니다.",
        ja: "@{target} が存在しないため、何もインポートされません。",
        zh: "@{target} 不存在，因此未导入任何内容。",
    }
    ends_at_space(target) {
        en: "The import ends at the space after @{target}, so nothing is imported.",
        ko: "임포트가 @{target} 뒤의 공백에서 끝나 아무것도 임포트되지 않습니다.",
        ja: "インポートが @{target} の後の空白で途切れるため、何も読み込まれません。",
        zh: "导入在 @{target} 后的空格处中断，因此未导入任何内容。",
    }
    correct_or_remove() {
        en: "Correct the path, which starts from this file's folder, or remove the import.",
        ko: "이 파일이 있는 폴더를 기준으로 경로를 고치거나 임포트를 삭제하세요.",
        ja: "このファイルのフォルダーを起点にパスを修正するか、インポートを削除してください。",
        zh: "更正路径（相对于此文件所在的文件夹），或删除该导入。",
    }
    write_instead(paths) {
        en: "Write {paths}",
        ko: "다음과 같이 쓰세요: {paths}",
        ja: "次のように書いてください: {paths}",
        zh: "改写为 {paths}",
    }
}

fn check(subject: &Subject) -> Verdict {
    let mut findings = Vec::new();
    for file in subject.editable_instructions().filter(|file| file.is_markdown()) {
        let mut repairs = None;
        for (import, outcome) in file.imports() {
            let Some(mut finding) = broken_import(subject, file, import, outcome) else { continue };
            if matches!(outcome, ImportOutcome::Missing) {
                let repairs = repairs.get_or_insert_with(|| ImportRepairs::new(file));
                finding.fixes.extend(repairs.take(import, subject.judged.texts.candidates(file, import)));
            }
            findings.push(finding);
        }
    }
    Verdict::from_iter(findings)
}

/// Finds the fault of an import that names no file. `cross-references` counts the same findings.
pub(crate) fn broken_import(
    subject: &Subject,
    file: &Instruction,
    import: &Import,
    outcome: &ImportOutcome,
) -> Option<Finding> {
    match outcome {
        ImportOutcome::Missing => Some(finding(file, import, subject.judged.texts.candidates(file, import))),
        ImportOutcome::Skipped(Skip::Spaced) => cut_at_space(file, import),
        _ => None,
    }
}

pub(crate) fn finding(file: &Instruction, import: &Import, candidates: &ImportCandidates) -> Finding {
    let meant: Vec<_> =
        candidates.advisable().take(MAX_ADVISED).map(|candidate| format!("@{}", candidate.link)).collect();
    let advice = if meant.is_empty() { correct_or_remove() } else { write_instead(meant.join(", ")) };
    Finding::new(file.at_bytes(import.span.clone()), found(&import.target), advice).about(&import.target)
}

pub(crate) fn cut_at_space(file: &Instruction, import: &Import) -> Option<Finding> {
    let escaped = import.with_spaces.as_ref()?.replace(' ', "\\ ");
    let advice = write_instead(format!("@{escaped}"));
    Some(Finding::new(file.at_bytes(import.span.clone()), ends_at_space(&import.target), advice).about(&import.target))
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let docs = file("docs/a.md", "A");
    let examples = [
        clean(claude_md("@docs/a.md") + &docs),
        clean(claude_md("@types/node, @someone and `@gone.md`")),
        clean(claude_md("@a.ts") + &file("a.ts", "// @gone.md")),
        clean(claude_md("Ask @ana about a.md") + &file("a.md", "A")),
        faulty(
            claude_md("See @docs/Our v1.2 Rules.md, first.") + &file("docs/Our v1.2 Rules.md", "A"),
            [
                r"CLAUDE.md:1 The import ends at the space after @docs/Our, so nothing is imported. Write @docs/Our\ v1.2\ Rules.md",
            ],
        ),
        faulty(claude_md("One\n@gone.md"), ["CLAUDE.md:2 @gone.md does not exist, so nothing is imported. Correct"]),
        faulty(
            file(".claude/CLAUDE.md", "@docs/a.md\n\nSee @docs/a.md.") + &docs,
            ["CLAUDE.md:1 @docs/a.md does not exist, so nothing is imported. Write @../docs/a.md", "CLAUDE.md:3"],
        )
        .fixed(".claude/CLAUDE.md", "@../docs/a.md\n\nSee @../docs/a.md."),
    ];
    verify(&RULE, examples);
}
