//! An agent's description is too short to choose it by.

use super::wordiness::description_length;
use crate::rules::agents::unreadable::UNLESS_UNREADABLE;
use crate::rules::audited::{check_agents, note};
use crate::rules::prelude::*;

const MIN_LENGTH: usize = 20;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("short-description"),
    title,
    class: Class::Flag(&[Deduction::agent(Criterion::Description, 4).noted(too_short)]),
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "An agent's description has under 20 characters.",
    why: "That is too little for the model to choose it by.",
    remedy: "Say what the agent does and when to use it.",
    applies: Applies::IN_AUDITS.unless(UNLESS_UNREADABLE),
    needs: &[],
    check,
};

messages! {
    title() { en: "Description is too short", ko: "설명이 너무 짧음", ja: "説明が短すぎます", zh: "描述太短" }
    write_more(limit) {
        en: "Write a description of {limit} characters or more that says when to use it",
        ko: "언제 사용하는지 알 수 있도록 설명을 {limit}자 이상으로 쓰세요",
        ja: "いつ使うかが分かる説明を {limit} 文字以上で書いてください",
        zh: "撰写至少 {limit} 个字符的描述，说明何时使用",
    }
    missing_or_under(limit) {
        en: "The description is missing or under {limit} characters",
        ko: "설명이 없거나 {limit}자 미만입니다",
        ja: "説明がないか、{limit} 文字未満です",
        zh: "描述缺失或少于 {limit} 个字符",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_agents(subject, |agent| {
        if description_length(agent) >= MIN_LENGTH {
            return None;
        }
        Some(note(agent.at_field("description"), title(), write_more(MIN_LENGTH)))
    })
}

fn too_short() -> Text {
    missing_or_under(MIN_LENGTH)
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let with_length = |length| agent("a", &format!("description: {}", "가".repeat(length)), "");
    let examples = [clean(with_length(20)), faulty(with_length(19), ["agents/a.md:3"])];
    verify(&RULE, examples);
}
