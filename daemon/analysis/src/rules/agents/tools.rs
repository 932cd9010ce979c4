//! The tools that an agent has, beside those that its prompt needs.

use crate::prose::tool_needs::{ToolNeeds, justifies_all_tools};
use crate::rules::prelude::*;

/// The tools that can change files.
pub(crate) const WRITE_TOOLS: [&str; 3] = ["Bash", "Edit", "Write"];

/// Returns the names in `tools`, or `None` if there are none, so that the agent inherits every tool.
pub(crate) fn listed(agent: &Agent) -> Option<Vec<&str>> {
    let tools = agent.frontmatter().names("tools")?;
    if tools.is_empty() { None } else { Some(tools) }
}

/// Whether `tools` has `*`, and the prompt gives no reason for it.
#[derive(Serialize, Deserialize)]
pub(super) struct HasUnexplainedWildcard(pub bool);

impl Fact for HasUnexplainedWildcard {
    const KINDS: &[ReadAs] = &[ReadAs::Agent];

    fn read(prose: &Prose) -> Self {
        let has_wildcard = prose.frontmatter.each_name("tools").is_some_and(|mut tools| tools.any(|tool| tool == "*"));
        Self(has_wildcard && !justifies_all_tools(prose))
    }
}

/// Whether the agent has every tool of the session, for no stated reason.
pub(crate) fn is_unconstrained(agent: &Agent) -> bool {
    let HasUnexplainedWildcard(has_unexplained_wildcard) = agent.facts().get();
    has_unexplained_wildcard || listed(agent).is_none()
}

/// Returns the listed tools that can change things, if nothing tells the agent to change anything.
pub(crate) fn needless(agent: &Agent) -> Vec<&str> {
    let needs: ToolNeeds = agent.facts().get();
    if !needs.only_reads {
        return Vec::new();
    }
    let mut tools = listed(agent).unwrap_or_default();
    tools.retain(|tool| match *tool {
        "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => true,
        "Bash" => !needs.runs_commands,
        _ => false,
    });
    tools
}

messages! {
    pub unconstrained() {
        en: "Unconstrained: it has every tool of the session",
        ko: "제한 없음: 세션의 모든 도구를 가집니다",
        ja: "制限なし: セッションのすべてのツールを持ちます",
        zh: "不受限制：拥有会话的所有工具",
    }
}
