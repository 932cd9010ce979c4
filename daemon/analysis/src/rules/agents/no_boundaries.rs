//! An agent's prompt doesn't say where its job ends.

use crate::prose::agent_scope::sets_boundaries;
use crate::rules::audited::{check_agents, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("no-boundaries"),
    title,
    class: Class::Audit(&[Deduction::agent(Criterion::SystemPrompt, 1)]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "An agent's prompt has no section on its scope, and forbids nothing.",
    why: "It will do whatever seems related.",
    remedy: "Say what the agent does not do.",
    applies: Applies::IN_AUDITS,
    needs: &[Need::fact::<HasBoundaries>()],
    check,
};

messages! {
    title() {
        en: "Prompt sets no boundaries",
        ko: "프롬프트에 작업 범위가 없음",
        ja: "プロンプトに範囲の指定がありません",
        zh: "提示词未划定边界",
    }
    say_them() {
        en: "Say what the agent does not do",
        ko: "에이전트가 하지 않는 일을 적으세요",
        ja: "エージェントが行わないことを書いてください",
        zh: "说明智能体不做什么",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_agents(subject, |agent| {
        let HasBoundaries(has_boundaries) = agent.facts().get();
        if has_boundaries {
            return None;
        }
        Some(note(agent.at_start(), title(), say_them()))
    })
}

#[derive(Serialize, Deserialize)]
struct HasBoundaries(bool);

impl Fact for HasBoundaries {
    const KINDS: &[ReadAs] = &[ReadAs::Agent];

    fn read(prose: &Prose) -> Self {
        Self(sets_boundaries(prose))
    }
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let prompt = |text| agent("a", "description: A", text);
    let examples = [
        clean(prompt("## Scope\nTests.")),
        clean(prompt("Never push.")),
        faulty(prompt("Widen the scope.\n\n```\nnever\n```"), ["agents/a.md:1"]),
    ];
    verify(&RULE, examples);
}
