pub(crate) use crate::rules::skills::SKILL_FRONTMATTER as RULE;
