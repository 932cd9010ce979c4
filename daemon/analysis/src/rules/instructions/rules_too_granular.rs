//! Several always-on rule files so short that their headers cost more than their text.

use crate::rules::name_lists::name_list;
use crate::rules::prelude::*;

const TINY_LINES: usize = 5;
const MIN_TINY_FILES: usize = 3;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("rules-too-granular"),
    title,
    class: Class::Advice,
    severity: Severity::Info,
    effort: Effort::Small,
    what: "Three or more always-on rules have five lines or fewer.",
    why: "Claude Code sends a header with the path of each file, which can cost more than such a rule.",
    remedy: "Merge them into one file.",
    applies: Applies::AT_LAUNCH,
    needs: &[],
    check,
};

messages! {
    title() { en: "Rules could be merged", ko: "합칠 수 있는 규칙", ja: "統合できるルール", zh: "规则可合并" }
    found(count, names) {
        en: "{count} always-on rules have five lines or fewer: {names}.",
        ko: "상시 로드 규칙 {count}개가 5줄 이하입니다: {names}.",
        ja: "5 行以下の常時読み込みルールが {count} 件あります: {names}。",
        zh: "有 {count} 条常驻规则不超过五行：{names}。",
    }
    merge() {
        en: "Merge them into one file.",
        ko: "한 파일로 합치세요.",
        ja: "1 つのファイルに統合してください。",
        zh: "将它们合并为一个文件。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let mut tiny = subject.rule_files();
    tiny.retain(|file| file.is_always_on() && file.doc.loaded_lines <= TINY_LINES);
    if tiny.len() < MIN_TINY_FILES {
        return Verdict::nothing_found();
    }
    let names = name_list(tiny.iter().map(|file| file.path().file_name().unwrap_or_default()));
    Verdict::from_iter([Finding::new(tiny[0].at_all_lines(), found(tiny.len(), names), merge()).about_project()])
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(rule_files(2, &lines(5)) + &rule_file("a", &lines(6))),
        clean(rule_files(3, &scoped("Text."))),
        faulty(
            rule_files(3, &lines(5)),
            ["rules/r0.md:1-5 3 always-on rules have five lines or fewer: r0.md, r1.md, r2.md."],
        ),
    ];
    verify(&RULE, examples);
}
