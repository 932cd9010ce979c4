//! A file or folder that is there but can't be read.

use camino::Utf8Path;
use ctxc_project::fs::ReadFault;

use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("file-unreadable"),
    title,
    class: Class::Silent,
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "A file can't be read: no permission, a dead link, a link loop, a FIFO or device, or a folder of more than 20,000 entries.",
    why: "Its text doesn't load, and isn't counted.",
    remedy: "Mend the link or the permissions, or remove the file.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "File cannot be read",
        ko: "파일을 읽을 수 없음",
        ja: "ファイルを読み取れない",
        zh: "无法读取文件",
    }
    found(cause) {
        en: "Nothing here is loaded or counted: {cause}.",
        ko: "이 경로의 내용은 로드되지도 집계되지도 않습니다: {cause}.",
        ja: "ここにある内容は読み込みも集計もされません: {cause}。",
        zh: "此处的内容不会加载，也不计入统计：{cause}。",
    }
    cut_down() {
        en: "Cut it down.",
        ko: "크기를 줄이세요.",
        ja: "サイズを減らしてください。",
        zh: "精简文件内容。",
    }
    mend() {
        en: "Mend the link or the permissions, or remove it.",
        ko: "링크나 권한을 고치거나, 해당 항목을 삭제하세요.",
        ja: "リンクや権限を修正するか、この項目を削除してください。",
        zh: "修复链接或权限，或删除该项。",
    }
}

fn check(subject: &Subject) -> Verdict {
    unread_files(subject, |fault| !is_too_large(fault))
}

/// Whether the fault is reported as `file-too-large`, which is graver than the others.
pub(super) fn is_too_large(fault: ReadFault) -> bool {
    matches!(fault, ReadFault::TooLarge { .. })
}

/// Reports each file that the loaders could not read because of a wanted fault.
pub(super) fn unread_files(subject: &Subject, is_wanted: fn(ReadFault) -> bool) -> Verdict {
    let problems = subject.judged.problems.iter().filter(|problem| is_wanted(problem.fault));
    problems.map(|problem| finding(&problem.file.path, problem.fault)).collect()
}

pub(crate) fn finding(path: &Utf8Path, fault: ReadFault) -> Finding {
    let advice = match fault {
        ReadFault::TooLarge { .. } | ReadFault::TooMany { .. } => cut_down(),
        _ => mend(),
    };
    Finding::new(Place::start_of(path), found(fault.describe()), advice)
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(claude_md("@gone.md")),
        faulty(
            file("CLAUDE.md/inside.md", ""),
            ["CLAUDE.md:1 Nothing here is loaded or counted: it is not a regular file."],
        ),
    ];
    verify(&RULE, examples);
}
