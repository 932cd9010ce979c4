//! An agent's prompt is so short that it may be unfinished.

use super::unreadable::UNLESS_UNREADABLE;
use crate::rules::audited::{check_agents, note};
use crate::rules::prelude::*;

const MIN_LINES: usize = 10;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("stub-prompt"),
    title,
    class: Class::Flag(&[]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "An agent's prompt has under 10 lines.",
    why: "It may never have been finished.",
    remedy: "Give it a role, boundaries and an output format.",
    applies: Applies::IN_AUDITS.unless(UNLESS_UNREADABLE),
    needs: &[Need::BodySizes],
    check,
};

messages! {
    title() {
        en: "Prompt is very short",
        ko: "프롬프트가 매우 짧음",
        ja: "プロンプトが非常に短いです",
        zh: "提示词非常短",
    }
    check_it(limit) {
        en: "The prompt has under {limit} lines: check that it is finished",
        ko: "프롬프트가 {limit}줄 미만입니다. 완성된 것인지 확인하세요",
        ja: "プロンプトが {limit} 行未満です。書き終えているか確認してください",
        zh: "提示词不足 {limit} 行：请确认已经写完",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_agents(subject, |agent| {
        if agent.doc.prompt_lines >= MIN_LINES {
            return None;
        }
        Some(note(agent.at_start(), title(), check_it(MIN_LINES)))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(agent("a", "description: A", &lines(10))),
        faulty(agent("a", "description: A", &format!("\n{}\n", lines(9))), ["agents/a.md:1"]),
    ];
    verify(&RULE, examples);
}
