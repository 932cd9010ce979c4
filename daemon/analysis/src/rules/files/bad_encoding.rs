//! A file that isn't UTF-8.

use ctxc_syntax::text::source::Encoding;

use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("bad-encoding"),
    title,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "A file isn't UTF-8.",
    why: "Claude Code reads every file as UTF-8, so UTF-16 arrives as noise and other encodings lose their letters.",
    remedy: "Save the file as UTF-8.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "File is not UTF-8",
        ko: "파일이 UTF-8이 아님",
        ja: "ファイルが UTF-8 ではない",
        zh: "文件不是 UTF-8 编码",
    }
    not_utf8() {
        en: "This file is not UTF-8, so some characters reach the model as noise.",
        ko: "이 파일은 UTF-8이 아니어서 일부 문자가 깨진 채 모델에 전달됩니다.",
        ja: "このファイルは UTF-8 ではないため、一部の文字が文字化けしてモデルに渡されます。",
        zh: "此文件不是 UTF-8 编码，部分字符传给模型时会变成乱码。",
    }
    utf16() {
        en: "This file is UTF-16, so it reaches the model as noise.",
        ko: "이 파일은 UTF-16이어서 내용이 깨진 채 모델에 전달됩니다.",
        ja: "このファイルは UTF-16 のため、文字化けしてモデルに渡されます。",
        zh: "此文件是 UTF-16 编码，传给模型时会变成乱码。",
    }
    save_as_utf8() {
        en: "Save it as UTF-8.",
        ko: "UTF-8로 저장하세요.",
        ja: "UTF-8 で保存してください。",
        zh: "以 UTF-8 编码保存。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let mut findings = Vec::new();
    findings.extend(subject.editable_instructions().filter_map(finding));
    findings.extend(subject.memory().and_then(finding));
    findings.extend(subject.editable_skills().filter_map(finding));
    findings.extend(subject.editable_agents().filter_map(finding));
    Verdict::from_iter(findings)
}

fn finding(file: &impl MarkdownFile) -> Option<Finding> {
    match file.markdown().encoding {
        Encoding::Utf8 => None,
        Encoding::Utf16 => Some(Finding::new(file.at_start(), utf16(), save_as_utf8())),
        Encoding::Other { line } => {
            Some(Finding::new(file.at_line(line), not_utf8(), save_as_utf8()).severity(Severity::Warning))
        }
    }
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(claude_md("한국어, 日本語 and a replacement character: \u{fffd}")),
        faulty(claude_md("a\0b\0c\0"), ["CLAUDE.md:1 This file is UTF-16"]),
        faulty(file(".claude/skills/a/SKILL.md", "\0a\0b"), ["skills/a/SKILL.md:1"]),
    ];
    verify(&RULE, examples);
}
