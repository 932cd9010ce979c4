pub(crate) use crate::rules::lost_text::DESCRIPTION_CUT as RULE;
