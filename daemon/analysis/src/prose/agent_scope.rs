//! Whether an agent says what it is, and where its job ends.

use ctxc_common::pattern;
use ctxc_syntax::markdown::prose::Prose;

use super::terms::own_words;

/// Whether a text in lower case says what the agent is.
pub(crate) fn states_role(lower: &str) -> bool {
    let role = pattern!(
        r"\b(?:you are|you're|you act|act as|your (?:role|job|task|mission|purpose|goal)|i am|this agent|role|mission|purpose|identity|responsible for|specialist|expert)\b",
        "|당신은|너는|역할|あなたは|役割|你是|角色|职责",
    );
    role.is_match(lower)
}

/// Whether the prompt has a section on the agent's scope, or forbids anything.
pub(crate) fn sets_boundaries(prose: &Prose) -> bool {
    let label = pattern!(r"\b(?:scope|boundar|constraints|limitations)|범위|제약|範囲|制約|范围|边界");
    let limits = pattern!(
        r"\b(?:do not|don't|does not|never|must not|out of scope|not responsible)\b|지 않|지 마|금지|しない|禁止|不要|不得|不负责"
    );
    label.is_match(prose.labels()) || prose.says(limits)
}

/// Whether a description offers the agent for any task at all.
pub(crate) fn claims_every_task(lower_description: &str) -> bool {
    let claims = pattern!(
        r"\b(?:for (?:everything|anything|any task|all tasks)(?:[.,;]|$)|general[- ]purpose|catch-all)",
        "|모든 작업|あらゆるタスク|所有任务",
    );
    claims.is_match(&own_words(lower_description))
}
