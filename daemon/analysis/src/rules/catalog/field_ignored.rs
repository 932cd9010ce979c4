pub(crate) use crate::rules::fields::FIELD_IGNORED as RULE;
