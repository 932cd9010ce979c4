pub(crate) use crate::rules::references::RULE_SKILL_POINTERS as RULE;
