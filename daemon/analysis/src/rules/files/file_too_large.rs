//! A file that is too large to load. `file-unreadable` finds it, with every other file that can't be read.

use super::file_unreadable::{self, is_too_large};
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
}

fn check(subject: &Subject) -> Verdict {
    file_unreadable::unread_files(subject, is_too_large)
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    // Each example also runs with a byte order mark, which adds three bytes.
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
