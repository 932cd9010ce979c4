use ctxc_project::fs::Fault;

use super::file_unreadable;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("file-too-large"),
    title,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Medium,
    what: "A file is over 4 MiB.",
    why: "Claude Code skips such an instruction file whole, and ctxc doesn't read it.",
    remedy: "Cut it down, and let the model read the rest when it needs to.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[],
    check,
};

messages! {
    title() { en: "File is too large", ko: "파일이 너무 큼", ja: "ファイルが大きすぎる", zh: "文件过大" }
    pub cut_down() {
        en: "Cut it down.",
        ko: "크기를 줄이세요.",
        ja: "サイズを減らしてください。",
        zh: "精简文件内容。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let problems = subject.judged.problems.iter().filter(|problem| matches!(problem.fault, Fault::TooLarge { .. }));
    problems.map(|problem| file_unreadable::finding(&problem.file.path, problem.fault)).collect()
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    // Less the three bytes that a byte order mark adds.
    let largest = " ".repeat((4 << 20) - 3);
    let examples = [
        clean(claude_md(&largest)),
        faulty(
            claude_md(&format!("{largest}more")),
            ["CLAUDE.md:1 Nothing here is loaded or counted: it is over 4 MiB."],
        ),
    ];
    verify(&RULE, examples);
}
