pub(crate) use crate::rules::agents::AGENT_PRIVILEGE as RULE;
