pub(crate) use crate::rules::agents::AGENT_MODEL as RULE;
