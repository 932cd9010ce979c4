pub(crate) use crate::rules::lost_files::SETTINGS_IGNORED as RULE;
