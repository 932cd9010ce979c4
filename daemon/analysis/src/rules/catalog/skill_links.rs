pub(crate) use crate::rules::skills::SKILL_LINKS as RULE;
