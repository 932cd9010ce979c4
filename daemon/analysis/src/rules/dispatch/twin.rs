use super::dispatch_conflict::{self, Remit};
use crate::rules::audited::note;
use crate::rules::prelude::*;

/// Of the likeness that makes a conflict. The same set-up is a second sign, so less will do.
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
    needs: &[Need::fact::<Remit>()],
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
    let mut pairs = dispatch_conflict::pairs_at(subject, STRICTNESS);
    pairs.retain(|pair| {
        let [a, b] = pair.members.map(|member| model_and_tools(fleet[member]));
        a.is_some() && a == b
    });
    let twins = fleet.iter().zip(dispatch_conflict::closest_rivals(fleet, &pairs));
    twins
        .filter(|(agent, _)| subject.audits(agent))
        .filter_map(|(agent, twin)| {
            Some(note(agent.at_start(), title(), check_both(&twin?.name)).related(twin?.at_start()))
        })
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
