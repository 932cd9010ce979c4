pub(crate) use crate::rules::balance::PROGRESSIVE_DISCLOSURE as RULE;
