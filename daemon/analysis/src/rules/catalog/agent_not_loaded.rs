pub(crate) use crate::rules::lost_files::AGENT_NOT_LOADED as RULE;
