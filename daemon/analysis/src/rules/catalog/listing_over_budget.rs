pub(crate) use crate::rules::lost_text::LISTING_OVER_BUDGET as RULE;
