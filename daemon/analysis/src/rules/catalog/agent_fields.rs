pub(crate) use crate::rules::agents::AGENT_FIELDS as RULE;
