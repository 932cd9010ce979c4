pub(crate) use crate::rules::agents::AGENT_FRONTMATTER as RULE;
