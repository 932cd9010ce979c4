//! An agent's description is too long.

use super::wordiness::{MAX_LENGTH, Wordiness, trigger_first};
use crate::prose::trigger::Trigger;
use crate::rules::audited::{check_agents, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("long-description"),
    title,
    class: Class::Flag(&[Deduction::agent(Criterion::Description, 1).noted(trigger_first)]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "An agent's description has over 800 characters.",
    why: "All of it is sent with every request, and its start weighs most.",
    remedy: "Keep what it does and when to use it, and move examples into the prompt.",
    applies: Applies::IN_AUDITS,
    needs: &[Need::fact::<Trigger>()],
    check,
};

messages! {
    title() { en: "Description is too long", ko: "설명이 너무 김", ja: "説明が長すぎます", zh: "描述太长" }
    shorten(limit) {
        en: "Shorten the description to {limit} characters, with the main trigger first",
        ko: "설명을 {limit}자 이내로 줄이고 주요 사용 조건을 맨 앞에 두세요",
        ja: "説明を {limit} 文字以内に縮め、主な使用条件を先頭に置いてください",
        zh: "将描述缩短到 {limit} 个字符以内，并把主要触发条件放在最前面",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_agents(subject, |agent| {
        if Wordiness::find(agent)? != Wordiness::TooLong {
            return None;
        }
        Some(note(agent.at_field("description"), title(), shorten(MAX_LENGTH)))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let with_length = |length| agent("a", &format!("description: {}", "가".repeat(length)), "");
    let examples = [clean(with_length(800)), faulty(with_length(801), ["agents/a.md:3"])];
    verify(&RULE, examples);
}
