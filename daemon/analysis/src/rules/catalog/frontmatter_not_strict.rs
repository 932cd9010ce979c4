pub(crate) use crate::rules::fields::FRONTMATTER_NOT_STRICT as RULE;
