use crate::rules::common::audit::{note, with_first_alike};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("twin"),
    title,
    class: Class::Audit(Shown::AsFlag, &[]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "Two agents have the same model and the same tools, with different descriptions.",
    why: "One agent with a wider description may do, and would save a line in every request.",
    remedy: "Check that both are needed.",
    yields_to: &[],
    facts: &[],
    check,
};

messages! {
    title() {
        en: "Agents are set up alike",
        ko: "에이전트 구성이 같음",
        ja: "エージェントの構成が同じです",
        zh: "智能体配置相同",
    }
    check_both(name) {
        en: "Same model and tools as {name}: check that both are needed",
        ko: "{name} 에이전트와 모델과 도구가 같습니다. 둘 다 필요한지 확인하세요",
        ja: "{name} とモデルもツールも同じです。両方必要か確認してください",
        zh: "与 {name} 的模型和工具相同：请确认两者都有必要",
    }
}

fn check(subject: &Subject) -> Verdict {
    let twins = with_first_alike(subject, model_and_tools)
        .into_iter()
        .filter(|(agent, other)| agent.description() != other.description());
    twins
        .map(|(agent, other)| note(agent.at_start(), title(), check_both(&other.name)).related(other.at_start()))
        .collect()
}

fn model_and_tools(agent: &Agent) -> Option<(&str, Vec<&str>)> {
    let mut tools = agent.doc.granted_tools()?;
    tools.sort_unstable();
    Some((agent.model()?, tools))
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let pair = |first: &str, second: &str| {
        agent("a", &format!("description: A\nmodel: haiku\n{first}"), "")
            + &agent("b", &format!("description: B\nmodel: haiku\n{second}"), "")
    };
    let examples = [
        clean(pair("", "")),
        clean(pair("tools: Read", "tools: Read, Grep")),
        faulty(pair("tools: Read, Grep", "tools: [Grep, Read]"), ["agents/a.md:1", "agents/b.md:1"]),
    ];
    verify(&RULE, examples);
}
