pub(crate) use crate::rules::size::RULE_COUNT as RULE;
