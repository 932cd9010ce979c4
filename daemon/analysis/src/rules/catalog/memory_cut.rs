pub(crate) use crate::rules::lost_text::MEMORY_CUT as RULE;
