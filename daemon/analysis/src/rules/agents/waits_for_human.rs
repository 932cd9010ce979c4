//! An agent's prompt tells it to wait for a person, who can't answer a subagent.

use ctxc_proto::audit::{Quote, WAITS_FOR_HUMAN};

use super::unreadable::UNLESS_UNREADABLE;
use crate::prose::quotes::quotes;
use crate::prose::waiting::{has_subagent_fallback, is_for_doubts, orders_to_wait};
use crate::rules::audited::check_agents;
use crate::rules::prelude::*;

const ALTERNATIVE: &str =
    r#"If context is insufficient, return { "status": "needs_context", "missing": [...] } and stop."#;

pub(crate) static RULE: Rule = Rule {
    id: WAITS_FOR_HUMAN,
    title,
    class: Class::Flag(&[Deduction::agent(Criterion::SystemPrompt, 1)]),
    severity: Severity::Warning,
    effort: Effort::Medium,
    what: "An agent's prompt tells it to ask a person, get approval or wait. Left out are negated orders, \"confirm\" in the sense of verify, and questions to oneself or to customers. It is only noted if the agent asks just when in doubt, only holds back without approval, or is told what to do as a subagent.",
    why: "Nobody can answer a subagent, so it either stops short or goes on without the answer.",
    remedy: "Have it stop and return the question to its caller.",
    applies: Applies::IN_AUDITS_AND_AT_LAUNCH.unless(UNLESS_UNREADABLE),
    needs: &[Need::fact::<Waits>(), Need::fact::<HasFallback>()],
    check,
};

messages! {
    title() {
        en: "Agent waits for a person",
        ko: "에이전트가 사람의 응답을 기다림",
        ja: "エージェントが人の応答を待ちます",
        zh: "智能体等待人工答复",
    }
    found(name, quote) {
        en: "{name} is told: {quote}",
        ko: "{name} 에이전트에 대한 지시: {quote}",
        ja: "{name} への指示: {quote}",
        zh: "对 {name} 的指示：{quote}",
    }
    write_instead(line, alternative) {
        en: "Line {line} waits for a person, who can't answer a subagent. Write instead: {alternative}",
        ko: "{line}번째 줄은 사람의 응답을 기다리지만, 사람은 서브에이전트에 답할 수 없습니다. 대신 이렇게 쓰세요: {alternative}",
        ja: "{line} 行目は人の応答を待ちますが、人はサブエージェントに答えられません。代わりにこう書いてください: {alternative}",
        zh: "第 {line} 行在等待人工答复，但人无法回答子智能体。请改写为：{alternative}",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_agents(subject, |agent| {
        let Waits(orders) = agent.facts().get();
        let firm_order = orders.iter().find(|order| !is_for_doubts(&order.text));
        let Quote { line, text } = firm_order.or(orders.first())?;
        let HasFallback(has_fallback) = agent.facts().get();
        let advice = write_instead(line.to_string(), ALTERNATIVE);
        let finding = Finding::new(agent.at_line(*line), found(&agent.name, text), advice);
        Some(finding.only_noted_if(has_fallback || firm_order.is_none()))
    })
}

/// The lines of a prompt that order the agent to ask or to wait.
#[derive(Serialize, Deserialize)]
pub(crate) struct Waits(pub Vec<Quote>);

impl Fact for Waits {
    const KINDS: &[ReadAs] = &[ReadAs::Agent];

    fn read(prose: &Prose) -> Self {
        Self(quotes(prose, orders_to_wait(prose).into_iter()))
    }
}

/// Whether the agent is also meant for a session of its own, where a person answers.
#[derive(Serialize, Deserialize)]
struct HasFallback(bool);

impl Fact for HasFallback {
    const KINDS: &[ReadAs] = &[ReadAs::Agent];

    fn read(prose: &Prose) -> Self {
        Self(has_subagent_fallback(prose))
    }
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let harmless = |prompt| clean(agent("a", "description: A", prompt));
    let waits = |prompt| faulty(agent("a", "description: A", prompt), ["agents/a.md:5 a is told: "]);
    let examples = [
        harmless("Confirm that each column has a default."),
        harmless("Never ask the user."),
        harmless("Don't stop, and don't wait for approval."),
        harmless("Return the question for the orchestrator to ask the user."),
        harmless("Return a short prompt the user can paste."),
        harmless("Wait for the build to finish."),
        harmless("If in doubt, ask: would a reader care?"),
        harmless("## Do not\n\n- Ask the user questions"),
        harmless("```\nask the user\n```"),
        harmless("사용자에게 묻지 않는다."),
        harmless("For each change, ask: \"Would I merge this?\" Ask yourself hard questions."),
        harmless("Ask whether the cache is needed at all."),
        harmless("Ask the customer for an order number."),
        harmless("## In the interview\n\n- Ask open questions"),
        harmless("End with a list of clarifying questions to ask."),
        harmless("Add nothing that the caller didn't ask for."),
        harmless("Go on without confirmation."),
        harmless("Don't stop; work without asking."),
        harmless("Request clarification from the `schema-owner` agent."),
        harmless("Request permission for the camera on first use."),
        waits("When the ticket is incomplete, ask for the missing detail.").rated(Severity::Info),
        waits("Ask two or three short questions first."),
        waits("If several branches match, ask which one is meant."),
        waits("- Requests clarification when a rule is vague"),
        waits("Never drop a table without explicit confirmation.").rated(Severity::Info),
        faulty(agent("a", "description: A", "## Never\n\n- Force-push without asking"), ["agents/a.md:7"]),
        waits("A release requires the user's approval."),
        waits("Offer the choices via AskUserQuestion."),
        waits("Ask the user for clarification."),
        waits("Confirm before deleting.").rated(Severity::Warning),
        waits("Ask the user.\n\nIf running as a subagent, return the options.").rated(Severity::Info),
        waits("Show results and wait for approval."),
        waits("If unsure, ask.").rated(Severity::Info),
        waits("Then prompt the user for a name."),
        waits("If the file does not exist, ask the user."),
        waits("4. Get approval before writing files"),
        waits("모호하면 사용자에게 확인한다."),
        waits("不明な点はユーザーに確認する。"),
        waits("删除前询问用户。"),
    ];
    verify(&RULE, examples);
}
