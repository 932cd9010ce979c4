pub(crate) use crate::rules::lost_files::IMPORT_MISSING as RULE;
