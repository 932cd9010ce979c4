pub(crate) use crate::rules::advice::RULE_COULD_BE_SKILL as RULE;
