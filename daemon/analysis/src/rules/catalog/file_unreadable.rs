pub(crate) use crate::rules::lost_files::FILE_UNREADABLE as RULE;
