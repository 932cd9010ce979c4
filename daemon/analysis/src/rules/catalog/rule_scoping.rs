pub(crate) use crate::rules::balance::RULE_SCOPING as RULE;
