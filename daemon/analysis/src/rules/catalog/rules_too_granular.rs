pub(crate) use crate::rules::advice::RULES_TOO_GRANULAR as RULE;
