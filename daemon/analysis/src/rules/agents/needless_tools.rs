//! An agent that only reads lists tools that write.

use super::tools;
use crate::prose::tool_needs::ToolNeeds;
use crate::rules::audited::{check_agents, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("needless-tools"),
    title,
    class: Class::Audit(&[Deduction::agent(Criterion::Tools, 1)]),
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "An agent that only reads lists `Write`, `Edit` or `Bash`, and nothing in its prompt calls for them.",
    why: "It can change what it was only meant to look at.",
    remedy: "Remove those tools from `tools`.",
    applies: Applies::IN_AUDITS,
    needs: &[Need::fact::<ToolNeeds>()],
    check,
};

messages! {
    title() {
        en: "Agent has tools that it does not need",
        ko: "에이전트에 필요 없는 도구가 있음",
        ja: "エージェントに不要なツールがあります",
        zh: "智能体拥有不需要的工具",
    }
    remove(tools) {
        en: "Remove {tools} from `tools`: nothing in the prompt changes files",
        ko: "`tools`에서 {tools}을(를) 빼세요. 프롬프트에 파일을 바꾸는 내용이 없습니다",
        ja: "`tools` から {tools} を外してください。プロンプトにファイルを変更する指示はありません",
        zh: "从 `tools` 中移除 {tools}：提示词中没有修改文件的内容",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_agents(subject, |agent| {
        let needless = tools::needless(agent);
        if needless.is_empty() {
            return None;
        }
        Some(note(agent.at_field("tools"), title(), remove(needless.join(", "))))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let searcher = |prompt| agent("a", "description: Searches the logs\ntools: Read, Bash", prompt);
    let examples = [
        clean(searcher("Use git to see who changed it.")),
        clean(agent("a", "description: Fixes bugs\ntools: Edit", "")),
        faulty(searcher("Say what they show."), ["agents/a.md:4 Agent has tools that it does not need. Remove Bash"]),
    ];
    verify(&RULE, examples);
}
