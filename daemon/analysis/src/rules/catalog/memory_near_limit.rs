pub(crate) use crate::rules::lost_text::MEMORY_NEAR_LIMIT as RULE;
