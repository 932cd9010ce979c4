pub(crate) use crate::rules::skills::SKILL_ORPHAN as RULE;
