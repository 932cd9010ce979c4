pub(crate) use crate::rules::lost_files::SKILL_NOT_LOADED as RULE;
