pub(crate) use crate::rules::size::SKILL_SIZE as RULE;
