pub(crate) use crate::rules::fields::RULE_SCOPE_IGNORED as RULE;
