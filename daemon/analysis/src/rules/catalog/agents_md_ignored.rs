pub(crate) use crate::rules::lost_files::AGENTS_MD_IGNORED as RULE;
