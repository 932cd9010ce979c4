pub(crate) use crate::rules::size::RULE_SIZE as RULE;
