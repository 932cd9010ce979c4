pub(crate) use crate::rules::lost_files::SHADOWED as RULE;
