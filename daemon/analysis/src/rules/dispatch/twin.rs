//! Two agents have the same model and tools, and a similar job.

use super::dispatch_conflict::{self, AgentPurpose};
use crate::rules::audited::note;
use crate::rules::prelude::*;

/// The share of a conflict's likeness that twins must have. The same set-up is a second sign, so less will do.
const STRICTNESS: f32 = 0.7;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("twin"),
    title,
    class: Class::Flag(&[]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "Two agents have the same model, the same tools and a similar job. Specialists in different subjects are left out.",
    why: "One agent with a wider description may do, and would save a line in every request.",
    remedy: "Check that both are needed.",
    applies: Applies::IN_AUDITS,
    needs: &[Need::fact::<AgentPurpose>()],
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
        en: "Same model and tools as {name}, and a similar job: check that both are needed",
        ko: "{name} 에이전트와 모델과 도구가 같고 하는 일도 비슷합니다. 둘 다 필요한지 확인하세요",
        ja: "{name} とモデルもツールも同じで、仕事も似ています。両方必要か確認してください",
        zh: "与 {name} 的模型和工具相同，工作也相似：请确认两者都有必要",
    }
}

fn check(subject: &Subject) -> Verdict {
    let fleet = subject.fleet();
    let mut pairs = dispatch_conflict::pairs_with_strictness(subject, STRICTNESS);
    pairs.retain(|pair| {
        let [a, b] = pair.members;
        are_set_up_alike(fleet[a], fleet[b])
    });
    let mut findings = Vec::new();
    for (agent, twin) in fleet.iter().zip(dispatch_conflict::closest_rivals(fleet, &pairs)) {
        if let Some(twin) = twin
            && subject.audits(agent)
        {
            findings.push(note(agent.at_start(), title(), check_both(&twin.name)).related(twin.at_start()));
        }
    }
    findings.into_iter().collect()
}

/// Whether both agents name the same model and list the same tools. Inheriting either is no sign of a twin.
fn are_set_up_alike(a: &Agent, b: &Agent) -> bool {
    if a.model().is_none() || a.model() != b.model() {
        return false;
    }
    let tools = sorted_tools(a);
    tools.is_some() && tools == sorted_tools(b)
}

fn sorted_tools(agent: &Agent) -> Option<Vec<&str>> {
    let mut tools = agent.doc.granted_tools()?;
    tools.sort_unstable();
    Some(tools)
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let on_haiku =
        |name: &str, task: &str, tools: &str| agent(name, &format!("description: {task}\nmodel: haiku\n{tools}"), "");
    let finder = on_haiku("log-finder", "Finds lines in the logs.", "tools: Read, Grep");
    let searcher = |tools| on_haiku("log-searcher", "Searches the logs for a message.", tools);
    let examples = [
        clean(searcher("tools: Read") + &finder),
        clean(searcher("") + &on_haiku("log-finder", "Finds lines in the logs.", "")),
        clean(on_haiku("log-summariser", "Summarises the logs.", "tools: Read, Grep") + &finder),
        clean(on_haiku("icon-finder", "Finds lines in the icons.", "tools: Read, Grep") + &finder),
        faulty(searcher("tools: [Grep, Read]") + &finder, ["agents/log-finder.md:1", "agents/log-searcher.md:1"]),
    ];
    verify(&RULE, examples);
}
