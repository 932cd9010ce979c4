pub(crate) use crate::rules::habits::RULE_KEYWORDS as RULE;
