//! An agent's prompt doesn't open with what the agent is.

use crate::prose::agent_scope::states_role;
use crate::rules::audited::{check_agents, note};
use crate::rules::prelude::*;

const WITHIN_BYTES: usize = 700;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("no-role"),
    title,
    class: Class::Audit(&[Deduction::agent(Criterion::SystemPrompt, 1)]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "The first 700 bytes of an agent's prompt don't say what the agent is.",
    why: "The prompt is all that it knows of its job.",
    remedy: "Open with a sentence such as \"You are a reviewer of database migrations.\"",
    applies: Applies::IN_AUDITS,
    needs: &[Need::fact::<HasRole>()],
    check,
};

messages! {
    title() {
        en: "Prompt gives no role",
        ko: "프롬프트에 역할이 없음",
        ja: "プロンプトに役割がありません",
        zh: "提示词未说明角色",
    }
    open_with_it() {
        en: "Open the prompt with the agent's role",
        ko: "프롬프트 첫머리에 에이전트의 역할을 적으세요",
        ja: "プロンプトの冒頭にエージェントの役割を書いてください",
        zh: "在提示词开头说明智能体的角色",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_agents(subject, |agent| {
        let HasRole(has_role) = agent.facts().get();
        if has_role {
            return None;
        }
        Some(note(agent.at_start(), title(), open_with_it()))
    })
}

#[derive(Serialize, Deserialize)]
struct HasRole(bool);

impl Fact for HasRole {
    const KINDS: &[ReadAs] = &[ReadAs::Agent];

    fn read(prose: &Prose) -> Self {
        Self(states_role(prose.opening(WITHIN_BYTES)))
    }
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let role_at = |at| agent("a", "description: A", &format!("{}You are a tester.", ".".repeat(at)));
    let examples = [
        clean(role_at(693)),
        clean(agent("a", "description: A", "あなたはテスターです。")),
        faulty(role_at(694), ["agents/a.md:1"]),
    ];
    verify(&RULE, examples);
}
