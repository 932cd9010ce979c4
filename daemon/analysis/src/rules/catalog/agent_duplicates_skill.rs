pub(crate) use crate::rules::advice::AGENT_DUPLICATES_SKILL as RULE;
