//! A rule file's `paths` match no file.

use crate::probes::stale::globs::GoneGlob;
use crate::rules::instructions::dead_pattern;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("stale-glob"),
    title,
    class: Class::Advice,
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "A rule's `paths` match no file, and aren't for files that git ignores. If they never matched one it is only noted, since the files may be yet to come, and six or more such rules are taken for a ready-made set.",
    why: "The rule never loads.",
    remedy: "Give `paths` the files' present place, or remove the rule.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[Need::GitHistory],
    check,
};

messages! {
    title() {
        en: "Rule matches no file",
        ko: "규칙에 일치하는 파일이 없음",
        ja: "ルールに一致するファイルがない",
        zh: "规则不匹配任何文件",
    }
    never_matched() {
        en: "No file matches this rule's `paths`, so it never loads.",
        ko: "이 규칙의 `paths`와 일치하는 파일이 없어 로드되지 않습니다.",
        ja: "このルールの `paths` に一致するファイルがないため、読み込まれません。",
        zh: "没有文件匹配此规则的 `paths`，因此它不会加载。",
    }
    no_longer(file) {
        en: "No file matches this rule's `paths` any more, so it never loads. {file} did.",
        ko: "이 규칙의 `paths`와 일치하는 파일이 더는 없어 로드되지 않습니다. 이전에는 {file} 파일이 일치했습니다.",
        ja: "このルールの `paths` に一致するファイルはもうなく、読み込まれません。以前は {file} が一致していました。",
        zh: "已没有文件匹配此规则的 `paths`，因此它不会加载。{file} 曾经匹配。",
    }
    update() {
        en: "Give `paths` the files' present place, or remove the rule.",
        ko: "`paths`에 파일의 현재 위치를 적거나 규칙을 삭제하세요.",
        ja: "`paths` をファイルの現在の場所に合わせるか、ルールを削除してください。",
        zh: "请将 `paths` 改为文件现在的位置，或删除此规则。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let mut findings = Vec::new();
    for (file, stale) in subject.stale_texts() {
        // Where a pattern can't match anything, `dead-pattern` says why.
        if let Some(glob) = &stale.glob
            && dead_pattern::findings(file).is_empty()
        {
            findings.push(finding(file, glob));
        }
    }
    findings.into_iter().collect()
}

fn finding(file: &dyn MarkdownFile, GoneGlob { once_matched }: &GoneGlob) -> Finding {
    match once_matched {
        Some(path) => Finding::new(file.at_field("paths"), no_longer(path), update()),
        None => Finding::new(file.at_field("paths"), never_matched(), update()).severity(Severity::Info),
    }
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let rule = rule_file("a", &scoped("Text."));
    let examples = [
        clean(rule.clone() + &file("web/src/a.ts", "")),
        clean(rule.clone() + &file(".gitignore", "src/")),
        clean(rule_files(6, &scoped("Text."))),
        faulty(rule.clone(), ["rules/a.md:2 No file matches this rule's `paths`, so"]).rated(Severity::Info),
        faulty(rule.clone() + &deleted_files("src/fixtures/a.ts"), ["rules/a.md:2"]).rated(Severity::Info),
        faulty(
            rule + &deleted_files("src/a.ts"),
            ["rules/a.md:2 No file matches this rule's `paths` any more, so it never loads. src/a.ts did."],
        ),
    ];
    verify(&RULE, examples);
}
