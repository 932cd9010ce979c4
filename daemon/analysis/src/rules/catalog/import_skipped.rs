pub(crate) use crate::rules::lost_files::IMPORT_SKIPPED as RULE;
