pub(crate) use crate::rules::advice::SKILL_UNUSED as RULE;
