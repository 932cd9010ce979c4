pub(crate) use crate::rules::agents::AGENT_MODEL_COST as RULE;
