pub(crate) use crate::rules::duplicates::DUPLICATE_SECTION as RULE;
