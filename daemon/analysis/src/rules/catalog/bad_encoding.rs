pub(crate) use crate::rules::lost_text::BAD_ENCODING as RULE;
