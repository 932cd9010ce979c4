pub(crate) use crate::rules::lost_files::FILE_TOO_LARGE as RULE;
