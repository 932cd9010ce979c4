pub(crate) use crate::rules::skills::SKILL_DESCRIPTION_LENGTH as RULE;
