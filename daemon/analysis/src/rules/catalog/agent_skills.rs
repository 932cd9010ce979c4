pub(crate) use crate::rules::references::AGENT_SKILLS as RULE;
