//! An agent's description says when to use it only after much else.

use super::wordiness::{Wordiness, trigger_first};
use crate::prose::trigger::Trigger;
use crate::rules::audited::{check_agents, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("late-trigger"),
    title,
    class: Class::Audit(&[Deduction::agent(Criterion::Description, 1)]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "An agent's description first says when to use it after more than 300 characters.",
    why: "The start of a description weighs most when the model chooses.",
    remedy: "Move the sentence that says when to use it to the front.",
    applies: Applies::IN_AUDITS,
    needs: &[Need::fact::<Trigger>()],
    check,
};

messages! {
    title() {
        en: "Description says when too late",
        ko: "설명에서 사용 시점이 너무 늦게 나옴",
        ja: "説明で使う場面が出てくるのが遅すぎます",
        zh: "描述中的使用时机出现得太晚",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_agents(subject, |agent| {
        if Wordiness::find(agent)? != Wordiness::LateTrigger {
            return None;
        }
        Some(note(agent.at_field("description"), title(), trigger_first()))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let trigger_at = |at: usize| agent("a", &format!("description: {} Use when asked.", "가".repeat(at - 1)), "");
    let examples = [clean(trigger_at(300)), clean(trigger_at(800)), faulty(trigger_at(301), ["agents/a.md:3"])];
    verify(&RULE, examples);
}
